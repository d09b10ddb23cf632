accfuzz_library(accfuzz_runtime SOURCES *.cpp interpreter/*.cpp
  LINK accfuzz_generators accfuzz_support MLIRArithDialect MLIRIR MLIRMemRefDialect MLIROpenACCDialect
       $<TARGET_NAME_IF_EXISTS:MLIROpenACCAllExtensions>)

# Declared in every build, so that the linters see it.
accfuzz_library(accfuzz_no_backends SOURCES absent/*.cpp offload/core/Result.cpp
  LINK accfuzz_runtime)
if(NOT ACCFUZZ_TOOLS)
  add_library(accfuzz_backends ALIAS accfuzz_no_backends)
  return()
endif()

# Where there is a libMLIR.so, the engine's target would link that too.
set(engine $<IF:$<BOOL:${LLVM_LINK_LLVM_DYLIB}>,$<TARGET_FILE:MLIRExecutionEngine>,MLIRExecutionEngine>)
# Apart, so that only those who run the JIT link it.
accfuzz_library(accfuzz_host_runtime SOURCES host/*.cpp
  LINK accfuzz_runtime ${engine}
       MLIRAffineToStandard MLIRArithToLLVM MLIRBuiltinToLLVMIRTranslation
       MLIRControlFlowToLLVM MLIRFuncToLLVM MLIRLLVMToLLVMIRTranslation
       MLIRMemRefToLLVM MLIRMemRefTransforms MLIRParser
       MLIRReconcileUnrealizedCasts MLIRSCFToControlFlow MLIRUBToLLVM)

add_subdirectory(offload)
add_library(accfuzz_backends ALIAS accfuzz_offload)
