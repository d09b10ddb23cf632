# Without the CUDA toolkit, the tests that need it say that they skipped.
set(cuda_hints $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda)
find_program(ACCFUZZ_PTXAS ptxas HINTS ${cuda_hints} PATH_SUFFIXES bin)
find_path(ACCFUZZ_CUDA_INCLUDE cuda.h HINTS ${cuda_hints} PATH_SUFFIXES include)

accfuzz_executable(accfuzz_offload_tests SOURCES *.cpp
  LINK accfuzz_offload accfuzz_test_modules GTest::gmock_main)
# They spend their time in the libraries, and compile much faster like this.
target_compile_options(accfuzz_offload_tests PRIVATE -O0)
target_compile_definitions(accfuzz_offload_tests PRIVATE
  ACCFUZZ_PTXAS="$<$<BOOL:${ACCFUZZ_PTXAS}>:${ACCFUZZ_PTXAS}>")
add_test(NAME offload COMMAND accfuzz_offload_tests)

# The runner loads the double, so it is built as the runner is.
if(ACCFUZZ_CUDA_INCLUDE)
  add_library(accfuzz_driver_double MODULE driver/Driver.cpp driver/Ptx.cpp)
  accfuzz_configure_portable(accfuzz_driver_double)
  target_link_libraries(accfuzz_driver_double PRIVATE accfuzz_offload_core)
  target_compile_options(accfuzz_driver_double PRIVATE -O0)
  set_target_properties(accfuzz_driver_double PROPERTIES
                        OUTPUT_NAME cuda SUFFIX .so.1)
  foreach(target accfuzz_driver_double accfuzz_offload_tests)
    target_include_directories(${target} SYSTEM PRIVATE ${ACCFUZZ_CUDA_INCLUDE})
  endforeach()
  target_compile_definitions(accfuzz_offload_tests PRIVATE
    ACCFUZZ_DRIVER_DOUBLE="$<TARGET_FILE_DIR:accfuzz_driver_double>")
  add_dependencies(accfuzz_offload_tests accfuzz_driver_double)
else()
  add_test(NAME offload-driver-double COMMAND ${CMAKE_COMMAND} -E echo "no cuda.h")
  set_tests_properties(offload-driver-double PROPERTIES
                       SKIP_REGULAR_EXPRESSION "no cuda.h")
endif()
if(NOT ACCFUZZ_PTXAS)
  add_test(NAME offload-ptxas COMMAND ${CMAKE_COMMAND} -E echo "no ptxas")
  set_tests_properties(offload-ptxas PROPERTIES SKIP_REGULAR_EXPRESSION "no ptxas")
endif()
