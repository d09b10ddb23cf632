/// What the subcommands share. Each declares its flags as locals, calls `parse`
/// and does its job.

#ifndef ACCFUZZ_CLI_COMMAND_H
#define ACCFUZZ_CLI_COMMAND_H

#include "triage/Triage.h"
#include "llvm/Support/CommandLine.h"

namespace accfuzz {

struct OdsSource;
class Tool;

enum ExitStatus {
  NothingFound = 0,
  Found = 1,
  Failed = 2,
  /// `git bisect run` skips the commit.
  CannotTell = 125
};

/// Prints `accfuzz: message` to standard error.
void warn(const llvm::Twine &message);
/// Warns, and makes the status `Failed` whatever else the command comes to.
void complain(const llvm::Twine &message);
bool hasComplained();
[[noreturn]] void fail(const llvm::Twine &message);

/// Changes the status that `fail` ends the program with.
void failWith(ExitStatus status);

/// Ends the program with `Failed` if there is an error.
void orFail(llvm::Error error);
template <typename T>
T orFail(llvm::Expected<T> value) {
  orFail(value.takeError());
  return std::move(*value);
}

struct Command {
  llvm::ArrayRef<char *> arguments;
  llvm::ArrayRef<LinkedDialect> dialects;
  llvm::cl::SubCommand &flags;
  /// Shown by `--help`.
  std::string overview;

  /// Exits after `--help`, and on a bad flag.
  void parse() const;
};

/// `90`, `90s`, `10m` or `1h30m`, in seconds.
double parseDuration(llvm::StringRef flag, const std::string &text);

/// The seed of one of the cases that `--seed` stands for. Neighbouring seeds
/// share no case.
inline uint64_t caseSeed(uint64_t seed, uint64_t index) {
  return seed * 0x9e3779b97f4a7c15 + index;
}

/// `--dialect`, `--tool`, `--ods` and `-I`. The last two belong to the `--tool`
/// before them.
class DialectFlags {
public:
  explicit DialectFlags(const Command &command);
  ~DialectFlags();
  /// After `Command::parse`. One for each tool, or else the linked one.
  llvm::ArrayRef<LinkedDialect> dialects(Limits limits = {});
  /// For a command that takes only one.
  const LinkedDialect &dialect();
  void refuseSeveral() const;
  /// Whether the user has left the choice of a dialect open.
  bool isDefault() const { return name.empty() && odsFiles.empty(); }
  /// The flags that choose one of them again, from any folder.
  const std::string &flagsFor(size_t index) const { return flagTexts[index]; }

private:
  const LinkedDialect *linkedNamed(llvm::StringRef dialect) const;
  std::vector<std::string> valuesFor(const llvm::cl::list<std::string> &flag,
                                     size_t tool) const;
  LinkedDialect fromOds(OdsSource source, const Tool *tool);
  void choose(size_t index, Tool *tool);

  const Command &command;
  llvm::cl::opt<std::string> name;
  llvm::cl::list<std::string> toolNames, odsFiles, includes;
  std::vector<std::unique_ptr<Tool>> tools;
  std::vector<std::unique_ptr<Grammar>> grammars;
  std::vector<LinkedDialect> chosen;
  std::vector<std::string> flagTexts;
};

/// Those, and `--timeout`, `--memory` and `--jobs`, for commands that run MLIR.
class ExaminerFlags {
public:
  explicit ExaminerFlags(const Command &command);
  llvm::ArrayRef<Examiner> examiners();
  /// For a command that takes only one.
  const Examiner &examiner();

  DialectFlags dialectFlags;

private:
  llvm::cl::opt<std::string> timeout;
  llvm::cl::opt<unsigned> memory, jobs;
  std::vector<Examiner> made;
};

/// `--known`.
class CatalogueFlags {
public:
  explicit CatalogueFlags(const Command &command);
  Catalogue load(const Examiner &examiner, bool withBuiltIn = true) const;

private:
  llvm::cl::list<std::string> folders;
};

/// `--mlir-opt`.
struct StockToolFlag : llvm::cl::opt<std::string> {
  explicit StockToolFlag(const Command &command);
  std::string tool(const Examiner &examiner) const;
};

/// Why none of the examiners can run the plan's passes; empty if one can.
std::string findPlanError(llvm::ArrayRef<Examiner> examiners, const Plan &plan);

/// `--oracle` and `--pass`.
class OracleFlags {
public:
  explicit OracleFlags(const Command &command);
  Plan plan(llvm::ArrayRef<Examiner> examiners) const;

private:
  llvm::cl::list<std::string> names, passes;
};

/// The campaign folder of `--out`.
std::unique_ptr<Store> openStore(llvm::StringRef folder);

ExitStatus runFuzz(const Command &command);
ExitStatus runCheck(const Command &command);
ExitStatus runGenerate(const Command &command);
ExitStatus runReduce(const Command &command);
ExitStatus runTriage(const Command &command);
ExitStatus runReplay(const Command &command);
ExitStatus runRun(const Command &command);
ExitStatus runBundle(const Command &command);
ExitStatus runReport(const Command &command);

} // namespace accfuzz

#endif // ACCFUZZ_CLI_COMMAND_H
