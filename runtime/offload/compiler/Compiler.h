/// From modules to programs that the runtime can run.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_COMPILER_H
#define ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_COMPILER_H

#include "runtime/offload/Options.h"
#include "runtime/offload/core/Code.h"
#include "llvm/ADT/ArrayRef.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz::offload {

/// Compiles in child processes, each of which takes one module after another.
/// A module that fails, crashes or hangs there is unsupported.
std::vector<Program> compileBatch(llvm::ArrayRef<mlir::Operation *> modules,
                                  Backend backend, unsigned jobs = 1);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_COMPILER_H
