#include "triage/Triager.h"

#include "oracles/Runs.h"
#include "oracles/fortran/Flang.h"
#include "oracles/tool/Tool.h"
#include "runtime/host/HostBackend.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/Fortran.h"
#include "triage/Handover.h"
#include "triage/Reducer.h"
#include "triage/Versions.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

static const Finding *entryFor(const Finding &finding,
                               const Catalogue &catalogue) {
  const Finding *entry = catalogue.find(finding.signature);
  return entry ? entry : catalogue.find(finding.sameAs);
}

static void annotate(Finding &finding, const Finding *entry) {
  finding.known = entry;
  if (!entry)
    return;
  // What a user has written there stays.
  for (auto text : {&Finding::function, &Finding::cause, &Finding::report})
    if ((finding.*text).empty())
      finding.*text = entry->*text;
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
  std::optional<json::Value> answer =
      expectedToOptional(runIsolated(examiner.limits, [&] {
        auto run = [&](const std::string &text) {
          return runOnHost(examiner.session.forRunning()->parse(text).get());
        };
        Execution before = run(finding.reproducer()),
                  after = run(finding.files.at("output.mlir"));
        if (!before.finished() ||
            after.status == Execution::Status::Unsupported)
          return asUtf8("cannot run it: " +
                        (before.finished() ? after : before).reason);
        if (before.output == after.output &&
            before.returned == after.returned && after.finished())
          return asUtf8("shows no difference, with one thread and one memory");
        return asUtf8("agrees. Before:\n" + describeResults(before) +
                      "\nAfter:\n" + describeResults(after));
      }));
  return "\nThe JIT " + (answer ? answer->getAsString()->str() : "failed");
}

Expected<Finding *> Triager::submit(const std::string &input,
                                    const Fault &suspected, double foundAfter) {
  auto addTo = [&](Finding &stored) -> Expected<Finding *> {
    if (Error error =
            joinErrors(addVersion(stored), addOps(stored, {suspected.op})))
      return error;
    return &stored;
  };
  std::string signature = suspected.signature();
  if (Finding *stored = store.find(signature))
    return addTo(*stored);
  Verdict again = examiner.judge(
      suspected.inputOr(input), Plan::toShow(suspected.oracle, suspected.pass));
  if (again.failure.kind == Failure::BrokenTool)
    return createStringError(again.failure.message);
  const Fault *seen = again.findAgain(suspected);
  if (!seen)
    return nullptr;
  signature = seen->signature();
  if (Finding *stored = store.find(signature))
    return addTo(*stored);

  std::optional<Reduction> linked =
      seeInLinkedMlir(examiner, suspected.inputOr(input), *seen);
  std::string sameAs = linked ? linked->fault.signature() : signature;
  if (const Finding *entry = catalogue.find(sameAs);
      entry && !entry->sameAs.empty())
    sameAs = entry->sameAs;
  if (sameAs == signature)
    sameAs.clear();
  for (Finding &stored : store.findings)
    if (stored.sameAs == signature ||
        (!sameAs.empty() &&
         is_contained({stored.signature, stored.sameAs}, sameAs)))
      return addTo(stored);

  // A known fault's reproducer has been reduced already.
  const Finding *entry = catalogue.find(signature);
  std::string shortcut =
      linked  ? reduceInLinkedMlir(examiner, *linked, reductionSeconds)
      : entry ? entry->reproducer()
              : "";
  std::optional<Fault> shown;
  if (!shortcut.empty())
    shown = examiner.confirm(shortcut,
                             linked ? Plan::toShow(seen->oracle, seen->pass)
                                    : Plan::toShow(entry->oracle, entry->pass),
                             signature);
  auto [reproducer, fault, isComplete] =
      shown
          ? Reduction{shown->inputOr(shortcut), *shown}
          : reduce(examiner, suspected.inputOr(input), *seen, reductionSeconds);

  Expected<Finding *> stored =
      record(input, reproducer, fault, foundAfter, sameAs);
  if (stored)
    if (Error error = addOps(store.findings.back(), {seen->op}))
      return error;
  return stored;
}

