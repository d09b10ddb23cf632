/// Compiles a module to machine code in this process.

#ifndef ACCFUZZ_RUNTIME_HOST_JIT_H
#define ACCFUZZ_RUNTIME_HOST_JIT_H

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

} // namespace accfuzz::host

#endif // ACCFUZZ_RUNTIME_HOST_JIT_H
