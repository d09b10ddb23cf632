/// Puts many modules through a tool in few processes, and finds the culprit
/// when one fails.

#ifndef ACCFUZZ_COMPILERS_TOOL_BATCH_H
#define ACCFUZZ_COMPILERS_TOOL_BATCH_H

#include "compilers/Session.h"
#include "support/Program.h"
#include <unordered_map>

namespace accfuzz {

class Tool;

/// What to do with a module.
struct Job {
  std::vector<std::string> flags;
  /// The flags write bytecode, which a second process reads back.
  bool rereads = false;
  /// Whether modules give the same results when nested in a common one, which
  /// spares the tool a context for each.
  bool nests = true;

  static Job print(Form form) {
    return {{form == Form::Generic ? "--mlir-print-op-generic"
                                   : "--mlir-print-assume-verified"}};
  }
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

/// A module, and in time the reply to it.
using Request = std::pair<const std::string, std::optional<Reply>>;

/// The requests for one job.
struct RequestQueue {
  std::unordered_map<std::string, std::optional<Reply>> replies;
  std::vector<Request *> waiting;
  /// Decide how many modules are nested in one.
  double asked = 16, failed = 1;
};

/// There are two levels. A process reads many `--split-input-file` chunks,
/// which fail one by one but cost a context each. A chunk nests many modules,
/// which cost little but fail together. Only a module that has failed in a
/// chunk of its own is believed to fail.
class Batch {
public:
  Batch(Tool &tool, const Job &job, RequestQueue &queue);
  /// Replies to all requests that wait.
  void run();

private:
  struct Chunk {
    std::vector<Request *> requests;
    /// Where each request starts in the process's input, and where they end.
    std::vector<unsigned> lines = {};
  };

  std::vector<std::string> command(const Job &step) const;
  void enqueue(llvm::ArrayRef<Request *> requests, size_t perChunk);
  void runChunks(std::vector<Chunk> chunks);
  void settle(const Chunk &chunk, llvm::StringRef output,
              llvm::ArrayRef<Diagnostic> errors);
  void blameCrash(const Chunk &chunk, const ProgramRun &run);
  /// Runs the culprit of a crash alone, with a symbolizer, unless the same
  /// crash has been seen before.
  Reply nameCrash(const std::string &input, const ProgramRun &run) const;
  void runAlone(const Chunk &chunk);
  Reply runOnce(const std::string &input, bool symbolizes = false) const;
  void reply(Request &request, Reply answer);

  Tool &tool;
  const Job &job;
  RequestQueue &queue;
  std::vector<Chunk> backlog;
};

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_TOOL_BATCH_H
