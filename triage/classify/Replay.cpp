#include "triage/classify/Replay.h"

#include "generators/case/Clauses.h"
#include "generators/case/Writer.h"
#include "support/Isolated.h"
#include "triage/classify/Naming.h"

using namespace llvm;

namespace accfuzz {

StringRef nameOf(Replayed::State state) {
  return std::array{"fails", "changed", "unknown", "fixed"}[state];
}

/// Without assertions or line tables, a stack gives no name to compare.
static bool isSameButForName(const Compiler &compiler, const Finding &finding,
                             const Fault &fault) {
  if (fault.oracle != finding.oracle)
    return false;
  if (fault.action == Action::SwapDevices)
    return !compiler.hasAssertions || !compiler.isInProcess;
  if (finding.severity != Severity::Crash)
    return false;
  return !compiler.hasAssertions ? fault.severity != Severity::Cosmetic
                                 : fault.crash && !fault.locates(fault.culprit);
}

static Replayed judgeFaults(const Examiner &examiner, const Finding &finding,
                            ArrayRef<Fault> faults) {
  const PassRules *rules = examiner.session.dialect.passRules;
  // A reproducer is reduced already, so its signature can be read off it.
  for (const Fault &fault : faults)
    for (const std::string &signature : possibleSignatures(fault, rules))
      if (signature == finding.signature || signature == finding.sameAs)
        return {Replayed::Fails, "it shows the same fault"};
  for (const Fault &fault : faults)
    if (isSameButForName(examiner.session.compiler, finding, fault))
      return {Replayed::Fails, "the same step fails, which this build, with no "
                               "assertions or line tables, names `" +
                                   possibleSignatures(fault, rules)[0] + "`"};
  const Fault &worst = *std::ranges::min_element(faults, {}, &Fault::severity);
  return {Replayed::Changed,
          "it now shows `" + possibleSignatures(worst, rules)[0] + "`"};
}

/// The module with none of the defects that the rules know, and then with each
/// alone. Empty if it has none.
static std::vector<std::string> repairsOf(const Examiner &examiner,
                                          const std::string &input) {
  auto repair = [&] {
    std::vector<std::string> texts;
    OwnedOp module = examiner.session.parseHere(input);
    if (!module)
      return texts;
    Case source = examiner.session.lift(std::move(module)).source;
    std::set<StringRef> kept;
    for (const Op *op : source.ops())
      for (StringRef defect : defectsOf(source, *op))
        kept.insert({StringRef(), defect});
    for (StringRef defect : kept) {
      Case copy = source;
      repairDefects(copy, defect);
      texts.push_back(writeGeneric(copy));
    }
    return texts;
  };
  return runIsolated(examiner.limits, repair)
      .value_or(std::vector<std::string>());
}

/// A refusal is a fix only if it is aimed at what is wrong with the input.
static Replayed judgeRefusal(const Examiner &examiner, const Finding &finding,
                             const std::string &input,
                             const std::string &refusal) {
  if (finding.reach == Reach::Text)
    return {Replayed::Fixed, "it is refused cleanly: " + refusal};
  Session &session = examiner.session;
  if (runIsolated(examiner.limits, [&] {
        return session.compiler.canParse(session, input);
      }) != true)
    return {Replayed::Unknown, "the reproducer does not parse: " + refusal};
  if (finding.reach != Reach::MalformedIr)
    return {Replayed::Unknown,
            "the reproducer, which was well formed, is now refused: " +
                refusal};
  // What a newer version demands can be a second defect, which hides the first.
  std::vector<Verdict> verdicts;
  for (const std::string &text : repairsOf(examiner, input))
    verdicts.push_back(
        examiner.judge(text, Plan::toShow(finding.oracle, finding.pass)));
  for (const Verdict &verdict : verdicts)
    if (!verdict.faults.empty())
      if (Replayed result = judgeFaults(examiner, finding, verdict.faults);
          result.state == Replayed::Fails)
        return result;
  if (!verdicts.empty() && !verdicts[0].rejection.empty())
    return {Replayed::Unknown,
            "it is refused even without its defect: " + verdicts[0].rejection};
  return {Replayed::Fixed, "the verifier refuses it: " + refusal};
}

static Replayed judgeOne(const Examiner &examiner, const Finding &finding,
                         const Ported &input, const Verdict &verdict) {
  if (!verdict.faults.empty())
    return judgeFaults(examiner, finding, verdict.faults);
  if (verdict.failure)
    return {Replayed::Unknown, verdict.failure.message};
  if (!input.loss.empty())
    return {Replayed::Unknown, "in this version, " + input.loss};
  if (verdict.rejectionKind == Diagnostic::Unsupported)
    return {Replayed::Unknown, verdict.rejection};
  if (finding.needsAssertions() && !examiner.session.compiler.hasAssertions)
    return {Replayed::Unknown, "only a build with assertions shows it"};
  if (!verdict.rejection.empty())
    return judgeRefusal(examiner, finding, input.text, verdict.rejection);
  if (verdict.hasDeclined)
    return {Replayed::Fixed, "the pass declines it, with an error"};
  // Only a wrong result needs the results compared.
  if (!verdict.unchecked.empty() &&
      (!verdict.hasRunPass || finding.severity == Severity::WrongResult))
    return {Replayed::Unknown, verdict.unchecked.begin()->second};
  return {Replayed::Fixed, "it passes the " + finding.oracle + " oracle"};
}

std::vector<Replayed> replay(const Examiner &examiner,
                             ArrayRef<Finding> findings) {
  Session &session = examiner.session;
  std::vector<Replayed> results(findings.size());
  std::vector<Ported> inputs(findings.size());
  SmallVector<Examiner::Item> items;
  SmallVector<size_t> tried;
  for (auto [index, finding] : enumerate(findings)) {
    if (std::string error =
            finding.pass.empty() ? "" : session.findPassError(finding.pass);
        !error.empty()) {
      results[index] = {Replayed::Unknown, error};
      continue;
    }
    inputs[index] = finding.reproducerFor(session.grammar);
    items.push_back(
        {&inputs[index].text, Plan::toShow(finding.oracle, finding.pass)});
    tried.push_back(index);
  }
  // Each crash takes processes of its own, so small batches lose nothing.
  for (auto [index, verdict] : zip(tried, examiner.judgeEach(items, 1)))
    results[index] =
        judgeOne(examiner, findings[index], inputs[index], verdict);
  return results;
}

} // namespace accfuzz
