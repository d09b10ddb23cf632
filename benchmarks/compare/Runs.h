/// One run of either fuzzer, in a folder of its own.

#ifndef ACCFUZZ_BENCHMARKS_COMPARE_RUNS_H
#define ACCFUZZ_BENCHMARKS_COMPARE_RUNS_H

#include "triage/store/Statistics.h"

namespace accfuzz::bench {

struct Setup {
  /// The folder of the programs to run.
  std::string programs;
  unsigned seconds, jobs, seed;
  /// A budget in cases; zero for none.
  unsigned runs = 0;
};

/// These leave a finished run as it is, and start an unfinished one again.
void runBaseline(const std::string &folder, const Setup &setup);
void runAccfuzz(const std::string &folder, const Setup &setup);

struct Run {
  struct Sighting {
    std::string signature;
    double seconds;
  };
  /// The first of each signature, earliest first.
  std::vector<Sighting> sightings;
  /// What a user is handed: findings, or crash files.
  size_t reports = 0;
  /// Crash files in which triage finds no fault.
  size_t notReproduced = 0;
  /// The baseline has the one target `roundtrip`.
  Statistics statistics;
  double opsPerValidCase = 0;
  /// Of all its processes.
  double cpuSeconds = 0;

  /// Zero if the run has no such count.
  double count(const std::string &target, const std::string &column) const {
    return Statistics::Table(statistics.targets)[target][column];
  }
};

Run readBaseline(const std::string &folder);
Run readCampaign(const std::string &folder);

} // namespace accfuzz::bench

#endif // ACCFUZZ_BENCHMARKS_COMPARE_RUNS_H
