accfuzz_library(accfuzz_fuzzers SOURCES *.cpp EXCEPT Properties.cpp
  LINK accfuzz_programs accfuzz_triage)

if(ACCFUZZ_RAPIDCHECK)
  accfuzz_library(accfuzz_rapidcheck SOURCES Properties.cpp LINK accfuzz_fuzzers rapidcheck)
  # RapidCheck needs RTTI even if MLIR has none, so keep MLIR's headers out.
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(accfuzz_rapidcheck PUBLIC -frtti)
  endif()
endif()
