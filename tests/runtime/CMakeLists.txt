accfuzz_executable(accfuzz_runtime_tests SOURCES *.cpp
  LINK accfuzz_programs accfuzz_host_runtime MLIROpenACCTransforms
       MLIROpenACCToSCF MLIRFuncInlinerExtension MLIRTransforms GTest::gmock_main)
target_compile_definitions(accfuzz_runtime_tests
  PRIVATE ACCFUZZ_CASES="${PROJECT_SOURCE_DIR}/tests/cases")
add_test(NAME runtime COMMAND accfuzz_runtime_tests)
