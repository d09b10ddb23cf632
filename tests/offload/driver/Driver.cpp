/// A double of libcuda.so.1. It is written against the real cuda.h, refuses
/// what the documentation forbids or leaves open, and runs PTX on the cpu
/// backend's grid and streams. ACCFUZZ_DRIVER_FAULT names a fault to inject.

#include "runtime/offload/core/Accelerator.h"
#include "tests/offload/driver/Ptx.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <deque>
#include <unistd.h>

using namespace accfuzz;
using namespace accfuzz::offload;

struct CUctx_st {};
struct CUstream_st {
  Stream number;
};
struct CUevent_st {
  /// A stream of its own, which waits for what was recorded.
  std::optional<Stream> marker;
};
struct CUfunc_st {
  std::string name;
  std::vector<unsigned> parameterSizes;
  size_t number;
  unsigned maxThreads;
  bool loaded = true;
};
struct CUmod_st {
  std::deque<CUfunc_st> functions;
};

namespace {
struct State {
  /// The process that called cuInit. A child of it cannot use the driver.
  pid_t owner = 0;
  std::unique_ptr<Accelerator> device;
  CUctx_st primary;
  bool allocated = false, pinned = false;
  /// After a fault in a kernel, the context answers nothing else.
  CUresult sticky = CUDA_SUCCESS;
  Stream streamCount = 0;
  std::deque<CUstream_st> streams;
  std::deque<CUevent_st> events;
  std::deque<CUmod_st> modules;
  /// Streams that were given work and have not been synchronized since.
  std::vector<Stream> busy;
};
} // namespace

static State state;
static thread_local CUcontext current = nullptr;

static bool injects(std::string_view fault) {
  const char *wanted = std::getenv("ACCFUZZ_DRIVER_FAULT");
  return wanted && wanted == fault;
}

template <typename T>
static bool isOneOf(const std::deque<T> &made, const T *handle) {
  return std::ranges::any_of(made, [&](auto &one) { return &one == handle; });
}

