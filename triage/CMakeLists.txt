accfuzz_library(accfuzz_triage
  SOURCES *.cpp classify/*.cpp reduce/*.cpp report/*.cpp store/*.cpp
  LINK accfuzz_oracles accfuzz_corpus absl::time)
set_source_files_properties(report/Report.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_VERSION="${PROJECT_VERSION}")
