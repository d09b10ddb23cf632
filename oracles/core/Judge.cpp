/// Reads a module, and runs the verifier and then the oracles on it.

#include "oracles/core/Checks.h"
#include "support/Guard.h"
#include "support/Isolated.h"

using namespace llvm;

namespace accfuzz {

Verdict attempt(Action action, const std::string &argument,
                function_ref<Verdict()> check) {
  Verdict verdict;
  if (std::optional<Crash> crash = guarded([&] { verdict = check(); }))
    return verdictOf(*crash, action, argument);
  return verdict;
}

/// One variant of one oracle.
using Step = std::pair<const Oracle *, unsigned>;

static Verdict runStep(const Subject &subject, Step step) {
  auto [oracle, variant] = step;
  if (StringRef why = oracle->whyUnfit(subject.session->dialect);
      !why.empty()) {
    std::string reason = (oracle->name + ": " + why).str();
    return oracle->needs == Oracle::DeviceTypes ||
                   oracle->needs == Oracle::OtherCompilers
               ? Verdict::inapplicable(reason)
               : Verdict::skipped(reason);
  }
  // Oracles guard what they test. This catches their own mistakes.
  Verdict verdict;
  if (!hasPassedLimit())
    if (auto crash =
            guarded([&] { verdict = oracle->check(subject, variant); }))
      return Verdict::internalFailure(crash->message);
  for (Fault &fault : verdict.faults)
    if (fault.oracle.empty())
      fault.oracle = oracle->name;
  return verdict;
}

Verdict runOracles(const Subject &subject, const Plan &plan) {
  Session &session = *subject.session;
  if (auto refused = checkReading(session, Reach::MalformedIr, [&] {
        return session.verify(subject.module.get());
      }))
    return *refused;

  Verdict verdict{.isAccepted = true};
  for (auto [op, built] : subject.ops)
    if (op->name != "builtin.module")
      verdict.contents =
          std::max(verdict.contents,
                   op->spec ? Contents::DialectOps : Contents::OtherDialects);
  SmallVector<Step> steps;
  for (const Oracle *oracle : plan.oracles)
    for (unsigned variant = 0; variant < oracle->variants; ++variant)
      if (!plan.variant || variant == *plan.variant % oracle->variants)
        steps.emplace_back(oracle, variant);
  auto run = [&](size_t index) { return runStep(subject, steps[index]); };
  std::vector<Verdict> forked;
  if (plan.jobs > 1)
    for (Expected<Verdict> &result :
         mapIsolated(steps.size(), currentLimits(), run, plan.jobs))
      forked.push_back(
          result ? std::move(*result)
                 : Verdict::internalFailure(toString(result.takeError())));

  for (size_t next = 0; next < steps.size();) {
    const Oracle *oracle = steps[next].first;
    std::vector<Verdict> variants;
    for (; next < steps.size() && steps[next].first == oracle; ++next)
      variants.push_back(forked.empty() ? run(next) : std::move(forked[next]));
    Verdict own = Verdict::ofAny(std::move(variants));
    if (!own.whyUnchecked.empty())
      verdict.unchecked[oracle->name.str()] = own.whyUnchecked;
    verdict.add(std::move(own));
  }
  return verdict;
}

static Verdict readAndJudge(Session &session, const Plan &plan, Reach reach,
                            function_ref<Subject()> read) {
  session.beginCase();
  Subject subject;
  std::optional<Quarantine> quarantine;
  // MLIR's parser writes to what it has freed on some malformed text.
  if (reach == Reach::Text)
    quarantine.emplace();
  std::optional<Verdict> verdict = checkReading(session, reach, [&] {
    subject = read();
    return subject.module != nullptr;
  });
  quarantine.reset();
  subject.passes = plan.passes;
  subject.isThorough = plan.variant.value_or(0) % 16 == 0;
  if (!verdict)
    verdict = blameVerifier(subject, plan, runOracles(subject, plan));
  // A fault may have written to the module, and its verdict must not be lost.
  if (!verdict->faults.empty())
    guarded([&] { subject.module.reset(); });
  for (Compiler *compiler : concat<Compiler *const>(
           ArrayRef(session.dialect.compiler), session.dialect.otherCompilers))
    if (!compiler->whyBroken.empty())
      return Verdict::brokenTool(compiler->whyBroken);
  return std::move(*verdict);
}

Verdict judge(Session &session, Case source, const Plan &plan) {
  return readAndJudge(session, plan, Reach::MalformedIr,
                      [&] { return session.build(std::move(source)); });
}

Verdict judge(Session &session, const std::string &input, const Plan &plan) {
  return readAndJudge(session, plan, Reach::Text, [&] {
    OwnedOp module = session.parse(input);
    return module ? session.lift(std::move(module)) : Subject();
  });
}

} // namespace accfuzz
