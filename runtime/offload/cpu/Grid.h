/// Runs a kernel's threads, interleaved at random.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CPU_GRID_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CPU_GRID_H

#include "runtime/offload/core/Accelerator.h"

namespace accfuzz::offload {

/// A small PRNG, so that a seed means the same on every platform.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  uint64_t below(uint64_t limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
  }

  /// Removes any one element.
  template <typename T>
  T takeFrom(std::vector<T> &list) {
    std::swap(list[below(list.size())], list.back());
    T taken = list.back();
    list.pop_back();
    return taken;
  }

private:
  uint64_t state;
};

/// Faults on what a GPU does not allow, even where one may let it pass.
void runGrid(const Code &kernel, const Geometry &geometry,
             std::span<const uint64_t> arguments, Arena memory, Random &random);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CPU_GRID_H
