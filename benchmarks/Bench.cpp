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

Process startShell(const std::string &folder, const std::string &command) {
  std::string script =
      formatv("set -e; cd {0}; PATH={1}:{2}:$PATH; {3}", shellQuoted(folder),
              shellQuoted(programs), shellQuoted(llvmTools), command);
  return {{"/bin/bash", "-c", script}, {}, {0, 1, 2}};
}

std::string runShell(const std::string &folder, const std::string &command,
                     int worstStatus) {
  TemporaryFolder scratch;
  if (scratch.path.empty())
    fail(scratch.error);
  std::string path = scratch.path + "/output";
  ProcessEnd end = startShell(folder, "set -o pipefail; exec > " +
                                          shellQuoted(path) + "; " + command)
                       .wait();
  if (end.signal || end.status > worstStatus)
    fail("`" + command + "` failed in " + folder);
  return orFail(readFile(path));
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
