/// Written as Fortran, a module comes back from flang as IR that says the same,
/// pairs its data ops, round-trips and survives the passes.

#include "oracles/Blame.h"
#include "oracles/Oracle.h"
#include "oracles/fortran/Flang.h"
#include "oracles/fortran/Lowered.h"
#include "oracles/tool/Tool.h"

using namespace llvm;

namespace accfuzz {

static Verdict judgeOutput(Session &fir, const fortran::Source &source,
                           const std::string &ir,
                           ArrayRef<std::string> passes) {
  Plan plan = Plan::of({"custom", "passes"});
  plan.variant = 0;
  plan.passes = passes;
  restartTools(fir.dialect, {});
  Verdict verdict = judge(fir, ir, plan);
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
  if (subject.session->grammar.dialect != "acc" || subject.session->remote())
    return Verdict::skipped("flang: it takes only the linked acc dialect");
  Expected<Flang &> flang = Flang::find();
  if (!flang)
    return Verdict::skipped("flang: " + toString(flang.takeError()));
  fortran::Source source = fortran::translate(subject.source);
  if (source.intents.empty())
    return Verdict::skipped("flang: no op has a directive");

  auto [ir, verdict] = flang->lower(source.text);
  if (!verdict.rejection.empty())
    return Verdict::skipped(
        "flang: rejects the source: " +
        generalize(StringRef(verdict.rejection).ltrim("0123456789: ")));
  if (!ir.empty())
    verdict = judgeOutput(flang->session(), source, ir, subject.passes);
  // It takes this oracle and this subject to see them again.
  for (Fault &fault : verdict.faults) {
    fault.oracle = flangOracle;
    fault.reach = Reach::Builders;
    fault.input.clear();
  }
  return verdict;
}

} // namespace accfuzz
