/// On a device, a program gives the reference's results and launches: as it is,
/// after print and reparse, and after passes.

#include "oracles/core/Checks.h"
#include "oracles/core/Offloading.h"
#include "runtime/Interpreter.h"

using namespace llvm;

namespace accfuzz {

Verdict checkOffload(const Subject &subject, unsigned variant) {
  Session &session = *subject.session;
  Preparation preparation{static_cast<Preparation::Kind>(variant),
                          subject.passes};
  bool ranPasses = preparation.kind == Preparation::AfterPasses;
  if (ranPasses && subject.passes.empty())
    return Verdict::inapplicable("offload: there is no pass to run");
  OwnedOp module = preparation.apply(session, subject.module.get());
  if (!module)
    return Verdict::skipped("offload: there is no valid IR to run");
  Execution meant = interpret(subject.module.get()),
            expected = interpret(module.get());
  for (const Execution *execution : {&meant, &expected})
    if (whyIncomparable(*execution))
      return Verdict::skipped("offload: the reference has no one answer");

  const LocalDevice &device = localDevice();
  OffloadResult result =
      runOffloaded(module.get(), {.backend = device.backend})[0];
  if (!result.ran())
    return Verdict::skipped("offload: " + result.reason);
  std::string where = "On " + result.device + ", " + preparation.label() + ": ";
  if (std::optional<std::string> change = compareOffloaded(expected, result)) {
    Fault fault = deviceFault(result.status, where + *change);
    fault.input = session.print(module.get(), Form::Generic);
    return Verdict::of(std::move(fault));
  }

  // The device ran what it was given. If that is not what was meant, the cause
  // is a parser or a pass, and its own oracle has the signature.
  std::optional<std::string> change = compareOffloaded(
      meant, result, ranPasses ? Compared::Output : Compared::OutputAndTrace);
  if (!change)
    return {};
  Verdict verdict =
      ranPasses ? checkPasses(subject, 0) : checkExecution(subject, 0);
  for (Fault &fault : verdict.faults) {
    fault.oracle = !fault.oracle.empty() ? fault.oracle
                   : ranPasses           ? "passes"
                                         : "execution";
    fault.detail += "\n" + where + *change;
  }
  return verdict;
}

} // namespace accfuzz
