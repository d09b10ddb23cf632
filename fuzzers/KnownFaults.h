/// For drivers that stop at the first fault: which faults not to stop at.

#ifndef ACCFUZZ_FUZZERS_KNOWNFAULTS_H
#define ACCFUZZ_FUZZERS_KNOWNFAULTS_H

#include "fuzzers/Target.h"
#include "triage/Examiner.h"

namespace accfuzz {

/// The signatures of the built-in catalogue that this MLIR still has, and of
/// the folder that `ACCFUZZ_KNOWN` names. None if `ACCFUZZ_FROM_SCRATCH` is
/// set.
llvm::StringSet<> knownSignatures(Session &session);

struct Trial {
  /// The faults that cannot be known ones, each with its `input`.
  std::vector<Fault> suspects;
  bool isWorthKeeping = false;
  /// A fault may have damaged the process.
  bool isCorrupt = false;
};
ACCFUZZ_WIRE_FIELDS(Trial, it.suspects, it.isWorthKeeping, it.isCorrupt);
Trial runTrial(TargetRunner &runner, llvm::ArrayRef<uint8_t> bytes,
               const llvm::StringSet<> &known);

/// The first suspect that triage confirms, and whose signature is not `known`.
std::optional<Fault> findNewFault(Session &session,
                                  llvm::ArrayRef<Fault> suspects,
                                  const llvm::StringSet<> &known);

/// For a person. It ends in an empty line.
std::string describe(const Fault &fault);

/// A hang is seen twice, and both must fit into OSS-Fuzz's 25 seconds.
constexpr Limits fuzzTargetLimits{.seconds = 5, .megabytes = 2048};

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_KNOWNFAULTS_H
