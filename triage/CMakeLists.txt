accfuzz_library(accfuzz_triage SOURCES *.cpp
  LINK accfuzz_oracles accfuzz_corpus absl::time)
set_source_files_properties(StockCommand.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_STOCK_MLIR_OPT="${LLVM_TOOLS_BINARY_DIR}/mlir-opt")
set_source_files_properties(Report.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_VERSION="${PROJECT_VERSION}")
