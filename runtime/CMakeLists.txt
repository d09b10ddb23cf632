accfuzz_library(accfuzz_runtime SOURCES *.cpp interpreter/*.cpp
  LINK MLIRArithDialect MLIRIR MLIRMemRefDialect MLIROpenACCDialect)

# Apart, so that only those who run the JIT link it.
accfuzz_library(accfuzz_host_runtime SOURCES host/*.cpp
  LINK accfuzz_runtime MLIRArithToLLVM MLIRArithTransforms
       MLIRBuiltinToLLVMIRTranslation MLIRControlFlowToLLVM MLIRExecutionEngine
       MLIRFuncToLLVM MLIRLLVMToLLVMIRTranslation MLIRMemRefToLLVM
       MLIRMemRefTransforms MLIRParser MLIRReconcileUnrealizedCasts
       MLIRSCFToControlFlow MLIRAffineToStandard MLIRUBToLLVM)
