#ifndef ACCFUZZ_BENCHMARKS_BASELINE_H
#define ACCFUZZ_BENCHMARKS_BASELINE_H

#include <cstdint>

namespace accfuzz {

/// All processes of a run map these from one file, so a crash loses no count.
struct BaselineCounts {
  /// The environment variable that names the file.
  static constexpr const char *variable = "ACCFUZZ_BASELINE_COUNTS";

  int64_t cases = 0;
  /// Those that MLIR accepts and that have an acc op, and all their ops.
  int64_t valid = 0, ops = 0;
};

} // namespace accfuzz

#endif // ACCFUZZ_BENCHMARKS_BASELINE_H
