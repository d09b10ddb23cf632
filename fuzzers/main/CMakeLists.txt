if(ACCFUZZ_RAPIDCHECK)
  accfuzz_executable(accfuzz_properties OVERLAY SOURCES PropertiesMain.cpp
    LINK accfuzz_rapidcheck)
endif()

accfuzz_library(accfuzz_fuzzer_main SOURCES FuzzerMain.cpp LINK accfuzz_fuzzers)
target_compile_definitions(accfuzz_fuzzer_main PRIVATE
  ACCFUZZ_ENGINE_IS_LIBFUZZER=$<STREQUAL:${ACCFUZZ_FUZZING_ENGINE},-fsanitize=fuzzer>)
separate_arguments(engine UNIX_COMMAND ${ACCFUZZ_FUZZING_ENGINE})

set(targets roundtrip verifier text accessors builders nearmiss symmetry spelling
            generic bytecode passes syntaxpasses execution)
if(ACCFUZZ_TOOLS)
  list(APPEND targets offload)
endif()
foreach(target IN LISTS targets)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  file(CONFIGURE OUTPUT ${source}
       CONTENT "extern const char *const fuzzerTargetName = \"${target}\";\n")
  accfuzz_executable(${target}_fuzzer OVERLAY SOURCES ${source}
    LINK accfuzz_fuzzer_main ${engine})
endforeach()

accfuzz_executable(accfuzz_fuzzer_files OVERLAY SOURCES FilesMain.cpp LINK accfuzz_fuzzers)

# What OSS-Fuzz builds.
list(TRANSFORM targets APPEND _fuzzer)
add_custom_target(fuzz-targets)
add_dependencies(fuzz-targets ${targets} accfuzz_fuzzer_files)
