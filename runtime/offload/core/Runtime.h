/// Runs one program on an open backend.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_RUNTIME_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_RUNTIME_H

#include "runtime/offload/core/Accelerator.h"

namespace accfuzz::offload {

/// The device's memory must be as `Memory::prepare` leaves it, and is so again
/// if the program finishes. Otherwise the device is of no more use.
OffloadResult runProgram(const Program &program, Accelerator &device);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_RUNTIME_H
