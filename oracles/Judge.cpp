/// Runs the verifier and then the oracles, and decides whose fault it is when
/// the verifier has let malformed IR through.

#include "generators/Clauses.h"
#include "oracles/Oracle.h"
#include "oracles/tool/Tool.h"
#include "support/Guard.h"
#include "support/Quarantine.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

Verdict attempt(Action action, const std::string &argument,
                function_ref<Verdict()> check) {
  Verdict verdict;
  if (std::optional<Crash> crash = guarded([&] { verdict = check(); }))
    return verdictOf(*crash, action, argument);
  return verdict;
}

/// A step before the oracles. If it fails or crashes, the verdict is final.
static std::optional<Verdict> admit(Session &session, Reach reach,
                                    function_ref<bool()> step) {
  bool passed = false;
  std::optional<Crash> crash = guarded([&] { passed = step(); });
  if (passed && !crash)
    return std::nullopt;
  if (!crash) {
    std::string why = session.diagnostic.describe();
    return Verdict{.rejection =
                       why.empty() ? "rejected with no diagnostic" : why};
  }
  Verdict verdict = verdictOf(*crash, Action::Read);
  for (Fault &fault : verdict.faults) {
    fault.oracle = "verifier";
    fault.reach = reach;
  }
  return verdict;
}

static Verdict runOracles(const Subject &subject, const Plan &plan) {
  Session &session = *subject.session;
  if (auto refused = admit(session, Reach::MalformedIr, [&] {
        return session.verify(subject.module.get());
      }))
    return *refused;

  Verdict verdict;
  for (auto [op, built] : subject.ops)
    if (op->name != "builtin.module")
      verdict.contents =
          std::max(verdict.contents,
                   op->spec ? Contents::DialectOps : Contents::OtherDialects);
  for (const Oracle *oracle : plan.oracles) {
    std::vector<Verdict> attempts;
    for (unsigned variant = 0; variant < oracle->variants && !hasPassedLimit();
         ++variant) {
      if (plan.variant && variant != *plan.variant % oracle->variants)
        continue;
      // Oracles guard what they test. This catches their own mistakes.
      Verdict &own = attempts.emplace_back();
      if (auto crash = guarded([&] { own = oracle->check(subject, variant); }))
        own = Verdict::internalFailure(crash->message);
    }
    Verdict all = Verdict::ofAny(std::move(attempts));
    for (Fault &fault : all.faults)
      if (fault.oracle.empty())
        fault.oracle = oracle->name;
    if (!all.whyUnchecked.empty())
      verdict.unchecked[oracle->name.str()] = all.whyUnchecked;
    verdict.add(std::move(all));
  }
  return verdict;
}

/// The verdict on a copy that has no defect but `spared`.
static Verdict judgeMended(const Subject &subject, StringRef spared,
                           const Plan &plan) {
  Case mended = subject.source;
  repairDefects(mended, spared);
  Subject rebuilt = subject.session->build(std::move(mended));
  return rebuilt.module ? runOracles(rebuilt, plan) : Verdict();
}

/// Whatever goes wrong only because of a defect has one cause: the verifier
/// accepted it.
static Verdict blameDefects(const Subject &subject, const Plan &plan,
                            const StringMap<StringRef> &opsByDefect,
                            const Verdict &raw) {
  Verdict verdict = raw;
  verdict.faults.clear();
  Verdict wellFormed = judgeMended(subject, {}, plan);
  verdict.blockingShapes = wellFormed.blockingShapes;
  auto isOwn = [&](const Fault &fault) {
    return fault.action == Action::SwapDevices ||
           wellFormed.find(fault.signature());
  };
  for (const Fault &fault : raw.faults)
    if (isOwn(fault))
      verdict.add(fault);

  for (const auto &[defect, op] : opsByDefect) {
    Verdict alone =
        opsByDefect.size() == 1 ? raw : judgeMended(subject, defect, plan);
    const Fault *worst = nullptr;
    for (const Fault &fault : alone.faults)
      if (!isOwn(fault) && fault.severity != Severity::Cosmetic &&
          (!worst || fault.severity < worst->severity))
        worst = &fault;
    if (!worst)
      continue;
    Fault gap = *worst;
    gap.culprit = "verifier";
    gap.op = op;
    if (alone.wasAccepted() || defect == wrongArity) {
      gap.severity = Severity::Invalid;
      gap.symptom = "accepts " + defect.str();
      gap.detail = "The verifier accepts it, and then " + worst->culprit + " " +
                   worst->symptom + ".\n" + worst->detail;
    } else {
      gap.symptom = "crashes on " + defect.str();
    }
    gap.reach = Reach::MalformedIr;
    gap.shouldBeRejected = true;
    verdict.add(std::move(gap));
  }
  return verdict;
}

Verdict judge(Subject subject, const Plan &plan) {
  subject.passes = plan.passes;
  Verdict verdict = runOracles(subject, plan);
  if (verdict.faults.empty() || hasPassedLimit() || isWaitingForTool())
    return verdict;
  bool isVague = subject.session->remote() &&
                 !verdict.faults[0].locates(verdict.faults[0].culprit);
  StringMap<StringRef> opsByDefect;
  for (auto [op, built] : subject.ops)
    for (StringRef defect : defectsOf(subject.source, *op))
      // With a wrong arity each getter reads out of bounds, so where a
      // verifier then crashes is chance. Any other crash of one is its own,
      // but a stack with no lines hides the helper that many verifiers share.
      if (verdict.wasAccepted() || defect == wrongArity || isVague)
        opsByDefect.try_emplace(defect, op->name);
  if (opsByDefect.empty())
    return verdict;
  return blameDefects(subject, plan, opsByDefect, verdict);
}

/// Nothing that rests on the replies of a broken tool can be believed.
static Verdict unlessBroken(Verdict verdict) {
  return whyToolBroke().empty() ? std::move(verdict)
                                : Verdict::brokenTool(whyToolBroke());
}

Verdict judge(Session &session, Case source, const Plan &plan) {
  session.beginCase();
  Subject subject;
  if (auto refused = admit(session, Reach::MalformedIr, [&] {
        subject = session.build(std::move(source));
        return subject.module != nullptr;
      }))
    return unlessBroken(*refused);
  return unlessBroken(judge(std::move(subject), plan));
}

Verdict judge(Session &session, const std::string &input, const Plan &plan) {
  session.beginCase();
  Subject subject;
  {
    // MLIR's parser writes to what it has freed on some malformed text.
    Quarantine quarantine;
    if (auto refused = admit(session, Reach::Text, [&] {
          if (OwnedOp module = session.parse(input))
            subject = session.lift(std::move(module));
          return subject.module != nullptr;
        }))
      return unlessBroken(*refused);
  }
  return unlessBroken(judge(std::move(subject), plan));
}

} // namespace accfuzz
