/// One process of a campaign. It runs one target, goes on after faults, and
/// only reports what it saw.

#ifndef ACCFUZZ_FUZZERS_WORKER_H
#define ACCFUZZ_FUZZERS_WORKER_H

#include "fuzzers/Target.h"
#include "support/portable/Process.h"
#include "triage/Examiner.h"
#include <set>

namespace accfuzz {

/// Memory that a worker shares with its campaign, which outlives the worker.
struct WorkerMemory {
  /// The input being run, for when the worker dies on it.
  size_t inputSize;
  std::array<uint8_t, 4096> input;
  /// With a budget in cases: the seeds of the next case and of the first that
  /// is not this worker's. Both are zero otherwise.
  uint64_t nextCase, endCase;
  unsigned megabytes;
};

struct WorkerSetup {
  Session &session;
  const Target &target;
  /// Empty unless libFuzzer guides it.
  std::string corpusFolder;
  unsigned seed;
  Limits limits;
  WorkerMemory &memory;
  /// Shared by all workers: non-zero for each edge that has run.
  uint8_t *edgesReached;
};

/// What is new since the last one.
struct WorkerReport {
  /// Each with its `input`: when it is first seen, and ever more rarely after
  /// that, in case it could not be confirmed.
  std::vector<Fault> faults;
  Failure failure;
  /// The input of that failure, once a fresh process has failed on it too.
  std::string unjudged;
  Statistics statistics;
  /// The ops that have shown each signature.
  std::map<std::string, std::set<std::string>> ops;
};
ACCFUZZ_WIRE_FIELDS(WorkerReport, it.faults, it.failure, it.unjudged,
                    it.statistics, it.ops);

/// Reports until it is killed, or has used up its memory or its cases.
void runWorker(const WorkerSetup &setup, Channel &channel);

/// Judges, in a fresh process, the input on which a worker has failed.
WorkerReport examineLastInput(const Examiner &examiner, const Target &target,
                              const WorkerMemory &memory);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_WORKER_H
