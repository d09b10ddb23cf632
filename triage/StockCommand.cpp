/// Shows a finding with stock `mlir-opt`. Each command fails while the fault is
/// there.

#include "oracles/tool/Tool.h"
#include "triage/Files.h"
#include "triage/Handover.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

std::string defaultStockTool() {
  // A short name reads better in a report, if it is the same program.
  std::string tool = ACCFUZZ_STOCK_MLIR_OPT;
  for (const std::string &name :
       {"mlir-opt-" + std::to_string(LLVM_VERSION_MAJOR),
        std::string("mlir-opt")})
    if (ErrorOr<std::string> path = sys::findProgramByName(name);
        path && sys::fs::equivalent(*path, tool))
      return name;
  return tool;
}

std::string readerFlags(const Finding &finding) {
  return finding.needsUnregisteredDialects ? " --allow-unregistered-dialect"
                                           : "";
}

std::string passFlag(StringRef pass) {
  return shellQuoted(Job::runPass(pass).flags[0]);
}

namespace {

/// Runs commands in a scratch copy of the finding's folder.
struct Shell {
  std::string folder;
  Limits limits;

  /// As a shell gives it: 124 for a time-out, 128 and up for a signal.
  int run(StringRef command) const {
    std::string script = formatv(
        "cd {0} && ulimit -c 0 -v {1} && export LLVM_DISABLE_SYMBOLIZATION=1 "
        "&& "
        "exec timeout {2} bash -o pipefail -c {3}",
        shellQuoted(folder), (limits.megabytes + 2048) * 1024,
        std::ceil(limits.seconds) + 1, shellQuoted(command.str() + "; exit"));
    std::optional<StringRef> nowhere = "";
    return sys::ExecuteAndWait("/bin/bash", {"bash", "-c", script},
                               std::nullopt, {nowhere, nowhere, nowhere});
  }
};

} // namespace

/// The steps of `fault`'s action; `{0}` is the tool.
static std::string stepsFor(const Fault &fault) {
  switch (fault.action) {
  case Action::CustomRoundTrip:
    return "{0} reproducer.mlir | {0}";
  case Action::GenericRoundTrip:
    return "{0} reproducer.mlir --mlir-print-op-generic --mlir-print-debuginfo "
           "| {0}";
  case Action::BytecodeRoundTrip:
    return "{0} reproducer.mlir --emit-bytecode --emit-bytecode-version=" +
           fault.argument + " | {0}";
  case Action::ReadSpelling:
    return "{0} spelled.mlir";
  case Action::SwapDevices:
    return "{0} swapped.mlir";
  case Action::RunPass:
    // Doubled, since the tool is put in with `formatv`.
    return "{0} reproducer.mlir " +
           absl::StrReplaceAll(passFlag(fault.pass), {{"{", "{{"}});
  case Action::Read:
  case Action::CallApi:
  case Action::Offload:
    return "{0} reproducer.mlir";
  }
  llvm_unreachable("unknown action");
}

static std::string commandFor(const Fault &fault) {
  bool crashes = fault.crashed;
  std::string steps = stepsFor(fault);
  if (fault.action == Action::RunPass) {
    steps += " --mlir-print-op-generic";
    if (fault.symptom == errorWithSuccess)
      return "! " + steps + " 2>&1 | grep error:";
    // Stock tools cannot run acc ops, but they give the same wrong output.
    return fault.argument.empty()
               ? steps
               : steps +
                     " | (! diff - <({0} output.mlir --mlir-print-op-generic))";
  }
  if (fault.action == Action::SwapDevices && !crashes)
    return "{0} reproducer.mlir && " + steps;
  if (crashes || (fault.member.empty() && fault.before.empty()))
    return steps;
  // With no member, it is the printed text itself that differs.
  std::string show = fault.member.empty() ? "" : " --mlir-print-op-generic";
  if (StringRef(fault.member).ends_with("location"))
    show += " --mlir-print-debuginfo --mlir-print-local-scope";
  return "diff <({0} reproducer.mlir" + show + ") <(" + steps + show + ")";
}

static bool isAssertion(const Fault &fault) {
  return fault.crashed && StringRef(fault.detail).contains("Assertion `");
}

void demonstrate(Finding &finding, const Fault &fault, StringRef tool,
                 Limits limits) {
  if (fault.action == Action::CallApi && !fault.shouldBeRejected) {
    finding.stockResult = "no mlir-opt command reaches it; test.cpp does";
    if (isAssertion(fault))
      finding.stockResult += " in a build with assertions";
    return;
  }
  if (fault.action == Action::Offload) {
    finding.stockResult = "no stock tool offloads; the fault is in accfuzz's "
                          "lowering, MLIR's or the driver";
    return;
  }
  SmallString<128> folder;
  Error error =
      errorCodeToError(sys::fs::createUniqueDirectory("accfuzz", folder));
  llvm::scope_exit cleanUp(
      [&] { std::ignore = sys::fs::remove_directories(folder); });
  for (const auto &[name, contents] : finding.files)
    if (!error)
      error = writeFile(folder + "/" + name, contents);
  if (error) {
    finding.stockResult = "not run: " + toString(std::move(error));
    return;
  }

  Shell shell{folder.str().str(), limits};
  auto withTool = [&](const std::string &command) -> std::string {
    return formatv(/*Validate=*/false, command.c_str(),
                   shellQuoted(tool) + readerFlags(finding));
  };
  std::string read = "{0} reproducer.mlir --mlir-print-op-generic";
  int readStatus = shell.run(withTool(read));
  if (readStatus == 1) {
    finding.needsUnregisteredDialects = true;
    readStatus = shell.run(withTool(read));
    finding.needsUnregisteredDialects = readStatus != 1;
  }
  bool crashes = fault.crashed;
  finding.command = withTool(commandFor(fault));
  if (readStatus == 126 || readStatus == 127) {
    finding.stockResult = "not run: " + tool.str() + " was not found";
    return;
  }

  bool isRead = fault.action == Action::Read;
  int status = isRead            ? readStatus
               : readStatus == 0 ? shell.run(finding.command)
                                 : 0;
  bool isShown = crashes ? status >= 124 : status == 1;
  // What trips an assertion in a pass often makes invalid IR without one.
  isShown |= fault.action == Action::RunPass && status != 0;
  if (fault.shouldBeRejected && readStatus == 0 &&
      (!isShown || fault.action == Action::CallApi)) {
    finding.command = "! " + withTool(read);
    isShown = true;
  }
  StringRef detail = fault.detail;
  if (isShown)
    finding.stockResult = "shown";
  // `cast` looks at its argument only inside an assertion.
  else if (isAssertion(fault) || detail.contains(" llvm::cast "))
    finding.stockResult = "only a build with assertions shows it";
  else if (crashes && detail.starts_with("AddressSanitizer"))
    finding.stockResult = "only a build with AddressSanitizer shows it";
  else
    finding.stockResult = "not shown by " + tool.str();
}

} // namespace accfuzz
