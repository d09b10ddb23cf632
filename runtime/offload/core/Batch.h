/// Runs compiled programs. Only child processes ever open a backend.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_BATCH_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_BATCH_H

#include "runtime/offload/Options.h"
#include "runtime/offload/core/Accelerator.h"
#include "runtime/offload/core/Code.h"

namespace accfuzz::offload {

/// A result with the device's name, or with `NoDevice` and the reason.
OffloadResult probeDevice(const OffloadOptions &options);

std::vector<OffloadResult> runBatch(const std::vector<Program> &programs,
                                    const OffloadOptions &options);

/// The device's memory must be as `Memory::prepare` leaves it, and is so again
/// if the program finishes. Otherwise the device is of no more use.
OffloadResult runProgram(const Program &program, Accelerator &device);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_BATCH_H
