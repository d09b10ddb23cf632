accfuzz_library(accfuzz_runtime SOURCES *.cpp interpreter/*.cpp
  LINK accfuzz_support MLIRArithDialect MLIRIR MLIRMemRefDialect MLIROpenACCDialect)

# Declared in every build, so that the linters see it.
accfuzz_library(accfuzz_no_backends SOURCES absent/*.cpp offload/core/Result.cpp
  LINK accfuzz_runtime)
if(NOT ACCFUZZ_TOOLS)
  add_library(accfuzz_backends ALIAS accfuzz_no_backends)
  return()
endif()

# Apart, so that only those who run the JIT link it. The engine's archive goes
# by path: its target would link libMLIR.so, a second copy of all of MLIR.
accfuzz_library(accfuzz_host_runtime SOURCES host/*.cpp
  LINK accfuzz_runtime $<TARGET_FILE:MLIRExecutionEngine>
       MLIRAffineToStandard MLIRArithToLLVM MLIRBuiltinToLLVMIRTranslation
       MLIRControlFlowToLLVM MLIRFuncToLLVM MLIRLLVMToLLVMIRTranslation
       MLIRMemRefToLLVM MLIRMemRefTransforms MLIRParser
       MLIRReconcileUnrealizedCasts MLIRSCFToControlFlow MLIRUBToLLVM)

add_subdirectory(offload)
add_library(accfuzz_backends ALIAS accfuzz_offload)
