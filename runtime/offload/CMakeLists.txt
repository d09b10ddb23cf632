# What runs compiled programs needs no LLVM, since a bundle carries it along.
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp cpu/*.cpp cuda/*.cpp)
add_library(accfuzz_offload_core STATIC ${core_sources})
accfuzz_configure_portable(accfuzz_offload_core)
target_link_libraries(accfuzz_offload_core PUBLIC accfuzz_portable ${CMAKE_DL_LIBS})

add_executable(accfuzz_gpu_runner runner/Main.cpp ../Execution.cpp)
accfuzz_configure_portable(accfuzz_gpu_runner)
target_link_libraries(accfuzz_gpu_runner PRIVATE accfuzz_offload_core)
target_link_options(accfuzz_gpu_runner PRIVATE -static-libstdc++ -static-libgcc -s -Wl,--as-needed)
set_target_properties(accfuzz_gpu_runner PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

accfuzz_library(accfuzz_offload SOURCES *.cpp lowering/*.cpp compiler/*.cpp
  LINK accfuzz_offload_core accfuzz_host_runtime MLIRGPUToLLVMIRTranslation
       MLIRGPUToNVVMTransforms MLIRGPUTransforms MLIRNVVMTarget MLIRNVVMToLLVM)

# Bundle.cpp holds the runner and the script, so a bundle needs no checkout.
set(gpu_check ${PROJECT_SOURCE_DIR}/scripts/gpu-check)
set(runner ${CMAKE_CURRENT_BINARY_DIR}/accfuzz_gpu_runner)
add_dependencies(accfuzz_offload accfuzz_gpu_runner)
set_source_files_properties(Bundle.cpp PROPERTIES
  COMPILE_DEFINITIONS "ACCFUZZ_RUNNER=\"${runner}\";ACCFUZZ_SCRIPT=\"${gpu_check}\""
  OBJECT_DEPENDS "${runner};${gpu_check}")
