/// Another build's `mlir-opt`, or a program like it, driven from outside.

#ifndef ACCFUZZ_ORACLES_TOOL_TOOL_H
#define ACCFUZZ_ORACLES_TOOL_TOOL_H

#include "oracles/Session.h"
#include "support/Program.h"
#include <map>
#include <unordered_map>

namespace accfuzz {

/// Starts the rejection of a module that the tool has accepted.
constexpr llvm::StringRef unreadableOutput =
    "accfuzz cannot read the tool's generic form: ";

/// What to do with a module.
struct Job {
  std::vector<std::string> flags;
  /// The flags write bytecode, which a second process reads back.
  bool rereads = false;
  /// Whether modules give the same results when nested in a common one, which
  /// spares the tool a context for each.
  bool nests = true;

  static Job print(Form form);
  static Job throughBytecode(unsigned version);
  /// `name` or `name{options}`. The output is not verified.
  static Job runPass(llvm::StringRef pass);

  auto operator<=>(const Job &) const = default;
};

struct Reply {
  /// Empty if the tool failed.
  std::string output;
  /// The first error, with its place in the module. A success may have one.
  Diagnostic error;
  std::optional<Crash> crash;
  /// It failed in the first of two processes.
  bool failedToWrite = false;
};

struct PassDescription {
  std::string name;
  /// For each option, some `option=value` settings.
  std::vector<std::vector<std::string>> options;
};

class Tool {
public:
  /// `name` is a path, or is looked up in PATH. Fails if it is missing, or does
  /// not behave like `mlir-opt` of LLVM 19 or later.
  static llvm::Expected<std::unique_ptr<Tool>> open(llvm::StringRef name,
                                                    Limits limits = {});

  /// Replies are kept until `forget`. Null only inside `runTogether`.
  const Reply *ask(const Job &job, const std::string &module);
  void forget();

  /// What `--help` lists.
  const std::vector<PassDescription> &passes();
  /// How the tool and `grammar` differ, in a sentence; empty if they agree.
  std::string findMismatch(const Grammar &grammar);

  std::string path;
  /// LLVM's, such as `21.1.8`.
  std::string version;
  /// Tells it from other tools: the version, or else the path.
  std::string label;
  Limits limits;

private:
  friend class Batch;
  friend void runTogether(size_t, llvm::function_ref<void(size_t)>);

  using Replies = std::unordered_map<std::string, std::optional<Reply>>;
  struct Desk {
    Replies replies;
    std::vector<Replies::value_type *> waiting;
    /// Decide how many modules are nested in one.
    double asked = 16, failed = 1;
  };
  void answerAll();
  /// Runs it, and notes if the run shows that it no longer works.
  ProgramRun run(llvm::ArrayRef<std::string> command, llvm::StringRef input,
                 bool symbolizes = false);

  std::map<Job, Desk> desks;
  /// Symbolized stacks, by the dump that has no names.
  llvm::StringMap<Crash> crashes;
  std::optional<std::vector<PassDescription>> listedPasses;
};

/// Empty unless a tool has stopped working in this process. From then on every
/// reply is empty.
const std::string &whyToolBroke();

/// Makes a dialect's tools forget their replies, and sets their limits.
void restartTools(const LinkedDialect &dialect, Limits limits);

/// Calls `work` for each index, and lets the tools answer all that it asks in a
/// few processes. A question with no reply yet sets `isWaitingForTool`: then
/// `work` must drop its result, and is called again for that index.
void runTogether(size_t count, llvm::function_ref<void(size_t)> work);
bool isWaitingForTool();

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_TOOL_TOOL_H
