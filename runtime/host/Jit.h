/// Lowers a program for the host, and compiles it to machine code.

#ifndef ACCFUZZ_RUNTIME_HOST_JIT_H
#define ACCFUZZ_RUNTIME_HOST_JIT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace accfuzz::host {

/// Runs the entry function, appends what it prints, and gives what it returns.
using Compiled = std::function<std::string(std::string &output)>;

/// Does the slow set-up once, so that child processes inherit it.
void prepareJit();

llvm::Expected<Compiled> compile(mlir::Operation *module,
                                 const std::string &entry);

/// A module's copy in a context that has the dialects of its lowering, and no
/// threads, which a child process would not inherit.
struct Copy {
  Copy(mlir::Operation *original, mlir::MLIRContext &context);

  /// The first error in that context since.
  std::string error;
  mlir::ScopedDiagnosticHandler handler;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

/// Loads what a program and its lowering may use.
void loadDialects(mlir::MLIRContext &context);

/// Replaces every acc op by what one thread with one memory would do. This is
/// the check on the interpreter, so it shares no code with it.
llvm::LogicalResult makeSequential(mlir::ModuleOp module);

/// MLIR's own passes, for a module without acc ops.
llvm::LogicalResult lowerToLLVM(mlir::ModuleOp module);

} // namespace accfuzz::host

#endif // ACCFUZZ_RUNTIME_HOST_JIT_H