StringRef Triager::toolName() const {
  const Tool *tool = examiner.session.dialect.tool;
  return tool ? sys::path::filename(tool->path) : "mlir-opt";
}

void Triager::handOver(Finding &finding, const Fault &fault) const {
  // For flang, the MLIR is only the recipe for the Fortran.
  bool isShownByMlir = fault.oracle != flangOracle;
  if (isShownByMlir)
    demonstrate(finding, fault, stockTool, examiner.limits);
  tryFortran(finding, fault, examiner);
  if (fault.action == Action::CallApi && !fault.shouldBeRejected)
    finding.files["test.cpp"] = writeGoogleTest(finding, fault);
  else if (fault.action != Action::Offload && isShownByMlir)
    finding.files["test.mlir"] = writeLitTest(finding, fault, toolName());
}

Expected<Finding *> Triager::record(const std::string &input,
                                    const std::string &reproducer,
                                    const Fault &fault, double foundAfter,
                                    const std::string &sameAs) {
  const Tool *tool = examiner.session.dialect.tool;
  Finding finding{.signature = fault.signature(),
                  .oracle = fault.oracle,
                  .dialect = examiner.session.grammar.dialect,
                  .pass = fault.pass,
                  .severity = fault.severity,
                  .reach = fault.reach,
                  .ops = {fault.op},
                  .detail = fault.detail,
                  .before = fault.before,
                  .after = fault.after,
                  .mlirVersion = tool ? tool->version : LLVM_VERSION_STRING,
                  .flags = examiner.flags,
                  .versions =
                      tryOnEachBuild(builds, examiner, reproducer, fault),
                  .sameAs = sameAs,
                  .foundAfter = foundAfter,
                  .files = {{"reproducer.mlir", reproducer}}};
  finding.ops.erase("");
  annotate(finding, entryFor(finding, catalogue));
  addCompanionInput(finding, fault);
  if (fault.action == Action::RunPass &&
      fault.severity == Severity::WrongResult)
    finding.detail += askTheJit(examiner, finding);
  handOver(finding, fault);
  finding.files["original.mlir"] = input;
  finding.files["detail.txt"] = StringRef(finding.detail).rtrim().str() + "\n";
  finding.files["issue.md"] = writeIssue(finding);
  if (Error error = store.add(std::move(finding)))
    return error;
  return &store.findings.back();
}

Error Triager::addVersion(Finding &finding) {
  if (builds.empty())
    return Error::success();
  return store.update(finding, [&] {
    finding.versions[examiner.session.dialect.tool->label] = hasIt;
  });
}

Error Triager::addOps(Finding &finding, const std::set<std::string> &ops) {
  return store.update(finding, [&] {
    finding.ops.insert(ops.begin(), ops.end());
    finding.ops.erase("");
  });
}

Error Triager::merge(const Finding &foreign) {
  if (Finding *stored = store.find(foreign.signature)) {
    if (Error error = addOps(*stored, foreign.ops))
      return error;
    return store.keepNotes(*stored, foreign);
  }
  if (Error error = store.add(foreign))
    return error;
  Finding &stored = store.findings.back();
  return store.update(stored,
                      [&] { annotate(stored, entryFor(stored, catalogue)); });
}

Error Triager::refresh() {
  for (Finding &finding : store.findings) {
    if (finding.dialect != examiner.session.grammar.dialect)
      continue;
    std::optional<Fault> fault;
    if (finding.isUndemonstrated() && finding.flags == examiner.flags)
      fault = examiner.confirm(finding.reproducer(),
                               Plan::toShow(finding.oracle, finding.pass),
                               finding.signature);
    // So that a test that somebody has edited is told from ours.
    if (fault && finding.files.contains("test.mlir"))
      finding.files["test.mlir"] = writeLitTest(finding, *fault, toolName());
    if (Error error = store.update(finding, [&] {
          annotate(finding, entryFor(finding, catalogue));
          if (fault)
            handOver(finding, *fault);
        }))
      return error;
  }
  return Error::success();
}

} // namespace accfuzz
