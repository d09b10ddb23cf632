#include "fuzzers/KnownFaults.h"

#include "triage/Catalogue.h"
#include "triage/Naming.h"

using namespace llvm;

namespace accfuzz {

StringSet<> replayKnownFaults(Session &session) {
  Catalogue catalogue;
  if (!std::getenv("ACCFUZZ_FROM_SCRATCH"))
    catalogue.addBuiltIn(session.grammar.dialect);
  if (const char *folder = std::getenv("ACCFUZZ_KNOWN"))
    ExitOnError("ACCFUZZ_KNOWN: ", 2)(catalogue.addFolder(
        folder, session.grammar.dialect,
        [](const Twine &warning) { errs() << warning << "\n"; }));
  for (const Finding &fixed : catalogue.expire({session}))
    errs() << "No longer fails: " << fixed.signature << "\n";
  StringSet<> known;
  for (const Finding &entry : catalogue.entries)
    known.insert(entry.signature);
  return known;
}

std::optional<NewFault> confirmFault(const Session &session, const Fault &fault,
                                     const std::string &judged) {
  std::string text = fault.inputOr(judged);
  Session fresh(session.dialect);
  Verdict again = judge(fresh, text, Plan::toShow(fault.oracle, fault.pass));
  if (!fault.isProvisional)
    nameFaults({fresh}, text, again);
  const Fault *confirmed = again.find(fault.signature());
  if (!confirmed)
    return std::nullopt;
  return NewFault{fault.signature(),
                  nameOf(fault.severity).str() + ": " + fault.signature() +
                      "\n" + confirmed->detail +
                      (fault.pass.empty() ? "" : "\npass: " + fault.pass) +
                      "\n\n",
                  text};
}

std::optional<NewFault> findNewFault(TargetRunner &runner,
                                     ArrayRef<uint8_t> bytes) {
  // Most faults are known, and their reports would be taken for the crash.
  describeStacks(false);
  showSanitizerReports(false);
  Verdict verdict = runner.run(bytes);
  showSanitizerReports(true);
  describeStacks(true);
  for (const Fault &fault : verdict.faults)
    if (!runner.known.contains(fault.signature()))
      if (auto found =
              confirmFault(runner.session, fault, runner.textOf(bytes)))
        return found;
  runner.stepAround(verdict);
  return std::nullopt;
}

} // namespace accfuzz
