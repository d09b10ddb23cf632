/// MLIR's own passes, from `gpu.launch` to PTX. They report failure through the
/// context's diagnostics.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_PASSES_H
#define ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_PASSES_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/LogicalResult.h"
#include <string>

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

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_PASSES_H
