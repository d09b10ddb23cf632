/// Runs programs on a GPU, or on a simulated one. docs/offload.md says how.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_OFFLOAD_H
#define ACCFUZZ_RUNTIME_OFFLOAD_OFFLOAD_H

#include "runtime/offload/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz {

/// The backend and device that would run programs, or why there is none. Only a
/// child process touches the driver, so the caller may still fork.
llvm::Expected<std::string> describeDevice(const OffloadOptions &options);
inline llvm::Expected<std::string> describeDevice(Backend backend) {
  return describeDevice(OffloadOptions{.backend = backend});
}

/// Compiles and runs `@main` of each verified module, with the clauses for
/// `device_type(nvidia)`, and leaves the modules unchanged. It all happens in
/// child processes, so a crash or a hang is one program's status.
std::vector<OffloadResult>
runOffloaded(llvm::ArrayRef<mlir::Operation *> modules,
             const OffloadOptions &options = {});

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OFFLOAD_OFFLOAD_H
