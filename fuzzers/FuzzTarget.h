/// The body of a fuzz target, for libFuzzer and the engines that mimic it.

#ifndef ACCFUZZ_FUZZERS_FUZZTARGET_H
#define ACCFUZZ_FUZZERS_FUZZTARGET_H

#include "fuzzers/IsolatedRunner.h"

namespace accfuzz {

/// A process has one, since the custom mutator follows it.
class FuzzTarget {
public:
  /// `name` is that of a `Target`. Replays the dialect's known faults.
  FuzzTarget(LinkedDialect linked, llvm::StringRef name);
  FuzzTarget(const FuzzTarget &) = delete;

  /// Aborts at a fault that is not known. Otherwise returns what
  /// `LLVMFuzzerTestOneInput` should.
  int run(const uint8_t *data, size_t size);

private:
  LinkedDialect dialect;
  Session session;
  TargetRunner runner;
  llvm::StringSet<> known;
  std::optional<IsolatedRunner> isolated;
};

/// The line from which ClusterFuzz takes a fault's crash state.
std::string crashStateLine(llvm::StringRef signature);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_FUZZTARGET_H
