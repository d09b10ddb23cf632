/// What `writeBundle` hands to the runner.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_RUNNER_CHECKS_H
#define ACCFUZZ_RUNTIME_OFFLOAD_RUNNER_CHECKS_H

#include "runtime/offload/core/WireFields.h"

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

/// How the runner's results, which are JSON, start.
constexpr std::string_view resultsPrefix = R"({"format": "accfuzz-gpu-check")";

} // namespace accfuzz::offload

namespace accfuzz {
ACCFUZZ_WIRE_FIELDS(offload::Check, it.label, it.text, it.output, it.trace,
                    it.compared, it.planted);
ACCFUZZ_WIRE_FIELDS(offload::Checks, it.checks, it.programs);
} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OFFLOAD_RUNNER_CHECKS_H
