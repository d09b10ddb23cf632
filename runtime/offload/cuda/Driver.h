/// The part of the CUDA driver's interface that the backend uses, declared here
/// so that nothing needs CUDA to build. A test compares it with cuda.h.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CUDA_DRIVER_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CUDA_DRIVER_H

#include <cstddef>

namespace accfuzz::offload::cuda {

using Result = int;
using DeviceNumber = int;
using Address = unsigned long long;
using Context = struct OpaqueContext *;
using Module = struct OpaqueModule *;
using Function = struct OpaqueFunction *;
using StreamHandle = struct OpaqueStream *;
using Event = struct OpaqueEvent *;

/// Our name, the name in cuda.h, and the value.
#define ACCFUZZ_CUDA_CONSTANTS(X)                                              \
  X(success, CUDA_SUCCESS, 0)                                                  \
  X(outOfMemory, CUDA_ERROR_OUT_OF_MEMORY, 2)                                  \
  X(capabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)         \
  X(capabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)         \
  X(jitMaxRegisters, CU_JIT_MAX_REGISTERS, 0)                                  \
  X(jitErrorLog, CU_JIT_ERROR_LOG_BUFFER, 5)                                   \
  X(jitErrorLogSize, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                    \
  X(streamNonBlocking, CU_STREAM_NON_BLOCKING, 1)                              \
  X(eventWithoutTiming, CU_EVENT_DISABLE_TIMING, 2)

/// Our name, the symbol, and the parameters. Where a symbol has a `_v2`, the
/// one without it exists too, and takes 32-bit addresses or differs otherwise.
#define ACCFUZZ_CUDA_FUNCTIONS(X)                                              \
  X(errorName, cuGetErrorName, Result, const char **)                          \
  X(init, cuInit, unsigned)                                                    \
  X(version, cuDriverGetVersion, int *)                                        \
  X(getDevice, cuDeviceGet, DeviceNumber *, int)                               \
  X(getName, cuDeviceGetName, char *, int, DeviceNumber)                       \
  X(getAttribute, cuDeviceGetAttribute, int *, int, DeviceNumber)              \
  X(retainContext, cuDevicePrimaryCtxRetain, Context *, DeviceNumber)          \
  X(setContext, cuCtxSetCurrent, Context)                                      \
  X(allocate, cuMemAlloc_v2, Address *, size_t)                                \
  X(allocatePinned, cuMemHostAlloc, void **, size_t, unsigned)                 \
  X(loadModule, cuModuleLoadDataEx, Module *, const void *, unsigned, int *,   \
    void **)                                                                   \
  X(unloadModule, cuModuleUnload, Module)                                      \
  X(getFunction, cuModuleGetFunction, Function *, Module, const char *)        \
  X(launch, cuLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned,  \
    unsigned, unsigned, unsigned, StreamHandle, void **, void **)              \
  X(toDevice, cuMemcpyHtoDAsync_v2, Address, const void *, size_t,             \
    StreamHandle)                                                              \
  X(toHost, cuMemcpyDtoHAsync_v2, void *, Address, size_t, StreamHandle)       \
  X(fill, cuMemsetD8Async, Address, unsigned char, size_t, StreamHandle)       \
  X(createStream, cuStreamCreate, StreamHandle *, unsigned)                    \
  X(synchronize, cuStreamSynchronize, StreamHandle)                            \
  X(createEvent, cuEventCreate, Event *, unsigned)                             \
  X(recordEvent, cuEventRecord, Event, StreamHandle)                           \
  X(waitForEvent, cuStreamWaitEvent, StreamHandle, Event, unsigned)

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is being declared.
#define ACCFUZZ_DEFINE(name, theirs, value) constexpr int name = value;
ACCFUZZ_CUDA_CONSTANTS(ACCFUZZ_DEFINE)
#undef ACCFUZZ_DEFINE

/// The oldest GPUs that the PTX runs on. Before them, the threads of a warp
/// could not wait for one another at a barrier.
constexpr int oldestCapability = 70;
constexpr int ptxVersion = 63;

} // namespace accfuzz::offload::cuda

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CUDA_DRIVER_H
