accfuzz_executable(accfuzz_case_cost OVERLAY SOURCES CaseCost.cpp LINK accfuzz_fuzzers)
