#include "oracles/fortran/Flang.h"

#include "oracles/Blame.h"
#include "oracles/acc/Acc.h"
#include "oracles/tool/Tool.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace accfuzz {

Error Flang::open() {
  std::string version = "-" + itostr(LLVM_VERSION_MAJOR);
  for (const std::string &suffix : {version, std::string()}) {
    ErrorOr<std::string> found = sys::findProgramByName("flang" + suffix);
    SmallString<128> beside;
    if (!found || sys::fs::real_path(*found, beside))
      continue;
    path = beside.str();
    command = "flang" + suffix;
    // Only the fir-opt of the same build is sure to read flang's output.
    sys::path::remove_filename(beside);
    sys::path::append(beside, "fir-opt");
    found = sys::findProgramByName("fir-opt" + suffix);
    bool isOnPath = found && (!sys::fs::exists(beside) ||
                              sys::fs::equivalent(*found, beside));
    firOptCommand = isOnPath ? "fir-opt" + suffix : beside.str().str();
    Expected<std::unique_ptr<Tool>> tool = Tool::open(firOptCommand);
    if (!tool)
      return createStringError(command + " is installed, but " +
                               toString(tool.takeError()));
    firOpt = std::move(*tool);
    const LinkedDialect &acc = accDialect();
    dialect = {.grammar = acc.grammar,
               .passRules = acc.passRules,
               .tool = firOpt.get()};
    firSession.emplace(dialect);
    return Error::success();
  }
  return createStringError("neither flang" + version +
                           " nor flang is in PATH; on Debian, install flang" +
                           version);
}

Expected<Flang &> Flang::find() {
  static Flang flang;
  static const std::string problem = toString(flang.open());
  if (!problem.empty())
    return createStringError(problem);
  return flang;
}

/// The first error as `line:column: message`, or as the message alone.
static std::string firstError(StringRef errors) {
  static const Regex located(
      "^[^\n]*:([0-9]+:[0-9]+): error: ([^\n]*)|"
      "^error: loc\\([^\n]*\":([0-9]+:[0-9]+)[])]*: ([^\n]*)",
      Regex::Newline);
  if (SmallVector<StringRef> groups; located.match(errors, &groups))
    return (groups[1] + groups[3] + ": " + groups[2] + groups[4]).str();
  StringRef rest = errors.contains("error: ") ? errors.split("error: ").second
                                              : errors.trim();
  return rest.empty() ? "flang failed with no message"
                      : rest.split('\n').first.str();
}

/// flang took the source for valid, and its verifier then refused the IR.
static Verdict invalidOutput(StringRef error) {
  StringRef message = error.substr(error.find('\''));
  return Verdict::of({.severity = Severity::Invalid,
                      .culprit = "flang",
                      .symptom = "makes invalid IR: " + generalize(message),
                      .op = message.drop_front().split('\'').first.str(),
                      .detail = error.str()});
}

Lowering Flang::run(std::vector<std::string> arguments, StringRef input,
                    Limits limits) const {
  Expected<TemporaryFolder> modules = TemporaryFolder::create();
  if (!modules)
    return {.verdict = Verdict::brokenTool("cannot run " + command + ": " +
                                           toString(modules.takeError()))};
  std::vector<std::string> line{path};
  for (StringRef flags :
       {loweringFlags, genericFormFlags,
        StringRef("-mmlir --mlir-print-debuginfo -mmlir "
                  "--mlir-print-local-scope -w -o - -module-dir")})
    for (StringRef flag : split(flags, ' '))
      line.emplace_back(flag);
  line.push_back(modules->path);
  append_range(line, arguments);

  ProgramRun result = runProgram(line, input, limits);
  StringRef errors = result.errors;
  if (std::string why = result.whyNotRun(); !why.empty())
    return {.verdict =
                Verdict::brokenTool("cannot run " + command + ": " + why)};
  // This ends in an abort, but it is meant.
  if (StringRef missing = errors.split("not yet implemented: ").second;
      !missing.empty())
    return {.verdict = Verdict::skipped("flang: not yet implemented: " +
                                        missing.split('\n').first.str())};
  if (std::optional<Crash> crash = crashOf(result)) {
    // Names take time, so only a second run asks for them.
    if (!result.limit)
      crash = crashOf(runProgram(line, input, limits, /*symbolizes=*/true))
                  .value_or(*crash);
    // Where a hang was stopped is chance.
    return {.verdict = verdictOf(*crash, Action::Read, {},
                                 result.limit ? "flang" : "")};
  }
  if (errors.contains("verification of lowering to FIR failed"))
    return {.verdict = invalidOutput(firstError(errors))};
  if (result.status != 0 || result.output.empty())
    return {.verdict = {.rejection = firstError(errors)}};
  return {.ir = std::move(result.output)};
}

Lowering Flang::lower(StringRef source, Limits limits) const {
  return run({"-x", "f95", "-ffree-form", "-"}, source, limits);
}

Lowering Flang::lowerFile(StringRef file, Limits limits) const {
  // So that no name is taken for a flag.
  std::string safe = (file.starts_with("/") ? "" : "./") + file.str();
  return run({"-I", sys::path::parent_path(safe).str(), safe}, "", limits);
}

} // namespace accfuzz
