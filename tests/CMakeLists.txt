find_package(GTest REQUIRED CONFIG)
# Debian's libc++abi puts a cxxabi.h beside LLVM's headers, where it hides libstdc++'s.
target_compile_definitions(GTest::gtest INTERFACE GTEST_HAS_CXXABI_H_=0)
accfuzz_library(accfuzz_fixtures SOURCES Fixtures.cpp LINK accfuzz_triage)
accfuzz_executable(accfuzz-copy-case SOURCES CopyCase.cpp LINK accfuzz_fixtures)
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*)
list(TRANSFORM cases PREPEND ${CMAKE_CURRENT_BINARY_DIR}/ OUTPUT_VARIABLE copies)
foreach(case copy IN ZIP_LISTS cases copies)
  add_custom_command(OUTPUT ${copy}
    COMMAND accfuzz-copy-case ${CMAKE_CURRENT_SOURCE_DIR}/${case} ${copy}
    DEPENDS accfuzz-copy-case ${CMAKE_CURRENT_SOURCE_DIR}/${case} VERBATIM)
endforeach()
add_custom_target(accfuzz_cases ALL DEPENDS ${copies})

add_subdirectory(planted)
add_subdirectory(runtime)
add_subdirectory(offload)

accfuzz_executable(accfuzz_tests OVERLAY SOURCES unit/*.cpp
  LINK accfuzz_fixtures accfuzz_rapidcheck accfuzz_omp accfuzz_planted GTest::gmock_main
       ${ACCFUZZ_LIBFUZZER})
find_file(openacc_header mlir/Dialect/OpenACC/OpenACC.h PATHS ${MLIR_INCLUDE_DIRS}
          NO_DEFAULT_PATH REQUIRED)
set_source_files_properties(unit/AccApiTest.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_OPENACC_HEADER="${openacc_header}")
add_test(NAME unit COMMAND accfuzz_tests --gtest_brief=1)

find_program(ACCFUZZ_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} /usr/lib/llvm-22/bin
             REQUIRED)
add_test(NAME cli COMMAND ${ACCFUZZ_LIT} --verbose --show-unsupported
  -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${LLVM_TOOLS_BINARY_DIR}/..
  -Dllvm_source=${ACCFUZZ_LLVM_SOURCE} -Dllvm_version=${LLVM_PACKAGE_VERSION}
  -Dcc=${CMAKE_C_COMPILER} -Dcxx=${CMAKE_CXX_COMPILER} -Dmlir_dir=${MLIR_DIR}
  -Dsysroot=${CMAKE_SYSROOT} -Dasan=$<BOOL:${ACCFUZZ_ASAN}> ${CMAKE_CURRENT_SOURCE_DIR}/cli)
