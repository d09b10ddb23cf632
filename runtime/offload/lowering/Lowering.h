/// The one step from acc to the gpu dialect. What follows it knows nothing of
/// acc, so another lowering can take its place.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_LOWERING_H
#define ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_LOWERING_H

#include "runtime/offload/core/Code.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz::offload {

/// The `gpu.module` that every launch names.
constexpr const char *kernelModuleName = "kernels";
constexpr const char *entryName = "main";

/// Writes into the empty module `target` a `@main` that does what the one of
/// `source` does on an NVIDIA device. It has no acc ops and no globals, calls
/// only the runtime's services, and has a `gpu.launch` for each kernel, whose
/// function is `kernelName` of its number. Fills in the program's `texts`,
/// `tracesLoops` and `kernelCount`. Throws an `interpreter::Stop` if it cannot.
void lowerToGpu(mlir::Operation *source, mlir::Operation *target,
                Program &program);

/// After outlining: turns each `gpu.launch_func` into calls of services.
void lowerLaunches(mlir::Operation *module);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_LOWERING_H
