#include "triage/Triager.h"

#include "oracles/Runs.h"
#include "runtime/host/HostBackend.h"
#include "triage/Files.h"
#include "triage/Handover.h"
#include "triage/Reducer.h"
#include "llvm/Config/llvm-config.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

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
          return runOnHost(examiner.session.parse(text).get());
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
  std::string signature = suspected.signature();
  if (Finding *stored = store.find(signature)) {
    if (Error error = addOps(*stored, {suspected.op}))
      return error;
    return stored;
  }
  std::optional<Fault> seen = examiner.confirm(
      suspected.inputOr(input), Plan::toShow(suspected.oracle, suspected.pass),
      signature);
  if (!seen)
    return nullptr;

  // A known fault's reproducer has been reduced already.
  const Finding *entry = catalogue.find(signature);
  std::optional<Fault> catalogued =
      entry ? examiner.confirm(entry->reproducer(),
                               Plan::toShow(entry->oracle, entry->pass),
                               signature)
            : std::nullopt;
  auto [reproducer, fault] =
      catalogued
          ? Reduction{catalogued->inputOr(entry->reproducer()), *catalogued}
          : reduce(examiner, suspected.inputOr(input), *seen, reductionSeconds);

  Expected<const Finding *> stored =
      record(input, reproducer, fault, foundAfter);
  if (stored)
    if (Error error = addOps(store.findings.back(), {seen->op}))
      return error;
  return stored;
}

Expected<const Finding *> Triager::record(const std::string &input,
                                          const std::string &reproducer,
                                          const Fault &fault,
                                          double foundAfter) {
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
                  .mlirVersion = LLVM_VERSION_STRING,
                  .foundAfter = foundAfter,
                  .files = {{"reproducer.mlir", reproducer}}};
  finding.ops.erase("");
  annotate(finding, catalogue.find(finding.signature));
  addCompanionInput(finding, fault);
  if (fault.action == Action::RunPass &&
      fault.severity == Severity::WrongResult)
    finding.detail += askTheJit(examiner, finding);
  demonstrate(finding, fault, stockTool, examiner.limits);
  if (fault.action == Action::CallApi && !fault.shouldBeRejected)
    finding.files["test.cpp"] = writeGoogleTest(finding, fault);
  else if (fault.action != Action::Offload)
    finding.files["test.mlir"] = writeLitTest(finding, fault);
  finding.files["original.mlir"] = input;
  finding.files["detail.txt"] = StringRef(finding.detail).rtrim().str() + "\n";
  finding.files["issue.md"] = writeIssue(finding);
  if (Error error = store.add(std::move(finding)))
    return error;
  return &store.findings.back();
}

Error Triager::addOps(Finding &finding, const std::set<std::string> &ops) {
  // A draft that somebody has edited is theirs.
  std::string path = store.folderOf(finding) + "/issue.md";
  std::string draft = writeIssue(finding);
  size_t before = finding.ops.size();
  finding.ops.insert(ops.begin(), ops.end());
  finding.ops.erase("");
  if (finding.ops.size() == before)
    return Error::success();
  if (expectedToOptional(readFile(path)) == draft)
    if (Error error = writeFile(path, writeIssue(finding)))
      return error;
  return store.update(finding);
}

Error Triager::merge(Finding foreign) {
  if (Finding *stored = store.find(foreign.signature))
    return addOps(*stored, foreign.ops);
  annotate(foreign, catalogue.find(foreign.signature));
  return store.add(std::move(foreign));
}

Error Triager::refreshKnown() {
  for (Finding &finding : store.findings) {
    const Finding *entry = catalogue.find(finding.signature);
    if (finding.known == (entry != nullptr))
      continue;
    annotate(finding, entry);
    if (Error error = store.update(finding))
      return error;
  }
  return Error::success();
}

} // namespace accfuzz
