# The archives by path: their targets would link a second copy of LLVMSupport.
accfuzz_library(accfuzz_ods SOURCES ods/Ods.cpp ods/Describe*.cpp
  LINK $<TARGET_FILE:MLIRTableGen> $<TARGET_FILE:LLVMTableGen>)
accfuzz_executable(accfuzz-ods SOURCES ods/Main.cpp LINK accfuzz_ods accfuzz_portable)
add_executable(accfuzz::accfuzz-ods ALIAS accfuzz-ods)

accfuzz_read_ods(acc.json mlir/Dialect/OpenACC/OpenACCOps.td)
accfuzz_read_ods(omp.json mlir/Dialect/OpenMP/OpenMPOps.td --dialect omp)
accfuzz_library(accfuzz_generators SOURCES *.cpp acc/*.cpp fortran/*.cpp omp/*.cpp
  LINK absl::strings)
accfuzz_embed(accfuzz_generators embeddedGrammars
  BASE ${CMAKE_CURRENT_BINARY_DIR} FILES acc.json omp.json)

add_subdirectory(program)