static CUresult initialized() {
  return state.owner == getpid() ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

static CUresult onDevice(CUdevice device) {
  if (CUresult result = initialized())
    return result;
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

template <typename Body>
static CUresult inContext(Body body) {
  if (CUresult result = initialized())
    return result;
  if (!current)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (state.sticky)
    return state.sticky;
  try {
    return body();
  } catch (const Failure &) {
    return state.sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
  }
}

template <typename Body>
static CUresult onStream(CUstream stream, Body body) {
  return inContext([&] {
    if (!isOneOf(state.streams, stream))
      return CUDA_ERROR_INVALID_HANDLE;
    state.busy.push_back(stream->number);
    return body(stream->number);
  });
}

static bool isAllocated(CUdeviceptr address, size_t size) {
  uint64_t offset = address - state.device->deviceMemory();
  return state.allocated && offset <= memorySize && size <= memorySize - offset;
}

/// With pageable memory, it is open when an asynchronous copy happens.
static bool isPinned(const void *bytes, size_t size) {
  return state.pinned && state.device->hostMemory().find(
                             reinterpret_cast<uint64_t>(bytes), size);
}

/// Stands for a compiler in the driver that gets something wrong.
static void miscompile(Code &code) {
  for (Instruction &op : code.instructions)
    if (op.opcode == Opcode::CompareSwap && injects("lost-update")) {
      op = {Opcode::Move, op.width, 0, op.result, op.b};
    } else if (op.opcode == Opcode::Barrier && injects("no-barriers")) {
      op = {.opcode = Opcode::Move, .result = code.addRegister()};
    }
}

// NOLINTBEGIN(readability-identifier-naming)

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = nullptr;
  switch (error) {
#define ACCFUZZ_NAME(code)                                                     \
  case code:                                                                   \
    *name = #code;                                                             \
    return CUDA_SUCCESS
    ACCFUZZ_NAME(CUDA_ERROR_NO_DEVICE);
    ACCFUZZ_NAME(CUDA_ERROR_OUT_OF_MEMORY);
    ACCFUZZ_NAME(CUDA_ERROR_INVALID_PTX);
    ACCFUZZ_NAME(CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
    ACCFUZZ_NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuInit(unsigned flags) {
  if (flags != 0)
    return CUDA_ERROR_INVALID_VALUE;
  if (injects("no-device"))
    return CUDA_ERROR_NO_DEVICE;
  if (state.owner == 0) {
    state.owner = getpid();
    state.device = openCpu(1);
  }
  return initialized();
}

CUresult cuDriverGetVersion(int *version) {
  *version = 12040;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return onDevice(*device = ordinal);
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  (void)std::snprintf(name, length, "Test double");
  return onDevice(device);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                              CUdevice device) {
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    *value = injects("old-device") ? 6 : 9;
  else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    *value = 0;
  else
    return CUDA_ERROR_INVALID_VALUE;
  return onDevice(device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  *context = &state.primary;
  return onDevice(device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  if (context && context != &state.primary)
    return CUDA_ERROR_INVALID_CONTEXT;
  current = context;
  return initialized();
}

/// The double has room for one allocation of each kind.
static CUresult reserve(bool &taken, size_t size) {
  if (size == 0)
    return CUDA_ERROR_INVALID_VALUE;
  if (taken || size > memorySize || injects("out-of-memory"))
    return CUDA_ERROR_OUT_OF_MEMORY;
  taken = true;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  return inContext([&] {
    *address = state.device->deviceMemory();
    return reserve(state.allocated, size);
  });
}

CUresult cuMemHostAlloc(void **bytes, size_t size, unsigned flags) {
  return inContext([&] {
    *bytes = state.device->hostMemory().bytes.data();
    return flags ? CUDA_ERROR_INVALID_VALUE : reserve(state.pinned, size);
  });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  auto option = [&](CUjit_option which) {
    size_t index = std::find(options, options + count, which) - options;
    return index < count ? values[index] : nullptr;
  };
  auto number = [&](CUjit_option which) {
    return reinterpret_cast<uintptr_t>(option(which));
  };
  return inContext([&] {
    if (injects("no-compiler"))
      return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    std::vector<test::PtxKernel> kernels;
    try {
      kernels = test::readPtx(static_cast<const char *>(image));
      if (injects("bad-ptx") && state.modules.size() == 2)
        fault("an injected complaint");
    } catch (const Failure &failure) {
      (void)std::snprintf(static_cast<char *>(option(CU_JIT_ERROR_LOG_BUFFER)),
                          number(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES), "%s",
                          failure.reason.c_str());
      return CUDA_ERROR_INVALID_PTX;
    }
    // A kernel takes every register that it may, of a block's 65,536.
    unsigned registers = number(CU_JIT_MAX_REGISTERS);
    unsigned maxThreads = 65536 / (registers ? registers : 255);
    *module = &state.modules.emplace_back();
    Program program;
    for (auto &[name, sizes, code] : kernels) {
      miscompile(code);
      (*module)->functions.push_back(
          {name, sizes, program.kernels.size(), maxThreads});
      program.kernels.push_back(std::move(code));
    }
    state.device->load(program);
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return inContext([&] {
    if (!isOneOf(state.modules, module) || !state.busy.empty())
      return CUDA_ERROR_INVALID_VALUE;
    for (CUfunc_st &function : module->functions)
      function.loaded = false;
    return CUDA_SUCCESS;
  });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
                             const char *name) {
  return inContext([&] {
    if (!isOneOf(state.modules, module))
      return CUDA_ERROR_INVALID_HANDLE;
    auto found = std::ranges::find(module->functions, name, &CUfunc_st::name);
    if (found == module->functions.end() || !found->loaded)
      return CUDA_ERROR_NOT_FOUND;
    *function = &*found;
    return CUDA_SUCCESS;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream,
                        void **parameters, void **extra) {
  return onStream(stream, [&](Stream number) {
    if (!function || !function->loaded)
      return CUDA_ERROR_INVALID_HANDLE;
    uint64_t threads = uint64_t{blockX} * blockY * blockZ;
    if (std::min({gridX, gridY, gridZ}) == 0 || gridX > INT32_MAX ||
        std::max(gridY, gridZ) > 65535 || threads == 0 || threads > 1024 ||
        blockZ > 64 || sharedBytes != 0 || extra)
      return CUDA_ERROR_INVALID_VALUE;
    if (threads > function->maxThreads)
      return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;

    // The backend ends its list with null, which shows how long it is.
    std::vector<uint64_t> arguments;
    for (unsigned size : function->parameterSizes) {
      if (!*parameters)
        return CUDA_ERROR_INVALID_VALUE;
      std::memcpy(&arguments.emplace_back(), *parameters++, size);
    }
    if (parameters && *parameters)
      return CUDA_ERROR_INVALID_VALUE;

    // These hit the second program of a process. The first module is a trial.
    if (state.modules.size() == 3) {
      if (injects("crash"))
        std::abort();
      while (injects("hang"))
        pause();
      if (injects("wild-pointers"))
        std::ranges::fill(arguments, 8);
    }
    gridX -= injects("short-grid") && gridX > 1;
    state.device->launch(number, function->number,
                         {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}},
                         arguments);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size,
                           CUstream stream) {
  return onStream(stream, [&](Stream number) {
    if (!isAllocated(to, size) || !isPinned(from, size))
      return CUDA_ERROR_INVALID_VALUE;
    state.device->toDevice(number, to, static_cast<const uint8_t *>(from),
                           size - injects("short-copy") + injects("long-copy"));
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size,
                           CUstream stream) {
  return onStream(stream, [&](Stream number) {
    if (!isAllocated(from, size) || !isPinned(to, size))
      return CUDA_ERROR_INVALID_VALUE;
    state.device->toHost(number, static_cast<uint8_t *>(to), from, size);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t size,
                         CUstream stream) {
  return onStream(stream, [&](Stream number) {
    if (!isAllocated(to, size))
      return CUDA_ERROR_INVALID_VALUE;
    state.device->fill(number, to, byte, size);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return inContext([&] {
    *stream = &state.streams.emplace_back(CUstream_st{state.streamCount++});
    return flags > CU_STREAM_NON_BLOCKING ? CUDA_ERROR_INVALID_VALUE
                                          : CUDA_SUCCESS;
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return onStream(stream, [&](Stream number) {
    state.device->synchronize(number);
    std::erase(state.busy, number);
    return CUDA_SUCCESS;
  });
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return inContext([&] {
    *event = &state.events.emplace_back();
    return flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)
               ? CUDA_ERROR_INVALID_VALUE
               : CUDA_SUCCESS;
  });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return onStream(stream, [&](Stream number) {
    if (!isOneOf(state.events, event))
      return CUDA_ERROR_INVALID_HANDLE;
    event->marker = state.streamCount++;
    state.device->order(*event->marker, number);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return onStream(stream, [&](Stream number) {
    if (!isOneOf(state.events, event))
      return CUDA_ERROR_INVALID_HANDLE;
    if (event->marker && !injects("lost-wait"))
      state.device->order(number, *event->marker);
    return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
  });
}

// NOLINTEND(readability-identifier-naming)
