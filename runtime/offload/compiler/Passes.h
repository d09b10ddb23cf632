/// The steps from lowered MLIR to code that can run.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_PASSES_H
#define ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_PASSES_H

#include "mlir/Support/LLVM.h"
#include "runtime/offload/core/Code.h"
#include "llvm/Support/LogicalResult.h"
#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace mlir {
class MLIRContext;
class Operation;
} // namespace mlir

namespace accfuzz::offload {

void loadGpuDialects(mlir::MLIRContext &context);

llvm::LogicalResult outlineKernels(mlir::Operation *module);

/// These two take a module that holds only a `gpu.module`.
llvm::LogicalResult lowerToNvvm(mlir::Operation *module);
llvm::LogicalResult serializeToPtx(mlir::Operation *module, std::string &ptx);

/// Takes a function that calls only services and intrinsics. Throws an
/// `interpreter::Stop` on what the bytecode lacks.
Code assemble(const llvm::Function &function);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_PASSES_H
