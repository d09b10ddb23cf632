/// One process of a campaign: libFuzzer on one target, going on after faults.

#ifndef ACCFUZZ_FUZZERS_WORKER_H
#define ACCFUZZ_FUZZERS_WORKER_H

#include "fuzzers/Target.h"
#include "support/Child.h"

namespace accfuzz {

/// Memory that a worker shares with its campaign, which outlives the worker.
struct WorkerMemory {
  /// The input being run, for when the worker dies on it.
  size_t inputSize;
  std::array<uint8_t, 4096> input;
  /// With a budget in cases: the seeds of the next case and of the first that
  /// is not this worker's. Both are zero otherwise.
  uint64_t nextCase, endCase;
};

/// The overlay's edge counters; empty without an overlay.
llvm::ArrayRef<uint8_t> edgeCounters();

struct WorkerSetup {
  Session &session;
  const Target &target;
  std::string corpusFolder;
  unsigned seed;
  Limits limits;
  WorkerMemory &memory;
  /// Shared by all workers: non-zero for each edge that has run.
  uint8_t *edgesReached;
  /// Signatures that the campaign has, and those in its catalogue.
  llvm::StringSet<> stored = {}, catalogued = {};
};

/// Sends messages until it is killed, or has used up its memory:
///  - `{"fault": …, "input": hex}` when a signature is seen for the first time,
///    and ever more rarely after that, in case it could not be confirmed;
///  - `{"failure": message, "broken": bool}` for an input that it could not
///  judge;
///  - `{"statistics": …, "ops": {signature: [op…]}}` a few times a second.
void runWorker(const WorkerSetup &setup, Child::Send send);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_WORKER_H
