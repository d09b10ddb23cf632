/// The two steps from a program to the LLVM dialect. Both report failure
/// through the context's diagnostics.

#ifndef ACCFUZZ_RUNTIME_HOST_LOWERING_H
#define ACCFUZZ_RUNTIME_HOST_LOWERING_H

#include "mlir/IR/BuiltinOps.h"

namespace accfuzz::host {

/// Loads what a program and its lowering may use.
void loadDialects(mlir::MLIRContext &context);

/// Replaces every acc op by what one thread with one memory would do. This is
/// the check on the interpreter, so it shares no code with it.
llvm::LogicalResult makeSequential(mlir::ModuleOp module);

/// MLIR's own passes, for a module without acc ops.
llvm::LogicalResult lowerToLLVM(mlir::ModuleOp module);

} // namespace accfuzz::host

#endif // ACCFUZZ_RUNTIME_HOST_LOWERING_H
