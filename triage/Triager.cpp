#include "triage/Triager.h"

#include "oracles/Runs.h"
#include "oracles/fortran/Flang.h"
#include "oracles/tool/Tool.h"
#include "runtime/host/HostBackend.h"
#include "triage/Files.h"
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
  finding.function = entry->function;
  finding.cause = entry->cause;
  finding.report = entry->report;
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
          return jsonText("cannot run it: " +
                          (before.finished() ? after : before).reason);
        if (before.output == after.output &&
            before.returned == after.returned && after.finished())
          return jsonText(
              "shows no difference, with one thread and one memory");
        return jsonText("agrees. Before:\n" + describeResults(before) +
                        "\nAfter:\n" + describeResults(after));
      }));
  return "\nThe JIT " + (answer ? answer->getAsString()->str() : "failed");
}

Expected<const Finding *> Triager::submit(const std::string &input,
                                          const Fault &suspected,
                                          double foundAfter) {
  auto addTo = [&](Finding &stored) -> Expected<const Finding *> {
    if (Error error =
            joinErrors(addVersion(stored), addOps(stored, {suspected.op})))
      return error;
    return &stored;
  };
  std::string signature = suspected.signature();
  if (Finding *stored = store.find(signature))
    return addTo(*stored);
  std::optional<Fault> seen = examiner.confirm(
      suspected.inputOr(input), Plan::toShow(suspected.oracle, suspected.pass),
      signature);
  if (!seen)
    return nullptr;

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
  auto [reproducer, fault] = shown ? Reduction{shown->inputOr(shortcut), *shown}
                                   : reduce(examiner, suspected.inputOr(input),
                                            *seen, reductionSeconds);

  Expected<const Finding *> stored =
      record(input, reproducer, fault, foundAfter, sameAs);
  if (stored)
    if (Error error = addOps(store.findings.back(), {seen->op}))
      return error;
  return stored;
}

Expected<const Finding *> Triager::record(const std::string &input,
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
  // For flang, the MLIR is only the recipe for the Fortran.
  bool isShownByMlir = fault.oracle != flangOracle;
  if (isShownByMlir)
    demonstrate(finding, fault, stockTool, examiner.limits);
  tryFortran(finding, fault, examiner);
  if (fault.action == Action::CallApi && !fault.shouldBeRejected)
    finding.files["test.cpp"] = writeGoogleTest(finding, fault);
  else if (fault.action != Action::Offload && isShownByMlir)
    finding.files["test.mlir"] = writeLitTest(
        finding, fault, tool ? sys::path::filename(tool->path) : "mlir-opt");
  finding.files["original.mlir"] = input;
  finding.files["detail.txt"] = StringRef(finding.detail).rtrim().str() + "\n";
  finding.files["issue.md"] = writeIssue(finding);
  if (Error error = store.add(std::move(finding)))
    return error;
  return &store.findings.back();
}

/// Stores a change. A draft that somebody has edited is theirs.
static Error amend(Store &store, Finding &finding,
                   function_ref<void()> change) {
  std::string path = store.folderOf(finding) + "/issue.md";
  bool isOurs = expectedToOptional(readFile(path)) == writeIssue(finding);
  change();
  if (isOurs)
    if (Error error = writeFile(path, writeIssue(finding)))
      return error;
  return store.update(finding);
}

Error Triager::addVersion(Finding &finding) {
  if (builds.empty() ||
      finding.versions[examiner.session.dialect.tool->label] == hasIt)
    return Error::success();
  return amend(store, finding, [&] {
    finding.versions[examiner.session.dialect.tool->label] = hasIt;
  });
}

Error Triager::addOps(Finding &finding, const std::set<std::string> &ops) {
  if (all_of(ops,
             [&](auto &op) { return op.empty() || finding.ops.contains(op); }))
    return Error::success();
  return amend(store, finding, [&] {
    finding.ops.insert(ops.begin(), ops.end());
    finding.ops.erase("");
  });
}

Error Triager::merge(Finding foreign) {
  if (Finding *stored = store.find(foreign.signature))
    return addOps(*stored, foreign.ops);
  annotate(foreign, entryFor(foreign, catalogue));
  return store.add(std::move(foreign));
}

Error Triager::refreshKnown() {
  for (Finding &finding : store.findings) {
    const Finding *entry = entryFor(finding, catalogue);
    if (finding.dialect != examiner.session.grammar.dialect ||
        finding.known == (entry != nullptr))
      continue;
    annotate(finding, entry);
    if (Error error = store.update(finding))
      return error;
  }
  return Error::success();
}

} // namespace accfuzz
