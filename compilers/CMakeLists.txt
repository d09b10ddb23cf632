accfuzz_library(accfuzz_compilers SOURCES *.cpp linked/*.cpp tool/*.cpp flang/*.cpp
  LINK accfuzz_runtime MLIRFuncInlinerExtension MLIRTransforms
       MLIRArithDialect MLIRBytecodeWriter MLIRControlFlowDialect MLIRFuncDialect
       MLIRGPUDialect MLIROpenACCDialect MLIRParser MLIRSCFDialect)
set_source_files_properties(linked/Linked.cpp PROPERTIES COMPILE_DEFINITIONS
  "ACCFUZZ_STOCK_MLIR_OPT=\"${LLVM_TOOLS_BINARY_DIR}/mlir-opt\";ACCFUZZ_MLIR_ASSERTS=$<BOOL:${LLVM_ENABLE_ASSERTIONS}>")
# The system's flang is found in PATH.
if(NOT LLVM_TOOLS_BINARY_DIR MATCHES ^/usr/)
  set(flang ${LLVM_TOOLS_BINARY_DIR}/flang)
endif()
set_source_files_properties(flang/Flang.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_STOCK_FLANG="${flang}")
