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

std::optional<std::string>
findNewFault(TargetRunner &runner, ArrayRef<uint8_t> bytes, bool showsModule) {
  describeStacks(false);
  Verdict verdict = runner.run(bytes);
  describeStacks(true);
  for (const Fault &fault : verdict.faults) {
    if (runner.known.contains(fault.signature()))
      continue;
    // In a new context, which no earlier crash can have left half changed.
    std::string text = fault.inputOr(runner.textOf(bytes));
    Session fresh(runner.session.dialect);
    Verdict again = judge(fresh, text, Plan::toShow(fault.oracle, fault.pass));
    nameFaults({fresh}, text, again);
    if (const Fault *confirmed = again.find(fault.signature()))
      return nameOf(fault.severity).str() + ": " + fault.signature() + "\n" +
             confirmed->detail +
             (fault.pass.empty() ? "" : "\npass: " + fault.pass) + "\n\n" +
             (showsModule ? text : "");
  }
  runner.stepAround(verdict);
  return std::nullopt;
}

} // namespace accfuzz
