/// What `writeBundle` hands to the runner.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_RUNNER_CHECKS_H
#define ACCFUZZ_RUNTIME_OFFLOAD_RUNNER_CHECKS_H

#include "runtime/offload/core/Wire.h"

namespace accfuzz::offload {

/// What one program must give.
struct Check {
  std::string label;
  std::string text;
  std::string output;
  std::vector<TraceEvent> trace;
  Compared compared = Compared::OutputAndTrace;
  /// The expectation is wrong on purpose.
  bool planted = false;
};

/// The two lists run parallel.
struct Checks {
  std::vector<Check> checks;
  std::vector<Program> programs;
};

ACCFUZZ_WIRE_FIELDS(Check, it.label, it.text, it.output, it.trace, it.compared,
                    it.planted);
ACCFUZZ_WIRE_FIELDS(Checks, it.checks, it.programs);

/// How the runner's results, which are JSON, start.
constexpr std::string_view resultsPrefix = R"({"format": "accfuzz-gpu-check")";

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_RUNNER_CHECKS_H
