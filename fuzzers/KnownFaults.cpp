#include "fuzzers/KnownFaults.h"

#include "triage/Triage.h"
#include "triage/classify/Naming.h"

using namespace llvm;

namespace accfuzz {

StringSet<> knownSignatures(Session &session) {
  Catalogue catalogue;
  ExitOnError orExit("ACCFUZZ_KNOWN: ", 2);
  if (!std::getenv("ACCFUZZ_FROM_SCRATCH"))
    catalogue.addBuiltIn(session.grammar.dialect);
  if (const char *folder = std::getenv("ACCFUZZ_KNOWN"))
    orExit(catalogue.addFolder(
        folder, session.grammar.dialect,
        [&](const Twine &problem) { orExit(createStringError(problem)); }));
  for (const auto &[signature, result] : catalogue.expire({session}))
    if (result.state == Replayed::Fixed)
      errs() << "No longer fails: " << signature << "\n";
    else if (result.state == Replayed::Changed)
      errs() << "Changed: " << signature << ": " << result.why << "\n";
  StringSet<> known;
  for (const Finding &entry : catalogue.entries)
    known.insert(entry.signature);
  return known;
}

Trial runTrial(TargetRunner &runner, ArrayRef<uint8_t> bytes,
               const StringSet<> &known) {
  unsigned earlierCrashes = crashCount();
  // Most faults are known, and their reports would be taken for the crash.
  bool describes = describeStacks(false);
  showSanitizerReports(false);
  Verdict verdict = runner.run(bytes);
  showSanitizerReports(true);
  describeStacks(describes);
  // On a damaged heap our own code fails, or valid input is refused.
  Trial trial{{},
              crashCount() == earlierCrashes,
              !verdict.wasAccepted() || hasPassedLimit()};
  for (Fault &fault : verdict.faults) {
    trial.isWorthKeeping &= !fault.isProvisional;
    if (any_of(possibleSignatures(fault, runner.session.dialect.passRules),
               [&](StringRef signature) { return known.contains(signature); }))
      continue;
    fault.input = fault.inputOr(runner.textOf(bytes));
    trial.suspects.push_back(std::move(fault));
  }
  runner.stepAround(verdict.blockingShapes);
  return trial;
}

std::optional<Fault> findNewFault(Session &session, ArrayRef<Fault> suspects,
                                  const StringSet<> &known) {
  for (const Fault &suspect : suspects) {
    Examiner examiner{
        .session = session, .limits = fuzzTargetLimits, .keepsOutput = true};
    examiner.limits.megabytes += peakMegabytes();
    Catalogue none;
    Triage triage{examiner, none};
    if (std::optional<Fault> fault = triage.confirm(suspect).fault)
      if (fault = triage.classify(*fault).fault;
          !known.contains(fault->signature()))
        return fault;
  }
  return std::nullopt;
}

std::string describe(const Fault &fault) {
  return nameOf(fault.severity).str() + ": " + fault.signature() + "\n" +
         fault.detail + (fault.pass.empty() ? "" : "\npass: " + fault.pass) +
         "\n\n";
}

} // namespace accfuzz
