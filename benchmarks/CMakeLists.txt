accfuzz_executable(accfuzz_case_cost OVERLAY SOURCES CaseCost.cpp
  LINK accfuzz_bench accfuzz_fuzzers)

accfuzz_executable(accfuzz_baseline OVERLAY SOURCES Baseline.cpp LINK accfuzz_oracles)
target_link_options(accfuzz_baseline PRIVATE -fsanitize=fuzzer)

accfuzz_library(accfuzz_bench SOURCES Bench.cpp LINK accfuzz_triage)
target_compile_definitions(accfuzz_bench PRIVATE
  ACCFUZZ_CHECKOUT="${PROJECT_SOURCE_DIR}"
  ACCFUZZ_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  ACCFUZZ_LLVM_SOURCE="${ACCFUZZ_LLVM_SOURCE}"
  ACCFUZZ_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

accfuzz_executable(accfuzz_compare SOURCES compare/*.cpp LINK accfuzz_bench)
add_dependencies(accfuzz_compare accfuzz accfuzz_baseline accfuzz_case_cost)

accfuzz_executable(accfuzz_timings SOURCES timings/*.cpp LINK accfuzz_bench)
add_dependencies(accfuzz_timings accfuzz accfuzz_properties)
