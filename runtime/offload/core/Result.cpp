#include "runtime/offload/Result.h"

#include <array>
#include <set>

namespace accfuzz {

const char *toString(OffloadResult::Status status) {
  static constexpr std::array names = {"finished", "unsupported", "faulted",
                                       "hung", "no device"};
  return names[static_cast<size_t>(status)];
}

std::optional<std::string> whyIncomparable(const Execution &expected) {
  if (!expected.finished())
    return std::string("the reference gives ") + toString(expected.status) +
           ": " + expected.reason;
  if (expected.dependsOnLaunch)
    return "the result depends on how many gangs there are";
  return std::nullopt;
}

/// Threads reach loops and calls in any order, so those of a launch are a set.
static Execution normalized(const std::vector<TraceEvent> &trace,
                            bool keepsLoops) {
  using Kind = TraceEvent::Kind;
  Execution result;
  std::set<std::pair<Kind, std::string>> inKernel;
  auto endKernel = [&] {
    for (const auto &[kind, detail] : inKernel)
      result.trace.push_back({kind, detail});
    inKernel.clear();
  };
  for (const TraceEvent &event : trace) {
    if (event.kind != Kind::Loop && event.kind != Kind::Call) {
      endKernel();
      result.trace.push_back(event);
    } else if (keepsLoops) {
      inKernel.emplace(event.kind, event.detail);
    }
  }
  endKernel();
  return result;
}

std::optional<std::string> compareOffloaded(const Execution &expected,
                                            const OffloadResult &actual,
                                            Compared compared) {
  if (actual.status != OffloadResult::Status::Finished)
    return toString(actual.status) + (": " + actual.reason);
  auto difference =
      compareResults({.output = expected.output}, {.output = actual.output});
  if (difference || compared == Compared::Output)
    return difference;
  return compareTraces(normalized(expected.trace, actual.tracesLoops),
                       normalized(actual.trace, actual.tracesLoops));
}

} // namespace accfuzz
