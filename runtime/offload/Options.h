/// How a batch of programs is offloaded.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_OPTIONS_H
#define ACCFUZZ_RUNTIME_OFFLOAD_OPTIONS_H

#include "runtime/offload/Result.h"
#include <chrono>
#include <cstdint>

namespace accfuzz {

struct OffloadOptions {
  Backend backend = Backend::Cpu;
  /// For each program, to load and run.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  /// How many processes work at once.
  unsigned jobs = 1;
  /// Decides the cpu backend's order of streams, blocks and threads. A program
  /// gets the same order wherever it is in a batch.
  uint64_t seed = 0;
  /// What the cuda backend gives to `dlopen`.
  std::string driver = "libcuda.so.1";
};

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OFFLOAD_OPTIONS_H
