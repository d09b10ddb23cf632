/// For drivers that stop at the first fault: which faults not to stop at.

#ifndef ACCFUZZ_FUZZERS_KNOWNFAULTS_H
#define ACCFUZZ_FUZZERS_KNOWNFAULTS_H

#include "fuzzers/Target.h"

namespace accfuzz {

/// The signatures of the built-in catalogue that this MLIR still has, and of
/// the folder that `ACCFUZZ_KNOWN` names. None if `ACCFUZZ_FROM_SCRATCH` is
/// set.
llvm::StringSet<> replayKnownFaults(Session &session);

/// Runs one input. If it shows a fault that the runner does not know, returns a
/// report.
std::optional<std::string> findNewFault(TargetRunner &runner,
                                        llvm::ArrayRef<uint8_t> bytes,
                                        bool showsModule);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_KNOWNFAULTS_H
