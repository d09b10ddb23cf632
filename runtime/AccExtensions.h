/// The acc interfaces of memref and llvm types. Newer versions keep them apart
/// from the dialect.

#ifndef ACCFUZZ_RUNTIME_ACCEXTENSIONS_H
#define ACCFUZZ_RUNTIME_ACCEXTENSIONS_H

#include "mlir/IR/DialectRegistry.h"
#if __has_include("mlir/Dialect/OpenACC/Extensions/AllExtensions.h")
#include "mlir/Dialect/OpenACC/Extensions/AllExtensions.h"
#else
namespace mlir::acc {
inline void registerAllExtensions(DialectRegistry &) {}
} // namespace mlir::acc
#endif

#endif // ACCFUZZ_RUNTIME_ACCEXTENSIONS_H
