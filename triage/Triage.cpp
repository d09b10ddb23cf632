#include "triage/Triage.h"

#include "oracles/core/Runs.h"
#include "runtime/host/HostBackend.h"
#include "support/Isolated.h"
#include "triage/classify/Naming.h"
#include "triage/classify/Versions.h"
#include "triage/reduce/Reducer.h"
#include "triage/report/WriteUp.h"
#include "llvm/Support/Path.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

constexpr double reductionSeconds = 20;

static const Finding *findEntry(const Catalogue &catalogue, StringRef signature,
                                StringRef sameAs) {
  const Finding *entry = catalogue.find(signature);
  return entry ? entry : catalogue.find(sameAs);
}

static void annotate(Finding &finding, const Catalogue &catalogue) {
  const Finding *entry =
      findEntry(catalogue, finding.signature, finding.sameAs);
  finding.known = entry;
  // What a user has written there stays.
  for (auto text : {&Finding::function, &Finding::cause, &Finding::report})
    if (entry && (finding.*text).empty())
      finding.*text = entry->*text;
}

static Observation observationOf(const Finding &finding, std::string input) {
  auto [culprit, symptom] = StringRef(finding.signature).split(": ");
  return {{.severity = finding.severity,
           .culprit = culprit.str(),
           .symptom = symptom.str(),
           .oracle = finding.oracle,
           .pass = finding.pass,
           .input = std::move(input)},
          finding.dialect,
          finding.flags};
}

Diagnosis Triage::confirm(const Fault &observed) const {
  Verdict verdict = examiner.judgeLike(observed, observed.input);
  const Fault *seen = verdict.find(observed.signature());
  // Where a stack overflow or a wild write ends differs from run to run, and a
  // pass's fault is provisional again.
  for (const Fault &fault : verdict.faults)
    if (!seen && ((observed.crash && fault.crash) || fault.isProvisional))
      seen = &fault;
  if (!seen)
    return {.failure = verdict.failure};
  Diagnosis diagnosis{*seen};
  diagnosis.fault->input = seen->inputOr(observed.input);
  return diagnosis;
}

Diagnosis Triage::classify(const Fault &confirmed) const {
  Fault fault = confirmed;
  // Assertions make a pass fail in another place, so only the smallest input
  // tells that the two have one cause.
  std::optional<Fault> linked =
      fault.action == Action::RunPass
          ? reduceInLinkedMlir(examiner, fault, reductionSeconds)
          : seeInLinkedMlir(examiner, fault);
  Diagnosis diagnosis{nameFault(examiner, fault)};
  std::string signature = diagnosis.fault->signature();
  std::string sameAs =
      linked ? nameFault({*examiner.session.linked(), examiner.limits}, *linked)
                   .signature()
             : signature;
  if (const Finding *entry = catalogue.find(sameAs);
      entry && !entry->sameAs.empty())
    sameAs = entry->sameAs;
  if (sameAs != signature)
    diagnosis.sameAs = sameAs;
  return diagnosis;
}

const Finding *Triage::entryFor(const Diagnosis &diagnosis) const {
  return findEntry(catalogue, diagnosis.fault->signature(), diagnosis.sameAs);
}

static Fault reduceQuickly(const Triage &triage, Fault fault) {
  // A known fault's reproducer is reduced already.
  if (const Finding *entry =
          fault.isReduced ? nullptr : triage.catalogue.find(fault.signature()))
    if (std::optional<Fault> shown =
            triage
                .confirm(
                    observationOf(
                        *entry,
                        entry->reproducerFor(triage.examiner.session.grammar)
                            .text)
                        .fault)
                .fault;
        shown && shown->signature() == fault.signature())
      return *shown;
  reduceInLinkedMlir(triage.examiner, fault, reductionSeconds);
  return reduce(triage.examiner, fault, reductionSeconds);
}

Diagnosis Triage::diagnose(const Observation &observation,
                           CampaignRecord &stored) const {
  Diagnosis diagnosis = confirm(observation.fault);
  if (!diagnosis.fault)
    return diagnosis;
  diagnosis = classify(*diagnosis.fault);
  const Finding *same =
      stored.find(diagnosis.fault->signature(), diagnosis.sameAs);
  if (!same)
    diagnosis.fault = reduceQuickly(*this, *diagnosis.fault);
  else if (same->isUndemonstrated() &&
           same->reproducer() == observation.fault.input)
    diagnosis.fault->input = same->reproducer();
  else
    return diagnosis;
  diagnosis.finding = writeUp(observation, diagnosis);
  return diagnosis;
}

static void addCompanionInput(Finding &finding, const Fault &fault) {
  if (fault.action == Action::ReadSpelling)
    finding.files["spelled.mlir"] = fault.argument;
  if (fault.action == Action::RunPass && !fault.argument.empty())
    finding.files["output.mlir"] = fault.argument;
  if (fault.action == Action::SwapDevices) {
    auto [one, other] = StringRef(fault.argument).split('\n');
    finding.files["swapped.mlir"] =
        absl::StrReplaceAll(finding.reproducer(), {{one.str(), other.str()},
                                                   {other.str(), one.str()}});
  }
}

