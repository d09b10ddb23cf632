/// Another build's `mlir-opt`, or a program like it, driven from outside.

#ifndef ACCFUZZ_COMPILERS_TOOL_TOOL_H
#define ACCFUZZ_COMPILERS_TOOL_TOOL_H

#include "compilers/Session.h"
#include "compilers/tool/Batch.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace accfuzz {

/// The tool parses, verifies, prints and runs passes. Its generic form is read
/// into a context that knows none of its dialects, where IR can be compared and
/// lifted as usual.
class Tool : public Compiler {
public:
  /// `name` is a path, or is looked up in PATH. Fails if it is missing, or does
  /// not behave like `mlir-opt` of LLVM 19 or later.
  llvm::Error open(llvm::StringRef name, Limits limits = {});
  /// How the tool and `grammar` differ, in a sentence; empty if they agree.
  std::string findMismatch(const Grammar &grammar);

  void loadDialects(Session &session) override;
  OwnedOp parse(Session &session, const std::string &input) override;
  bool canParse(Session &session, const std::string &input) override;
  Subject build(Session &session, Case source) override;
  bool verify(Session &session, mlir::Operation *op) override;
  std::string print(Session &session, mlir::Operation *op, Form form) override;
  std::optional<OwnedOp> throughBytecode(Session &session, mlir::Operation *op,
                                         unsigned version) override;
  std::vector<PassDescription> dialectPasses(Session &session) override;
  std::string findPassError(Session &session, llvm::StringRef pass) override;
  bool runPass(Session &session, llvm::StringRef pass,
               mlir::Operation *original, mlir::Operation *copy) override;
  void forEachCase(Session &session, size_t count, Limits limits,
                   llvm::function_ref<void(size_t)> work) override;

  std::string path;

private:
  friend class Batch;

  /// What the tool was given for a module, and what it made of that.
  struct Origin {
    std::string input;
    const Reply *reply = nullptr;
  };

  /// In a fiber, the request waits for others of the same job.
  const Reply &ask(const Job &job, const std::string &module);
  /// Forgets earlier replies, and answers what `work` asks in few processes.
  void askTogether(size_t count, llvm::function_ref<void(size_t)> work);
  /// Runs it, and notes if the run shows that it no longer works.
  ProgramRun run(llvm::ArrayRef<std::string> command, llvm::StringRef input,
                 bool symbolizes = false);
  OwnedOp adopt(Session &session, const std::string &text, Origin origin);
  /// What `--help` lists.
  const std::vector<PassDescription> &allPasses();

  Limits limits;
  std::map<Job, RequestQueue> queues;
  /// Every module comes from here, so an address that is used again is
  /// overwritten.
  llvm::DenseMap<mlir::Operation *, Origin> origins;
  /// Symbolized stacks, by the dump that has no names.
  llvm::StringMap<Crash> crashes;
  std::optional<std::vector<PassDescription>> listedPasses;
};

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_TOOL_TOOL_H
