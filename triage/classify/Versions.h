/// One finding, as several builds of MLIR see it.

#ifndef ACCFUZZ_TRIAGE_CLASSIFY_VERSIONS_H
#define ACCFUZZ_TRIAGE_CLASSIFY_VERSIONS_H

#include "triage/Examiner.h"
#include <map>

namespace accfuzz {

constexpr llvm::StringRef hasIt = "has it", lacksThePass = "lacks the pass";

/// What a build's verdict on the same input says about `fault`.
llvm::StringRef statusOf(const Fault &fault, const Verdict &verdict);

/// Tries a fault that `finder` has on each build. The result is by label.
std::map<std::string, std::string>
tryOnEachBuild(llvm::ArrayRef<Examiner> builds, const Examiner &finder,
               const Fault &fault);

/// Another compiler's fault as the linked MLIR shows it, if that has it too.
/// There it has its full name, which a tool's stack often lacks.
std::optional<Fault> seeInLinkedMlir(const Examiner &finder,
                                     const Fault &fault);

/// Reduces the input in the linked MLIR, a hundred times faster than another
/// compiler would, for whatever the same step shows there. If `fault` survives,
/// it takes that input, and the result is the linked MLIR's fault.
std::optional<Fault> reduceInLinkedMlir(const Examiner &finder, Fault &fault,
                                        double seconds);

/// `19.1.7 has it, 22.1.8 does not`.
std::string describe(const std::map<std::string, std::string> &versions);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_CLASSIFY_VERSIONS_H
