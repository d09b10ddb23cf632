/// Runs a fuzz target's inputs in a child process that can be replaced. Some
/// passes write out of bounds, after which nothing in their process can be
/// believed.

#ifndef ACCFUZZ_FUZZERS_ISOLATEDRUNNER_H
#define ACCFUZZ_FUZZERS_ISOLATEDRUNNER_H

#include "fuzzers/KnownFaults.h"
#include "support/Child.h"

namespace accfuzz {

class IsolatedRunner {
public:
  /// Each child works on its own copy of `runner`.
  explicit IsolatedRunner(TargetRunner &runner);

  struct Outcome {
    /// Only one that a fresh process shows too.
    std::optional<NewFault> fault;
    bool isWorthKeeping = false;
  };

  /// Afterwards this process has the coverage counts of the run.
  Outcome run(llvm::ArrayRef<uint8_t> bytes);

private:
  void start();
  void serve(int inputs, Child::Send send);

  TargetRunner &runner;
  std::unique_ptr<Child> child;
  int channel = -1;
  uint8_t *sharedCounters;
};

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_ISOLATEDRUNNER_H
