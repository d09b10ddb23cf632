/// Shows a finding with stock `mlir-opt`. Each command fails while the fault is
/// there.

#include "support/Files.h"
#include "support/Program.h"
#include "support/Text.h"
#include "triage/report/WriteUp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

std::string readerFlags(const Finding &finding) {
  return finding.needsUnregisteredDialects ? " --allow-unregistered-dialect"
                                           : "";
}

namespace {

/// Runs commands in a scratch copy of the finding's folder.
struct Shell {
  std::string folder;
  StringRef tool;
  Limits limits;
  /// Set once a run has said nothing about the fault.
  std::string whyNotRun = {};
  std::string addressSpace = utostr((limits.megabytes + 2048ULL) * 1024);

  /// `{0}` in `command` is the tool. A signal gives 128 and up.
  int run(const std::string &command, const std::string &flags) {
    // A pipe, `diff` or `!` would hide how the tool has ended, so each of its
    // statuses goes to the script's own output.
    std::string script = formatv(
        "exec 3>&1 >/dev/null 2>&1; set -o pipefail; cd {0} || exit 126\n"
        "ulimit -S -c 0 -v {1} -t {2}\n"
        "export ASAN_OPTIONS+=:abort_on_error=1:hard_rss_limit_mb={5}\n"
        "tool() {{ command {3} \"$@\"; set -- $?; echo $1 >&3; return $1; "
        "}\n{4}; exit",
        shellQuoted(folder), addressSpace, static_cast<int>(limits.seconds) + 2,
        shellQuoted(tool),
        formatv(/*Validate=*/false, command.c_str(), "tool" + flags),
        limits.megabytes);
    ProgramRun result = runProgram({"/bin/bash", "-c", script}, "",
                                   {4 * limits.seconds + 30, UINT_MAX});
    for (StringRef line : split(result.output, '\n'))
      if (ProgramRun own; to_integer(line, own.status) && whyNotRun.empty())
        whyNotRun = own.whyNotRun();
    if (whyNotRun.empty())
      whyNotRun = result.limit ? "it does not answer" : result.whyNotRun();
    return result.status;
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
           absl::StrReplaceAll(shellQuoted(passFlag(fault.pass)),
                               {{"{", "{{"}});
  case Action::Read:
  case Action::CallApi:
  case Action::Offload:
    return "{0} reproducer.mlir";
  }
  llvm_unreachable("unknown action");
}

static std::string commandFor(const Fault &fault) {
  bool crashes = fault.crash.has_value();
  std::string steps = stepsFor(fault);
  if (fault.action == Action::RunPass) {
    steps += " --mlir-print-op-generic";
    if (fault.succeedsWithError)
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

void demonstrate(Finding &finding, const Fault &fault, StringRef tool,
                 Limits limits) {
  if (fault.action == Action::CallApi && !fault.shouldBeRejected) {
    finding.stockResult = "no mlir-opt command reaches it; test.cpp does";
    if (fault.crash == Crash::Assertion)
      finding.stockResult += " in a build with assertions";
    return;
  }
  if (fault.action == Action::Offload) {
    finding.stockResult = "no stock tool offloads; the fault is in accfuzz's "
                          "lowering, MLIR's or the driver";
    return;
  }
  auto withTool = [&](const std::string &command) -> std::string {
    return formatv(/*Validate=*/false, command.c_str(),
                   shellQuoted(tool) + readerFlags(finding));
  };
  finding.command = withTool(commandFor(fault));
  TemporaryFolder scratch;
  Error error = scratch.error.empty() ? Error::success()
                                      : createStringError(scratch.error);
  for (const auto &[name, contents] : finding.files)
    if (!error)
      error = writeFile(scratch.path + "/" + name, contents);
  if (error) {
    finding.stockResult = "not run: " + toString(std::move(error));
    return;
  }

  Shell shell{scratch.path, tool, limits};
  auto run = [&](const std::string &command) {
    return shell.run(command, readerFlags(finding));
  };
  std::string read = "{0} reproducer.mlir --mlir-print-op-generic";
  int readStatus = run(read);
  // AddressSanitizer reserves terabytes, and has a limit of its own.
  if (readStatus != 0 && run("{0} /dev/null") != 0) {
    shell.addressSpace = "hard";
    readStatus = run(read);
  }
  if (readStatus == 1) {
    finding.needsUnregisteredDialects = true;
    readStatus = run(read);
    finding.needsUnregisteredDialects = readStatus != 1;
  }
  bool crashes = fault.crash.has_value();
  finding.command = withTool(commandFor(fault));

  bool isRead = fault.action == Action::Read;
  int status = isRead            ? readStatus
               : readStatus == 0 ? run(commandFor(fault))
                                 : 0;
  bool isShown = crashes ? status > 128 : status == 1;
  // What trips an assertion in a pass often makes invalid IR without one.
  isShown |= fault.action == Action::RunPass && status != 0;
  if (fault.shouldBeRejected && readStatus == 0 &&
      (!isShown || fault.action == Action::CallApi)) {
    finding.command = "! " + withTool(read);
    isShown = true;
  }
  if ((!isShown || isRead) && run("{0} /dev/null | grep module") != 0 &&
      shell.whyNotRun.empty())
    shell.whyNotRun = "it does not read an empty module";
  if (!shell.whyNotRun.empty())
    finding.stockResult = "not run: " + tool.str() + ": " + shell.whyNotRun;
  else if (isShown)
    finding.stockResult = "shown";
  // `cast` looks at its argument only inside an assertion.
  else if (fault.crash == Crash::Assertion || fault.locates("llvm::cast"))
    finding.stockResult = "only a build with assertions shows it";
  else if (fault.crash == Crash::Sanitizer)
    finding.stockResult = "only a build with AddressSanitizer shows it";
  else
    finding.stockResult = "not shown by " + tool.str();
}

} // namespace accfuzz