/// A second opinion on a wrong result, from MLIR's own lowering and JIT.
static std::string askTheJit(const Examiner &examiner, const Finding &finding) {
  return "\nThe JIT " +
         runIsolated(examiner.limits, [&]() -> std::string {
           auto run = [&](const std::string &text) {
             Session &linked = *examiner.session.linked();
             return runOnHost(
                 linked
                     .parse(port(text, layoutsOf(examiner.session.grammar),
                                 linked.grammar)
                                .text)
                     .get());
           };
           Execution before = run(finding.reproducer()),
                     after = run(finding.files.at("output.mlir"));
           if (!before.finished() ||
               after.status == Execution::Status::Unsupported)
             return "cannot run it: " +
                    (before.finished() ? after : before).reason;
           if (before.output == after.output &&
               before.returned == after.returned && after.finished())
             return "shows no difference, with one thread and one memory";
           return "agrees. Before:\n" + describeResults(before) + "\nAfter:\n" +
                  describeResults(after);
         }).value_or("failed");
}

Finding Triage::writeUp(const Observation &observation,
                        const Diagnosis &diagnosis) const {
  const Compiler &compiler = examiner.session.compiler;
  const Fault &fault = *diagnosis.fault;
  Finding finding{.signature = fault.signature(),
                  .oracle = fault.oracle,
                  .dialect = examiner.session.grammar.dialect,
                  .pass = fault.pass,
                  .severity = fault.severity,
                  .reach = fault.reach,
                  .ops = {fault.op, observation.fault.op},
                  .detail = fault.detail,
                  .before = fault.before,
                  .after = fault.after,
                  .mlirVersion = compiler.version,
                  .flags = examiner.flags,
                  .versions = tryOnEachBuild(builds, examiner, fault),
                  .sameAs = diagnosis.sameAs,
                  .foundAfter = observation.seenAfter,
                  .files = {{"reproducer.mlir", fault.input}}};
  finding.ops.erase("");
  finding.layouts = layoutsOf(examiner.session.grammar);
  std::erase_if(finding.layouts, [&](const auto &op) {
    return !StringRef(fault.input).contains('"' + op.first + '"');
  });
  annotate(finding, catalogue);
  addCompanionInput(finding, fault);
  if (fault.action == Action::RunPass &&
      fault.severity == Severity::WrongResult)
    finding.detail += askTheJit(examiner, finding);
  if (!finding.needsFortran())
    demonstrate(finding, fault, stockTool, examiner.limits);
  tryFortran(finding, fault, examiner);
  if (fault.action == Action::CallApi && !fault.shouldBeRejected)
    finding.files["test.cpp"] = writeGoogleTest(finding, fault);
  else if (fault.action != Action::Offload && !finding.needsFortran())
    finding.files["test.mlir"] =
        writeLitTest(finding, fault, sys::path::filename(compiler.optCommand));
  finding.files["original.mlir"] = observation.fault.input;
  finding.files["detail.txt"] = StringRef(finding.detail).rtrim().str() + "\n";
  finding.files["issue.md"] = writeIssue(finding);
  return finding;
}

Expected<Finding *> Triage::store(Store &into, Diagnosis diagnosis) const {
  if (!diagnosis.fault)
    return nullptr;
  Finding *stored = into.find(diagnosis.fault->signature(), diagnosis.sameAs);
  std::optional<Finding> &fresh = diagnosis.finding;
  if (!stored) {
    if (Error error = into.add(std::move(*fresh)))
      return error;
    return &into.findings.back();
  }
  if (fresh && stored->isUndemonstrated() &&
      fresh->reproducer() == stored->reproducer())
    if (Error error = into.update(*stored, [&] {
          stored->command = fresh->command;
          stored->stockResult = fresh->stockResult;
          // Only a stock tool that runs can tell which flags the test needs.
          if (auto test = fresh->files.find("test.mlir");
              test != fresh->files.end() && fresh->needsUnregisteredDialects &&
              stored->files[test->first] ==
                  absl::StrReplaceAll(test->second,
                                      {{readerFlags(*fresh), ""}}))
            stored->files[test->first] = test->second;
          stored->files.merge(fresh->files);
        }))
      return error;
  if (Error error = addSighting(into, *stored, {diagnosis.fault->op}))
    return error;
  return stored;
}

Error Triage::addSighting(Store &into, Finding &finding,
                          const std::set<std::string> &ops) const {
  return into.update(finding, [&] {
    finding.ops.insert(ops.begin(), ops.end());
    finding.ops.erase("");
    if (!builds.empty())
      finding.versions[examiner.session.compiler.label] = hasIt;
  });
}

Error Triage::merge(Store &into, const Finding &foreign) const {
  if (Finding *stored = into.find(foreign.signature);
      stored && stored->signature == foreign.signature)
    return joinErrors(addSighting(into, *stored, foreign.ops),
                      into.keepNotes(*stored, foreign));
  if (Error error = into.add(foreign))
    return error;
  Finding &stored = into.findings.back();
  return into.update(stored, [&] { annotate(stored, catalogue); });
}

Expected<std::vector<Observation>> Triage::resume(Store &from) const {
  std::vector<Observation> left;
  for (Finding &finding : from.findings) {
    // Each of several compilers has a catalogue of its own.
    if (finding.dialect != examiner.session.grammar.dialect ||
        (finding.flags != examiner.flags &&
         is_contained(map_range(builds, std::mem_fn(&Examiner::flags)),
                      finding.flags)))
      continue;
    if (Error error =
            from.update(finding, [&] { annotate(finding, catalogue); }))
      return error;
    if (finding.isUndemonstrated() && finding.flags == examiner.flags)
      left.push_back(observationOf(finding, finding.reproducer()));
  }
  for (Observation &observation : std::exchange(from.pending, {}))
    (observation.flags == examiner.flags &&
             observation.dialect == examiner.session.grammar.dialect
         ? left
         : from.pending)
        .push_back(std::move(observation));
  return left;
}

} // namespace accfuzz
