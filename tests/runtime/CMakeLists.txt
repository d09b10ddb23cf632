# The offload tests parse and generate their modules the same way.
accfuzz_library(accfuzz_test_modules SOURCES Parsed.cpp
  LINK accfuzz_fixtures accfuzz_programs accfuzz_host_runtime MLIROpenACCTransforms
       MLIROpenACCToSCF MLIRFuncInlinerExtension MLIRTransforms GTest::gmock)
target_compile_definitions(accfuzz_test_modules
  PUBLIC ACCFUZZ_CASES="${PROJECT_SOURCE_DIR}/tests/cases")

accfuzz_executable(accfuzz_runtime_tests SOURCES *Test.cpp Example.cpp
  LINK accfuzz_test_modules GTest::gmock_main)
add_test(NAME runtime COMMAND accfuzz_runtime_tests)
