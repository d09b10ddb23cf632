#include "fuzzers/KnownFaults.h"

#include "oracles/fortran/Flang.h"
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
        folder, session.grammar.dialect, [](const Twine &problem) {
          ExitOnError("ACCFUZZ_KNOWN: ", 2)(createStringError(problem));
        }));
  erase_if(catalogue.entries,
           [](const Finding &entry) { return entry.oracle == flangOracle; });
  SmallVector<Examiner::Item> items;
  for (const Finding &entry : catalogue.entries)
    items.push_back(
        {&entry.reproducer(), Plan::toShow(entry.oracle, entry.pass)});

  StringSet<> known;
  Examiner{session}.judgeEach(items, [&](size_t i, const Verdict &verdict) {
    const std::string &signature = catalogue.entries[i].signature;
    for (const std::string &name : {signature, catalogue.entries[i].sameAs})
      if (verdict.find(name)) {
        known.insert(name);
        return;
      }
    if (verdict.faults.empty())
      errs() << "No longer fails: " << signature << "\n";
    // With assertions in all of MLIR, or ASan, it may be caught elsewhere.
    for (const Fault &fault : verdict.faults) {
      errs() << "Known as `" << fault.signature()
             << "` in this build: " << signature << "\n";
      known.insert(fault.signature());
    }
  });
  return known;
}

NewFault describeFault(const Fault &fault, std::string module) {
  return {fault.signature(),
          nameOf(fault.severity).str() + ": " + fault.signature() + "\n" +
              fault.detail +
              (fault.pass.empty() ? "" : "\npass: " + fault.pass) + "\n\n",
          std::move(module)};
}

std::optional<NewFault> confirmFault(const Session &session, const Fault &fault,
                                     const std::string &judged) {
  std::string text = fault.inputOr(judged);
  Session fresh(session.dialect);
  Verdict again = judge(fresh, text, Plan::toShow(fault.oracle, fault.pass));
  if (!fault.isProvisional)
    nameFaults({fresh}, text, again);
  if (const Fault *confirmed = again.find(fault.signature()))
    return describeFault(*confirmed, std::move(text));
  return std::nullopt;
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
