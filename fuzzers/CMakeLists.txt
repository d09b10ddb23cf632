accfuzz_library(accfuzz_fuzzers SOURCES *.cpp LINK accfuzz_programs accfuzz_triage rapidcheck)

accfuzz_executable(accfuzz_properties OVERLAY SOURCES main/PropertiesMain.cpp
  LINK accfuzz_fuzzers)

accfuzz_library(accfuzz_fuzzer_main SOURCES main/FuzzerMain.cpp LINK accfuzz_fuzzers)
foreach(target roundtrip verifier text accessors builders nearmiss symmetry spelling
               generic bytecode passes syntaxpasses execution offload)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  file(CONFIGURE OUTPUT ${source}
       CONTENT "extern const char *const fuzzerTargetName = \"${target}\";\n")
  accfuzz_executable(${target}_fuzzer OVERLAY SOURCES ${source} LINK accfuzz_fuzzer_main)
  target_link_options(${target}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
