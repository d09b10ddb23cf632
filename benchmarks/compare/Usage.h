/// The CPU time and memory of a process and its descendants, from /proc.

#ifndef ACCFUZZ_BENCHMARKS_COMPARE_USAGE_H
#define ACCFUZZ_BENCHMARKS_COMPARE_USAGE_H

#include <optional>
#include <string>
#include <vector>

namespace accfuzz::bench {

struct Usage {
  /// When watching began, since the epoch, and how long it took.
  double began = 0, seconds = 0;
  double cpuSeconds = 0;
  /// For each second, the resident megabytes of the largest descendant that has
  /// lived for a second. Pages that it shares are included.
  std::vector<double> workerMegabytes;

  /// Returns when the process has ended.
  static Usage watch(int pid);
  /// Nothing if the folder has no record.
  static std::optional<Usage> load(const std::string &folder);
  void save(const std::string &folder) const;
};

} // namespace accfuzz::bench

#endif // ACCFUZZ_BENCHMARKS_COMPARE_USAGE_H
