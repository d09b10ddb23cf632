/// Written as Fortran, a module comes back from flang as IR that says the same,
/// pairs its data ops, round-trips and survives the passes.

#include "compilers/flang/Flang.h"
#include "oracles/acc/fortran/Lowered.h"
#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"

using namespace llvm;

namespace accfuzz {

Verdict verdictOf(const Lowering &lowering) {
  StringRef text = lowering.text, message = text.substr(text.find('\''));
  Verdict verdict;
  if (lowering.outcome == Lowering::Rejected)
    verdict.rejection = text;
  else if (lowering.outcome == Lowering::NotImplemented)
    verdict = Verdict::skipped("flang: not yet implemented: " + text.str());
  else if (lowering.outcome == Lowering::NotRun)
    verdict = Verdict::brokenTool(text.str());
  else if (lowering.outcome == Lowering::InvalidIr)
    verdict.add({.severity = Severity::Invalid,
                 .culprit = "flang",
                 .symptom = "makes invalid IR: " + generalize(message),
                 .op = message.drop_front().split('\'').first.str(),
                 .detail = text.str()});
  else if (const std::optional<Crash> &crash = lowering.crash)
    // Where a hang was stopped is chance.
    verdict = verdictOf(
        *crash, Action::Read, {},
        is_contained({Crash::Hang, Crash::OutOfMemory}, crash->kind) ? "flang"
                                                                     : "");
  for (Fault &fault : verdict.faults)
    fault.oracle = "flang";
  return verdict;
}

static Verdict judgeOutput(Session &fir, const fortran::Source &source,
                           const std::string &ir,
                           ArrayRef<std::string> passes) {
  Plan plan = Plan::of({"custom", "passes"});
  plan.variant = 0;
  plan.passes = passes;
  Verdict verdict;
  fir.compiler.forEachCase(fir, 1, {},
                           [&](size_t) { verdict = judge(fir, ir, plan); });
  if (!verdict.rejection.empty())
    return Verdict::of(
        {.severity = Severity::Unparsable,
         .culprit = "flang",
         .symptom = "writes generic form that fir-opt rejects: " +
                    generalize(fir.diagnostic.message),
         .detail = verdict.rejection,
         .action = Action::GenericRoundTrip});
  // Clauses that do not print well are common, and hide nothing here.
  verdict.blockingShapes.clear();

  OwnedOp module = fir.parseHere(ir);
  if (!module)
    return Verdict::internalFailure("cannot read flang's output: " +
                                    fir.diagnostic.message);
  verdict.add(fortran::checkIntents(
      source, fir.lift(std::move(module), /*withLocations=*/true).source));
  return verdict;
}

Verdict checkFlang(const Subject &subject, unsigned) {
  Expected<Session &> flang = flangSession(subject.session->dialect);
  if (!flang)
    return Verdict::skipped("flang: " + toString(flang.takeError()));
  fortran::Source source = fortran::translate(subject.source);
  if (source.intents.empty())
    return Verdict::skipped("flang: no op has a directive");

  Lowering lowering = flang->compiler.lowerFortran(source.text, {}, {});
  Verdict verdict = verdictOf(lowering);
  if (!verdict.rejection.empty())
    return Verdict::skipped(
        "flang: rejects the source: " +
        generalize(StringRef(verdict.rejection).ltrim("0123456789: ")));
  if (lowering.outcome == Lowering::Lowered)
    verdict = judgeOutput(*flang, source, lowering.text, subject.passes);
  // It takes this oracle and this subject to see them again.
  for (Fault &fault : verdict.faults) {
    fault.oracle = "flang";
    fault.reach = Reach::Builders;
    fault.input.clear();
  }
  return verdict;
}

} // namespace accfuzz
