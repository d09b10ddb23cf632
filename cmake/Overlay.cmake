# The overlay: the dialect's own sources, recompiled with coverage counters and
# assertions. Its objects come before the packaged archives on the link line,
# so the linker never pulls the packaged copies.

# Inlined frames keep their full names, which signatures are made from.
set(ACCFUZZ_UNDER_TEST_FLAGS
    -gline-tables-only -fdebug-info-for-profiling -fno-optimize-sibling-calls
    -fsanitize-coverage=inline-8bit-counters,pc-table)

if(NOT ACCFUZZ_LLVM_SOURCE)
  set(ACCFUZZ_HAS_OVERLAY 0)
  message(WARNING "No LLVM source: coverage guidance and the dialect's "
                  "assertions are off. Set ACCFUZZ_LLVM_SOURCE to turn them on.")
  return()
endif()

set(dialect_source ${ACCFUZZ_LLVM_SOURCE}/mlir/lib/Dialect/OpenACC)
if(NOT EXISTS ${dialect_source}/IR/OpenACC.cpp)
  message(FATAL_ERROR "ACCFUZZ_LLVM_SOURCE is not an llvm-project folder: "
                      "${dialect_source}/IR/OpenACC.cpp is missing.")
endif()

set(ACCFUZZ_HAS_OVERLAY 1)
file(GLOB sources ${dialect_source}/*/*.cpp
     ${ACCFUZZ_LLVM_SOURCE}/mlir/lib/Conversion/OpenACCToSCF/*.cpp)
add_library(accfuzz_overlay OBJECT ${sources})
target_compile_options(accfuzz_overlay PRIVATE -w ${ACCFUZZ_UNDER_TEST_FLAGS})
target_link_libraries(accfuzz_overlay INTERFACE ${ACCFUZZ_LIBFUZZER}
  MLIROpenACCTransforms MLIROpenACCToSCF)
set_target_properties(accfuzz_overlay PROPERTIES
                      CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
