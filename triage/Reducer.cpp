#include "triage/Reducer.h"

#include "generators/Writer.h"
#include "oracles/Passes.h"
#include "oracles/tool/Tool.h"
#include "triage/Inputs.h"
#include "llvm/ADT/StringExtras.h"
#include <deque>

using namespace llvm;

namespace accfuzz {

constexpr unsigned maxRounds = 12;
constexpr size_t keptSteps = 32;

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

/// The work of one child process. `onStep` gets each smaller input that fails.
static void shrinkHere(const Examiner &examiner, const std::string &input,
                       const Fault &fault, double seconds, bool keepsForm,
                       function_ref<void(const std::string &)> onStep) {
  Session &session = examiner.session;
  auto hasTime = [&] { return cpuSeconds() < seconds; };
  Plan plan = Plan::toShow(fault.oracle, fault.pass);
  std::string signature = fault.signature();
  describeStacks(false);
  // Of an oracle's variants, one that shows it is enough.
  for (unsigned variant = 0; !fault.passesLimit() && !plan.variant &&
                             variant < plan.oracles[0]->variants;
       ++variant)
    if (Plan one{plan.oracles, variant, plan.passes};
        judge(session, input, one).find(signature))
      plan = one;

  // A hang or a full memory spoils the process, so each try gets its own.
  Examiner impatient{
      session,
      {std::min(examiner.limits.seconds, 0.5), examiner.limits.megabytes}};
  if (session.dialect.tool && fault.passesLimit())
    restartTools(session.dialect, impatient.limits);
  auto stillFails = [&](const std::string &candidate) {
    Verdict verdict = fault.passesLimit()
                          ? impatient.judgeUnnamed(candidate, plan)
                          : judge(session, candidate, plan);
    const Fault *found = verdict.find(signature);
    if (!found || found->reach != fault.reach)
      return false;
    onStep(candidate);
    return true;
  };

  std::optional<Case> source;
  if (fault.reach != Reach::Text && !keepsForm)
    guarded([&] {
      if (OwnedOp module = session.parse(input))
        source = session.lift(std::move(module), /*withLocations=*/true).source;
    });
  if (!source || !stillFails(writeGeneric(*source))) {
    if (!isBytecode(input))
      reduceTokens(input, stillFails, hasTime);
    return;
  }
  // Only a wrong result needs a program; for the rest, arguments are shorter.
  if (fault.severity != Severity::WrongResult) {
    Case renamed = *source;
    renamed.module.walk([](Op &op) {
      if (op.property("sym_name") == "\"main\"")
        op.setProperty("sym_name", "\"m\"");
    });
    if (stillFails(writeGeneric(renamed)))
      source = std::move(renamed);
  }
  reduceStructure(std::move(*source), stillFails, hasTime,
                  fault.pass.empty() ? nullptr : session.dialect.passRules,
                  fault.severity == Severity::WrongResult &&
                      !fault.pass.empty());
}

Reduction reduce(const Examiner &examiner, const std::string &input,
                 const Fault &fault, double seconds, bool keepsForm) {
  Reduction best{fault.inputOr(input), fault};
  double deadline = cpuSeconds() + seconds;
  Plan plan = Plan::toShow(fault.oracle, fault.pass);
  // A fault may corrupt the child that provokes it a thousand times. Then
  // another goes on from the last step that a fresh process confirms.
  for (unsigned round = 0;
       !fault.isReduced && round < maxRounds && cpuSeconds() < deadline;
       ++round) {
    double left = deadline - cpuSeconds();
    auto child = expectedToOptional(Child::start([&](Child::Send send) {
      enforceLimits(scaledFor(best.input.size(), examiner.limits));
      shrinkHere(examiner, best.input, fault, left, keepsForm,
                 [&](const std::string &step) { send(toHex(step)); });
    }));
    std::deque<std::string> steps;
    while (child && !(*child)->hasEnded())
      for (const json::Value &step :
           (*child)->receiveOrKill({examiner.limits.seconds + seconds / 20})) {
        steps.push_front(fromHex(*step.getAsString()));
        steps.resize(std::min(steps.size(), keptSteps));
      }
    bool isDone = child && (*child)->wait().empty();
    for (size_t back = 0; back < steps.size(); back = 2 * back + 1) {
      Verdict verdict = examiner.judgeUnnamed(steps[back], plan);
      if (const Fault *shown = verdict.find(fault.signature())) {
        best = {std::move(steps[back]), *shown};
        break;
      }
      isDone = false;
    }
    if (isDone)
      break;
  }
  best.isComplete = fault.isReduced || cpuSeconds() < deadline;
  return best;
}

} // namespace accfuzz
