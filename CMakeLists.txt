cmake_minimum_required(VERSION 3.25)
project(accfuzz VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Fuzzer and differential tester for MLIR's OpenACC dialect")

option(ACCFUZZ_TOOLS
       "Build the command line, JIT, offloading and omp, which link all of MLIR"
       ${PROJECT_IS_TOP_LEVEL})
option(ACCFUZZ_RAPIDCHECK "Build the RapidCheck properties" ON)
option(ACCFUZZ_ASAN "Build with AddressSanitizer" OFF)
option(ACCFUZZ_LINE_COVERAGE "Count the lines of the overlay that run" OFF)
option(ACCFUZZ_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(ACCFUZZ_LLVM_SOURCE "" CACHE PATH
    "The llvm-project source that MLIR was built from, for the overlay")
set(ACCFUZZ_FUZZING_ENGINE -fsanitize=fuzzer CACHE STRING
    "What to link the fuzz targets with, as in OSS-Fuzz's LIB_FUZZING_ENGINE")

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
# An enclosing project may have built these two itself.
if(NOT TARGET absl::strings)
  find_package(absl REQUIRED CONFIG)
endif()
if(ACCFUZZ_RAPIDCHECK AND NOT TARGET rapidcheck)
  find_package(rapidcheck REQUIRED CONFIG)
endif()

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Overlay.cmake)
include(cmake/Generate.cmake)

add_subdirectory(support)
add_subdirectory(generators)
add_subdirectory(runtime)
add_subdirectory(compilers)
add_subdirectory(oracles)
add_subdirectory(corpus)
add_subdirectory(triage)
add_subdirectory(fuzzers)
if(ACCFUZZ_TOOLS)
  add_subdirectory(cli)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

add_subdirectory(fuzzers/main)
include(cmake/Install.cmake)
if(ACCFUZZ_TOOLS AND ACCFUZZ_RAPIDCHECK)
  add_subdirectory(benchmarks)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
endif()
