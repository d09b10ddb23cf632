/// In place of the JIT and the offload compiler, in a build that leaves them
/// out. Every program is unsupported, which oracles count as a skip.

#include "runtime/host/HostBackend.h"
#include "runtime/offload/Offload.h"

namespace accfuzz {

constexpr const char *reason = "accfuzz was built without ACCFUZZ_TOOLS";

Execution runOnHost(mlir::Operation *, const HostOptions &) {
  Execution execution;
  execution.status = Execution::Status::Unsupported;
  execution.reason = reason;
  return execution;
}

llvm::Expected<std::string> describeDevice(const OffloadOptions &options) {
  // Callers count on the cpu backend to be there.
  if (options.backend == Backend::Cpu)
    return std::string("no device");
  return llvm::createStringError(reason);
}

std::vector<OffloadResult>
runOffloaded(llvm::ArrayRef<mlir::Operation *> modules,
             const OffloadOptions &) {
  OffloadResult result;
  result.status = OffloadResult::Status::Unsupported;
  result.reason = reason;
  return {modules.size(), result};
}

} // namespace accfuzz
