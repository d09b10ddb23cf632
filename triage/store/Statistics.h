/// What a campaign has done, summed over its workers and runs.

#ifndef ACCFUZZ_TRIAGE_STORE_STATISTICS_H
#define ACCFUZZ_TRIAGE_STORE_STATISTICS_H

#include "support/portable/Wire.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace accfuzz {

struct Statistics {
  /// Counts by row and column.
  using Table = std::map<std::string, std::map<std::string, int64_t>>;

  struct Moment {
    double seconds = 0;
    int64_t coverage = 0, findings = 0;
    /// The most that a living worker has held.
    int64_t megabytes = 0;
  };

  double seconds = 0;
  /// Edges of the overlay that have run, and that exist.
  int64_t coverage = 0, coverable = 0;
  /// By target: `cases`, `valid`, `judged`, `ops`, `crashes`, `restarts`,
  /// `microseconds`, and the parts of that time lost to faults
  /// (`knownMicroseconds`) and to replaying the corpus (`restartMicroseconds`).
  Table targets;
  /// By op: the generated `cases` that had it, and how many were `valid`.
  Table ops;
  /// By "op clause" and device type: the valid cases that had it.
  Table clauses;
  /// By target and reason: checks that were left out.
  Table skips;
  /// By target and what two tools did: the cases that they read differently.
  Table disagreements;
  /// The `microseconds` of CPU time of the `supervisor` and of `triage`.
  Table overhead;
  std::vector<Moment> timeline;

  /// Adds the tables alone.
  void addCounts(const Statistics &other);
  /// Appends to the timeline, which is thinned so that it stays small.
  void markTime(int64_t findings, int64_t megabytes);
  int64_t total(llvm::StringRef column) const;
};

ACCFUZZ_WIRE_FIELDS(Statistics, it.targets, it.ops, it.clauses, it.skips,
                    it.disagreements);

llvm::json::Value toJSON(const Statistics &statistics);
bool fromJSON(const llvm::json::Value &value, Statistics &statistics,
              llvm::json::Path path);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_STORE_STATISTICS_H
