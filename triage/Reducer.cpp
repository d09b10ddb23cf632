#include "triage/Reducer.h"

#include "generators/Writer.h"
#include "triage/Inputs.h"
#include "llvm/ADT/StringExtras.h"
#include <absl/time/clock.h>

using namespace llvm;

namespace accfuzz {

void removeRuns(function_ref<size_t()> size,
                function_ref<bool(size_t, size_t)> remove,
                function_ref<bool()> hasTime) {
  // From the end, so that uses go before their definitions.
  for (size_t length = bit_floor(size()); length > 0; length /= 2)
    for (size_t end = size(); end > 0 && hasTime();) {
      size_t start = end - std::min(end, length);
      remove(start, end - start);
      end = std::min(start, size());
    }
}

static std::string shrink(const Examiner &examiner, const std::string &input,
                          const Fault &fault, double seconds) {
  Session &session = examiner.session;
  absl::Time deadline = absl::Now() + absl::Seconds(seconds);
  auto hasTime = [&] { return absl::Now() < deadline; };
  Plan plan = Plan::of(StringRef(fault.oracle));
  std::string signature = fault.signature();

  // A hang or a full memory spoils the process, so each try gets its own.
  bool passesLimit =
      fault.severity == Severity::Crash && fault.symptom != "crashes";
  Examiner impatient{
      session,
      {std::min(examiner.limits.seconds, 0.5), examiner.limits.megabytes}};
  describeStacks(false);
  auto stillFails = [&](const std::string &candidate) {
    if (passesLimit)
      return impatient.confirm(candidate, fault.oracle, signature).has_value();
    Verdict verdict = judge(session, candidate, plan);
    const Fault *found = verdict.find(signature);
    return found && found->reach == fault.reach;
  };

  std::optional<Case> source;
  if (fault.reach != Reach::Text)
    guarded([&] {
      if (OwnedOp module = session.parse(input))
        source = session.lift(std::move(module), /*withLocations=*/true).source;
    });
  if (source && stillFails(writeGeneric(*source)))
    return reduceStructure(std::move(*source), stillFails, hasTime);
  return isBytecode(input) ? input : reduceTokens(input, stillFails, hasTime);
}

Reduction reduce(const Examiner &examiner, const std::string &input,
                 const Fault &fault, double seconds) {
  std::optional<json::Value> result = expectedToOptional(
      runIsolated(scaledFor(input.size(), examiner.limits), [&] {
        return toHex(shrink(examiner, input, fault, seconds));
      }));
  if (result) {
    std::string reduced = fromHex(*result->getAsString());
    if (auto shown = examiner.confirm(reduced, fault.oracle, fault.signature()))
      return {std::move(reduced), std::move(*shown)};
  }
  return {input, fault};
}

} // namespace accfuzz
