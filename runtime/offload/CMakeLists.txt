# What runs compiled programs needs no LLVM, since a bundle carries it to other
# machines. For the same reason it has no sanitizer.
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp cpu/*.cpp cuda/*.cpp)
add_library(accfuzz_offload_core STATIC ${core_sources})
target_link_libraries(accfuzz_offload_core PUBLIC accfuzz_portable ${CMAKE_DL_LIBS})
set_target_properties(accfuzz_offload_core PROPERTIES
                      POSITION_INDEPENDENT_CODE ON)

add_executable(accfuzz_gpu_runner runner/Main.cpp ../Execution.cpp)
target_link_libraries(accfuzz_gpu_runner PRIVATE accfuzz_offload_core)
target_link_options(accfuzz_gpu_runner PRIVATE
  -static-libstdc++ -static-libgcc -fno-sanitize=all -s -Wl,--as-needed)
set_target_properties(accfuzz_gpu_runner PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(target accfuzz_offload_core accfuzz_gpu_runner)
  accfuzz_configure(${target})
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
endforeach()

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
