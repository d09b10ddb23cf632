#include "benchmarks/Bench.h"

#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz::bench {

const std::string checkout = ACCFUZZ_CHECKOUT, programs = ACCFUZZ_PROGRAMS,
                  llvmSource = ACCFUZZ_LLVM_SOURCE,
                  llvmTools = ACCFUZZ_LLVM_TOOLS;

const ExitOnError orFail("error: ", 2);

void fail(const Twine &message) {
  errs() << "error: " << message << "\n";
  std::exit(2);
}

void warn(const Twine &message) { errs() << "warning: " << message << "\n"; }

std::string absolutePath(StringRef path) {
  SmallString<128> absolute(path);
  orFail(errorCodeToError(sys::fs::make_absolute(absolute)));
  return absolute.str().str();
}

sys::ProcessInfo startShell(const std::string &folder,
                            const std::string &command) {
  std::string script =
      formatv("set -e; cd {0}; PATH={1}:{2}:$PATH; {3}", shellQuoted(folder),
              shellQuoted(programs), shellQuoted(llvmTools), command);
  std::string error;
  sys::ProcessInfo process = sys::ExecuteNoWait(
      "/bin/bash", {"bash", "-c", script}, std::nullopt, {}, 0, &error);
  if (!process.Pid)
    fail("cannot start bash: " + error);
  return process;
}

Exit waitFor(const sys::ProcessInfo &process) {
  std::optional<sys::ProcessStatistics> usage;
  int status = sys::Wait(process, std::nullopt, nullptr, &usage).ReturnCode;
  return {status, usage ? usage->TotalTime.count() / 1e6 : 0};
}

std::string runShell(const std::string &folder, const std::string &command,
                     int worstStatus) {
  SmallString<128> path;
  orFail(errorCodeToError(sys::fs::createTemporaryFile("accfuzz", "", path)));
  int status =
      waitFor(startShell(folder, "set -o pipefail; exec > " +
                                     shellQuoted(path) + "; " + command))
          .status;
  std::string output = orFail(readFile(path));
  std::ignore = sys::fs::remove(path);
  if (status < 0 || status > worstStatus)
    fail("`" + command + "` failed in " + folder);
  return output;
}

std::vector<Checked> check(const std::string &folder,
                           const std::string &paths) {
  std::string text = runShell(folder, "accfuzz check --json " + paths, 1);
  std::vector<Checked> results;
  for (StringRef line : split(StringRef(text).rtrim(), '\n')) {
    json::Value value = orFail(json::parse(line));
    const json::Object &object = *value.getAsObject();
    results.push_back({.file = object.getString("file")->str(),
                       .status = object.getString("status")->str()});
    for (const json::Value &finding : *object.getArray("findings"))
      results.back().signatures.emplace_back(
          *finding.getAsObject()->getString("signature"));
  }
  return results;
}

std::string markdownTable(ArrayRef<Row> rows) {
  std::string table;
  for (const Row &row : rows) {
    for (const std::string &cell : row)
      table += "| " + absl::StrReplaceAll(cell, {{"|", "\\|"}}) + " ";
    table += "|\n";
    if (&row == rows.data())
      table += "|" + join(Row(row.size(), "---|"), "") + "\n";
  }
  return table;
}

std::string codeSpan(StringRef text) {
  return "`" + absl::StrReplaceAll(text.str(), {{"`", "'"}, {"\n", " "}}) + "`";
}

} // namespace accfuzz::bench
