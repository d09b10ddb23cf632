#include "triage/reduce/Reducer.h"

#include "generators/case/Writer.h"
#include "support/Isolated.h"
#include "triage/Inputs.h"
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
static void shrinkHere(const Examiner &examiner, const Fault &fault,
                       double seconds, bool keepsForm,
                       function_ref<void(const std::string &)> onStep) {
  Session &session = examiner.session;
  const std::string &input = fault.input;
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

  // A hang or a full memory corrupts a process, so each try gets its own.
  Examiner impatient{
      session,
      {std::min(examiner.limits.seconds, 0.5), examiner.limits.megabytes}};
  auto stillFails = [&](const std::string &candidate) {
    Verdict verdict = fault.passesLimit() ? impatient.judge(candidate, plan)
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

Fault reduce(const Examiner &examiner, Fault fault, double seconds,
             bool keepsForm) {
  double deadline = cpuSeconds() + seconds;
  // A fault may corrupt the child that triggers it a thousand times. Then
  // another goes on from the last step that a fresh process confirms.
  for (unsigned round = 0; !fault.isReduced && cpuSeconds() < deadline;
       ++round) {
    double left = deadline - cpuSeconds();
    Process child([&](Channel &channel) {
      enforceLimits(scaledFor(fault.input.size(), examiner.limits));
      shrinkHere(examiner, fault, left, keepsForm,
                 [&](const std::string &step) { channel.send(step); });
    });
    std::deque<std::string> steps;
    while (auto step = child.channel.receive<std::string>(
               patienceFor({examiner.limits.seconds + seconds}).count())) {
      steps.push_front(std::move(*step));
      steps.resize(std::min(steps.size(), keptSteps));
    }
    bool isDone = child.kill().description.empty();
    for (size_t back = 0; back < steps.size(); back = 2 * back + 1) {
      Verdict verdict = examiner.judgeLike(fault, steps[back]);
      if (const Fault *shown = verdict.find(fault.signature())) {
        fault = *shown;
        fault.input = std::move(steps[back]);
        break;
      }
      isDone = false;
    }
    fault.isReduced = (isDone || round == maxRounds) && cpuSeconds() < deadline;
  }
  return fault;
}

} // namespace accfuzz
