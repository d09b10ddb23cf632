/// Forked child processes, which inherit the grammar, context and symbols.

#ifndef ACCFUZZ_SUPPORT_CHILD_H
#define ACCFUZZ_SUPPORT_CHILD_H

#include "support/Guard.h"
#include "llvm/Support/JSON.h"

namespace accfuzz {

/// A process that sends JSON values to its parent, and never outlives it.
class Child {
public:
  using Send = llvm::function_ref<void(const llvm::json::Value &)>;

  static llvm::Expected<std::unique_ptr<Child>>
  start(llvm::function_ref<void(Send)> main, bool keepsStderr = false);
  Child(const Child &) = delete;
  ~Child();

  /// The messages that arrive within the time. Returns early with the first.
  std::vector<llvm::json::Value> receive(int milliseconds);
  /// A child watches its own time. This kills one that no longer can.
  std::vector<llvm::json::Value> receiveOrKill(Limits limits);
  /// Whether it has closed its end, and all it sent has been received.
  bool hasEnded() const { return ended; }
  /// Waits for it, and says how it ended; empty for a clean exit.
  std::string wait();
  void signal(int number) const;
  int descriptor() const { return pipe; }

private:
  Child(int pid, int pipe) : pid(pid), pipe(pipe) {}

  int pid, pipe;
  bool ended = false;
  std::string unread;
};

/// Runs `work` for each index in order, in a child process under `limits`. The
/// child is replaced after each crash, so no crash taints the next item.
/// `receive` gets an error for an item whose process died.
void forEachIsolated(
    size_t count, Limits limits,
    llvm::function_ref<llvm::json::Value(size_t)> work,
    llvm::function_ref<void(size_t, llvm::Expected<llvm::json::Value>)>
        receive);

llvm::Expected<llvm::json::Value>
runIsolated(Limits limits, llvm::function_ref<llvm::json::Value()> work);

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_CHILD_H
