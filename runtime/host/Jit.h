/// Lowers a program for the host, and compiles it to machine code.

#ifndef ACCFUZZ_RUNTIME_HOST_JIT_H
#define ACCFUZZ_RUNTIME_HOST_JIT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz::host {

/// Runs the entry function, appends what it prints, and gives what it returns.
using Compiled = std::function<std::string(std::string &output)>;

/// Does the slow set-up once, so that child processes inherit it.
void prepareJit();

llvm::Expected<Compiled> compile(mlir::Operation *module,
                                 const std::string &entry);

/// Loads what a program and its lowering may use.
void loadDialects(mlir::MLIRContext &context);

/// Replaces every acc op by what one thread with one memory would do. This is
/// the check on the interpreter, so it shares no code with it.
llvm::LogicalResult makeSequential(mlir::ModuleOp module);

/// MLIR's own passes, for a module without acc ops.
llvm::LogicalResult lowerToLLVM(mlir::ModuleOp module);

} // namespace accfuzz::host

#endif // ACCFUZZ_RUNTIME_HOST_JIT_H
