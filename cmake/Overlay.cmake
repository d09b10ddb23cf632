# The overlay: the dialect's own sources, recompiled with coverage counters and
# assertions. Its objects come before the packaged archives on the link line,
# so the linker never pulls the packaged copies.

# Inlined frames keep their full names, which signatures are made from.
set(ACCFUZZ_UNDER_TEST_FLAGS
    -gline-tables-only -fdebug-info-for-profiling -fno-optimize-sibling-calls
    -fsanitize-coverage=inline-8bit-counters,pc-table)

if(NOT ACCFUZZ_LLVM_SOURCE)
  if(ACCFUZZ_TOOLS)
    message(WARNING "No LLVM source: coverage guidance and the dialect's "
                    "assertions are off. Set ACCFUZZ_LLVM_SOURCE to turn them on.")
  endif()
  return()
endif()

if(NOT EXISTS ${ACCFUZZ_LLVM_SOURCE}/mlir/lib/Dialect/OpenACC/IR/OpenACC.cpp)
  message(FATAL_ERROR "ACCFUZZ_LLVM_SOURCE is not an llvm-project folder: "
                      "${ACCFUZZ_LLVM_SOURCE}/mlir/lib/Dialect/OpenACC is missing.")
endif()

# accfuzz_overlay(NAME SOURCES glob-under-mlir/lib... LINK target...)
function(accfuzz_overlay name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${ACCFUZZ_LLVM_SOURCE}/mlir/lib/)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_compile_options(${name} PRIVATE -w ${ACCFUZZ_UNDER_TEST_FLAGS})
  target_link_libraries(${name} INTERFACE ${ACCFUZZ_LIBFUZZER} ${arg_LINK})
  if(ACCFUZZ_LINE_COVERAGE)
    # Continuous mode, since a campaign kills its workers. Flags in place of
    # counts, which are derived by subtraction: a crash in a condition would
    # show the branch that it never took as run.
    target_compile_options(${name} PRIVATE
      -fprofile-instr-generate -fprofile-continuous -fcoverage-mapping
      "SHELL:-mllvm -enable-single-byte-coverage")
    target_include_directories(${name} SYSTEM PRIVATE cmake/line-coverage)
    target_link_options(${name} INTERFACE -fprofile-instr-generate)
  endif()
  set_target_properties(${name} PROPERTIES
                        CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
endfunction()

accfuzz_overlay(accfuzz_overlay
  SOURCES Dialect/OpenACC/*/*.cpp Conversion/OpenACCToSCF/*.cpp
  LINK MLIROpenACCTransforms MLIROpenACCToSCF)
accfuzz_overlay(accfuzz_omp_overlay
  SOURCES Dialect/OpenMP/*/*.cpp Conversion/OpenMPToLLVM/*.cpp
  LINK MLIROpenMPTransforms MLIROpenMPToLLVM)
