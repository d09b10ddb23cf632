#include "runtime/offload/Offload.h"

#include "runtime/offload/compiler/Compiler.h"
#include "runtime/offload/core/Batch.h"

namespace accfuzz {

llvm::Expected<std::string> describeDevice(const OffloadOptions &options) {
  OffloadResult probe = offload::probeDevice(options);
  if (probe.device.empty())
    return llvm::createStringError(probe.reason);
  return probe.device;
}

std::vector<OffloadResult>
runOffloaded(llvm::ArrayRef<mlir::Operation *> modules,
             const OffloadOptions &options) {
  return offload::runBatch(
      offload::compileBatch(modules, options.backend, options.jobs), options);
}

} // namespace accfuzz
