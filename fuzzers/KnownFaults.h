/// For drivers that stop at the first fault: which faults not to stop at.

#ifndef ACCFUZZ_FUZZERS_KNOWNFAULTS_H
#define ACCFUZZ_FUZZERS_KNOWNFAULTS_H

#include "fuzzers/Target.h"

namespace accfuzz {

/// The signatures of the built-in catalogue that this MLIR still has, and of
/// the folder that `ACCFUZZ_KNOWN` names. None if `ACCFUZZ_FROM_SCRATCH` is
/// set. An entry whose reproducer now shows another fault stands for that one.
llvm::StringSet<> replayKnownFaults(Session &session);

struct NewFault {
  std::string signature;
  /// For a person, and ends in an empty line.
  std::string report;
  std::string module;
};

NewFault describeFault(const Fault &fault, std::string module);

/// The fault, if a new context shows it too. No earlier crash can have left
/// that one half changed.
std::optional<NewFault> confirmFault(const Session &session, const Fault &fault,
                                     const std::string &judged);

/// Runs one input, and returns a fault of it that the runner does not know.
std::optional<NewFault> findNewFault(TargetRunner &runner,
                                     llvm::ArrayRef<uint8_t> bytes);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_KNOWNFAULTS_H
