accfuzz_library(accfuzz_cli SOURCES *.cpp
  LINK accfuzz_fuzzers accfuzz_ods accfuzz_omp MLIRRegisterAllDialects
       MLIRRegisterAllExtensions MLIRRegisterAllPasses ${ACCFUZZ_LIBFUZZER})
list(JOIN MLIR_INCLUDE_DIRS ":" include_dirs)
set_source_files_properties(DialectFlags.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_MLIR_INCLUDE_DIRS="${include_dirs}")
set_source_files_properties(Cli.cpp PROPERTIES COMPILE_DEFINITIONS
  ACCFUZZ_VERSION="${PROJECT_VERSION}")

accfuzz_executable(accfuzz OVERLAY SOURCES main/Main.cpp LINK accfuzz_cli)

# A program of its own, so that neither dialect's fuzzing pays for the other's
# counters. `accfuzz --dialect omp` hands over to it.
accfuzz_executable(accfuzz-omp SOURCES main/Main.cpp
  LINK $<TARGET_NAME_IF_EXISTS:accfuzz_omp_overlay> accfuzz_cli)
