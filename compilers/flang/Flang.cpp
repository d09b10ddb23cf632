#include "compilers/flang/Flang.h"

#include "compilers/tool/Tool.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace accfuzz {

constexpr StringRef loweringFlags = "-fc1 -fopenacc -emit-hlfir";

namespace {

class Flang : public Tool {
public:
  Error find();
  Lowering lowerFortran(StringRef source, StringRef file,
                        Limits limits) override;

private:
  std::string driver;
};

} // namespace

Error Flang::find() {
  std::string version = "-" + itostr(LLVM_VERSION_MAJOR);
  for (const std::string &name :
       {"flang" + version, std::string(ACCFUZZ_STOCK_FLANG),
        std::string("flang")}) {
    std::string suffix = name.ends_with(version) ? version : "";
    if (name.empty())
      continue;
    ErrorOr<std::string> found = sys::findProgramByName(name);
    SmallString<128> beside;
    if (!found || sys::fs::real_path(*found, beside))
      continue;
    driver = beside.str();
    fortranCommand = name + " " + loweringFlags.str();
    // Only the fir-opt of the same build is sure to read flang's output.
    sys::path::remove_filename(beside);
    sys::path::append(beside, "fir-opt");
    found = sys::findProgramByName("fir-opt" + suffix);
    bool isOnPath = found && (!sys::fs::exists(beside) ||
                              sys::fs::equivalent(*found, beside));
    std::string firOpt = isOnPath ? "fir-opt" + suffix : beside.str().str();
    if (Error error = open(firOpt))
      return createStringError(name + " is installed, but " +
                               toString(std::move(error)));
    optCommand = firOpt;
    return Error::success();
  }
  return createStringError("neither flang" + version +
                           " nor flang is in PATH; on Debian, install flang" +
                           version);
}

Expected<Session &> flangSession(const LinkedDialect &dialect) {
  if (!dialect.hasFortran)
    return createStringError("that is done only for the acc dialect");
  static Flang flang;
  static const std::string problem = toString(flang.find());
  if (!problem.empty())
    return createStringError(problem);
  static const LinkedDialect inFlang =
      (dialect.twin ? *dialect.twin : dialect).in(flang);
  static Session session(inFlang);
  return session;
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

Lowering Flang::lowerFortran(StringRef source, StringRef file, Limits limits) {
  TemporaryFolder modules;
  if (modules.path.empty())
    return {Lowering::NotRun, "cannot run flang: " + modules.error};
  std::vector<std::string> line{driver};
  for (StringRef flags :
       {loweringFlags, genericFormFlags,
        StringRef("-mmlir --mlir-print-debuginfo -mmlir "
                  "--mlir-print-local-scope -w -o - -module-dir")})
    for (StringRef flag : split(flags, ' '))
      line.emplace_back(flag);
  line.push_back(modules.path);
  // So that no name is taken for a flag.
  std::string safe = (file.starts_with("/") ? "" : "./") + file.str();
  if (file.empty())
    append_values(line, "-x", "f95", "-ffree-form", "-");
  else
    append_values(line, "-I", sys::path::parent_path(safe).str(), safe);

  ProgramRun result = runProgram(line, source, limits);
  StringRef errors = result.errors;
  if (std::string why = result.whyNotRun(); !why.empty())
    return {Lowering::NotRun, "cannot run flang: " + why};
  // This ends in an abort, but it is meant.
  if (StringRef missing = errors.split("not yet implemented: ").second;
      !missing.empty())
    return {Lowering::NotImplemented, missing.split('\n').first.str()};
  if (std::optional<Crash> crash = crashOf(result)) {
    // Names take time, so only a second run asks for them.
    if (!result.limit)
      crash = crashOf(runProgram(line, source, limits, /*symbolizes=*/true))
                  .value_or(*crash);
    return {.outcome = Lowering::Crashed, .crash = crash};
  }
  if (errors.contains("verification of lowering to FIR failed"))
    return {Lowering::InvalidIr, firstError(errors)};
  if (result.status != 0 || result.output.empty())
    return {Lowering::Rejected, firstError(errors)};
  return {Lowering::Lowered, std::move(result.output)};
}

} // namespace accfuzz
