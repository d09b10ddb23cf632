/// MLIR rejects a module with a diagnostic, or accepts it and can then handle
/// it.

#include "generators/case/Clauses.h"
#include "oracles/core/Checks.h"

using namespace llvm;

namespace accfuzz {

std::optional<Verdict> checkReading(Session &session, Reach reach,
                                    function_ref<bool()> step) {
  bool passed = false;
  std::optional<Crash> crash = guarded([&] { passed = step(); });
  if (passed && !crash)
    return std::nullopt;
  if (!crash) {
    std::string why = session.diagnostic.describe();
    return Verdict{.rejection =
                       why.empty() ? "rejected with no diagnostic" : why,
                   .rejectionKind = session.diagnostic.kind};
  }
  Verdict verdict = verdictOf(*crash, Action::Read);
  for (Fault &fault : verdict.faults) {
    fault.oracle = "verifier";
    fault.reach = reach;
  }
  return verdict;
}

/// The verdict on a copy that has no defect but `spared`.
static Verdict judgeRepaired(const Subject &subject, StringRef spared,
                             const Plan &plan) {
  Case repaired = subject.source;
  repairDefects(repaired, spared);
  Subject rebuilt = subject.session->build(std::move(repaired));
  return rebuilt.module ? runOracles(rebuilt, plan) : Verdict();
}

/// Whatever goes wrong only because of a defect has one cause: the verifier
/// accepted it.
static Verdict blameDefects(const Subject &subject, const Plan &plan,
                            const StringMap<StringRef> &opsByDefect,
                            const Verdict &raw) {
  Verdict verdict = raw;
  verdict.faults.clear();
  Verdict wellFormed = judgeRepaired(subject, {}, plan);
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
        opsByDefect.size() == 1 ? raw : judgeRepaired(subject, defect, plan);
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

Verdict blameVerifier(const Subject &subject, const Plan &plan,
                      Verdict verdict) {
  if (verdict.faults.empty() || hasPassedLimit())
    return verdict;
  const Fault &first = verdict.faults[0];
  bool lacksLines =
      !subject.session->compiler.isInProcess && !first.locates(first.culprit);
  StringMap<StringRef> opsByDefect;
  for (auto [op, built] : subject.ops)
    for (StringRef defect : defectsOf(subject.source, *op))
      // With a wrong arity each getter reads out of bounds, so where a
      // verifier then crashes is chance. Any other crash of one is its own,
      // but a stack with no lines hides the helper that many verifiers share.
      if (verdict.wasAccepted() || defect == wrongArity || lacksLines)
        opsByDefect.try_emplace(defect, op->name);
  return opsByDefect.empty()
             ? verdict
             : blameDefects(subject, plan, opsByDefect, verdict);
}

} // namespace accfuzz
