/// Runs a fuzz target's inputs in a child process that can be replaced. Some
/// passes write out of bounds, after which nothing in their process can be
/// believed.

#ifndef ACCFUZZ_FUZZERS_ISOLATEDRUNNER_H
#define ACCFUZZ_FUZZERS_ISOLATEDRUNNER_H

#include "fuzzers/KnownFaults.h"
#include "support/portable/Process.h"

namespace accfuzz {

class IsolatedRunner {
public:
  /// Each child works on its own copy of `runner`.
  IsolatedRunner(TargetRunner &runner, const llvm::StringSet<> &known);

  /// Afterwards this process has the coverage counts of the run. Fails if the
  /// input ends a fresh child.
  llvm::Expected<Trial> run(llvm::ArrayRef<uint8_t> bytes);

private:
  void serve(Channel &channel);

  TargetRunner &runner;
  const llvm::StringSet<> &known;
  std::optional<Process> child;
  uint8_t *sharedCounters;
};

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_ISOLATEDRUNNER_H
