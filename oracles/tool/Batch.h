/// Puts many modules through a tool in few processes, and finds the culprit
/// when one fails.

#ifndef ACCFUZZ_ORACLES_TOOL_BATCH_H
#define ACCFUZZ_ORACLES_TOOL_BATCH_H

#include "oracles/tool/Tool.h"

namespace accfuzz {

/// There are two levels. A process reads many `--split-input-file` chunks,
/// which fail one by one but cost a context each. A chunk nests many modules,
/// which cost little but fail together. Only a module that has failed in a
/// chunk of its own is believed to fail.
class Batch {
public:
  Batch(Tool &tool, const Job &job, Tool::Desk &desk);
  /// Replies to all that wait at the desk.
  void run();

private:
  using Question = Tool::Replies::value_type;
  struct Chunk {
    std::vector<Question *> questions;
    /// Where each question starts in the process's input, and where they end.
    std::vector<unsigned> lines = {};
  };

  std::vector<std::string> command(const Job &step) const;
  void enqueue(llvm::ArrayRef<Question *> questions, size_t perChunk);
  void runChunks(std::vector<Chunk> chunks);
  void settle(const Chunk &chunk, llvm::StringRef output,
              llvm::ArrayRef<Diagnostic> errors);
  void blameCrash(const Chunk &chunk, const ProgramRun &run);
  /// Runs the culprit of a crash alone, with a symbolizer, unless the same
  /// crash has been seen before.
  Reply nameCrash(const std::string &input, const ProgramRun &run) const;
  void runAlone(const Chunk &chunk);
  Reply runOnce(const std::string &input, bool symbolizes = false) const;
  void reply(Question &question, Reply answer);

  Tool &tool;
  const Job &job;
  Tool::Desk &desk;
  std::vector<Chunk> queue;
};

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_TOOL_BATCH_H
