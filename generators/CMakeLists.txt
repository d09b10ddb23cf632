# The archives by path: their targets would link a second copy of LLVMSupport.
accfuzz_library(accfuzz_ods SOURCES grammar/ods/*.cpp EXCEPT grammar/ods/Main.cpp
  LINK $<TARGET_FILE:MLIRTableGen> $<TARGET_FILE:LLVMTableGen>)
accfuzz_executable(accfuzz-ods SOURCES grammar/ods/Main.cpp LINK accfuzz_ods accfuzz_portable)
add_executable(accfuzz::accfuzz-ods ALIAS accfuzz-ods)

accfuzz_read_ods(acc.grammar mlir/Dialect/OpenACC/OpenACCOps.td)
accfuzz_read_ods(omp.grammar mlir/Dialect/OpenMP/OpenMPOps.td --dialect omp)
accfuzz_library(accfuzz_generators SOURCES *.cpp acc/*.cpp case/*.cpp fortran/*.cpp
  grammar/*.cpp mutate/*.cpp omp/*.cpp syntax/*.cpp
  LINK absl::strings)
accfuzz_embed(accfuzz_generators embeddedGrammars
  BASE ${CMAKE_CURRENT_BINARY_DIR} FILES acc.grammar omp.grammar)

add_subdirectory(program)
