cmake_minimum_required(VERSION 3.25)
project(accfuzz VERSION 0.1.0 LANGUAGES C CXX)

option(ACCFUZZ_ASAN "Build with AddressSanitizer" OFF)
option(ACCFUZZ_LINE_COVERAGE "Count the lines of the overlay that run" OFF)
option(ACCFUZZ_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(ACCFUZZ_LLVM_SOURCE "" CACHE PATH
    "The llvm-project source that MLIR was built from, for the overlay")

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_package(absl REQUIRED CONFIG)
find_package(rapidcheck REQUIRED CONFIG)

include(cmake/Toolchain.cmake)
include(cmake/Overlay.cmake)
include(cmake/Generate.cmake)

add_subdirectory(generators)
add_subdirectory(runtime)
add_subdirectory(oracles)
add_subdirectory(corpus)
add_subdirectory(triage)
add_subdirectory(fuzzers)
add_subdirectory(cli)
add_subdirectory(benchmarks)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
