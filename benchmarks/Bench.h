/// What the benchmarks share. They run the built programs as a user does.

#ifndef ACCFUZZ_BENCHMARKS_BENCH_H
#define ACCFUZZ_BENCHMARKS_BENCH_H

#include "support/portable/Process.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace accfuzz::bench {

/// Folders of this build. `llvmSource` is empty if there is no overlay.
extern const std::string checkout, programs, llvmSource, llvmTools;

/// These end the program with status 2.
extern const llvm::ExitOnError orFail;
[[noreturn]] void fail(const llvm::Twine &message);

void warn(const llvm::Twine &message);
std::string absolutePath(llvm::StringRef path);

/// Starts a bash command in `folder`, with this build's programs and MLIR's
/// first on the path.
Process startShell(const std::string &folder, const std::string &command);

/// The output of a command, which must exit with at most `worstStatus`.
std::string runShell(const std::string &folder, const std::string &command,
                     int worstStatus = 0);

/// A line of `accfuzz check --json`.
struct Checked {
  std::string file, status;
  std::vector<std::string> signatures;
};
std::vector<Checked> check(const std::string &folder, const std::string &paths);

using Row = std::vector<std::string>;
/// The first row is the header. Cells are Markdown.
std::string markdownTable(llvm::ArrayRef<Row> rows);
/// Any text as a Markdown code span.
std::string codeSpan(llvm::StringRef text);

} // namespace accfuzz::bench

#endif // ACCFUZZ_BENCHMARKS_BENCH_H
