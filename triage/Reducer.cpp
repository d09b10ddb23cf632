#include "triage/Reducer.h"

#include "generators/Writer.h"
#include "oracles/Passes.h"
#include "triage/Inputs.h"
#include "llvm/ADT/ScopeExit.h"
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

std::string shrink(const Examiner &examiner, const std::string &input,
                          const Fault &fault, double seconds) {
  Session &session = examiner.session;
  absl::Time deadline = absl::Now() + absl::Seconds(seconds);
  auto hasTime = [&] { return absl::Now() < deadline; };
  Plan plan = Plan::toShow(fault.oracle, fault.pass);
  std::string signature = fault.signature();

  // A hang or a full memory spoils the process, so each try gets its own.
  
  Examiner impatient{
      session,
      {std::min(examiner.limits.seconds, 0.5), examiner.limits.megabytes}};
  // Of an oracle's variants, one that shows it is enough.
  for (unsigned variant = 0; fault.isProvisional && !plan.variant && variant < plan.oracles[0]->variants; ++variant)
    if (Plan one{plan.oracles, variant, plan.passes}; judge(session, input, one).find(signature))
      plan = one;
  llvm::scope_exit restore([was = describeStacks(false)] { describeStacks(was); });
  auto stillFails = [&](const std::string &candidate) {
    if (fault.passesLimit())
      return impatient.confirm(candidate, plan, signature).has_value();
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
  // Only a wrong result needs a program; for the rest, arguments are shorter.
  if (source && fault.severity != Severity::WrongResult) {
    Case renamed = *source;
    renamed.module.walk([](Op &op) {
      if (op.property("sym_name") == "\"main\"")
        op.setProperty("sym_name", "\"m\"");
    });
    if (stillFails(writeGeneric(renamed)))
      source = std::move(renamed);
  }
  if (source && stillFails(writeGeneric(*source)))
    return reduceStructure(std::move(*source), stillFails, hasTime, fault.pass.empty() ? nullptr : session.dialect.passRules);
  return isBytecode(input) ? input : reduceTokens(input, stillFails, hasTime);
}

Reduction reduce(const Examiner &examiner, const std::string &input,
                 const Fault &fault, double seconds) {
  // Naming has reduced a pass's fault already.
  if (fault.isReduced)
    return {fault.input, fault};
  std::optional<json::Value> result = expectedToOptional(
      runIsolated(scaledFor(input.size(), examiner.limits), [&] {
        return toHex(shrink(examiner, fault.inputOr(input), fault, seconds));
      }));
  if (result) {
    std::string reduced = fromHex(*result->getAsString());
    if (auto shown = examiner.confirm(reduced, Plan::toShow(fault.oracle, fault.pass), fault.signature()))
      return {std::move(reduced), std::move(*shown)};
  }
  return {fault.inputOr(input), fault};
}

} // namespace accfuzz
