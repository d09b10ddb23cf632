accfuzz_library(accfuzz_programs SOURCES *.cpp
  LINK accfuzz_generators absl::strings)
