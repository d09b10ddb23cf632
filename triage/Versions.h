/// One finding, as several builds of MLIR see it.

#ifndef ACCFUZZ_TRIAGE_VERSIONS_H
#define ACCFUZZ_TRIAGE_VERSIONS_H

#include "triage/Reducer.h"
#include <map>

namespace accfuzz {

constexpr llvm::StringRef hasIt = "has it", lacksThePass = "lacks the pass";

/// What a build's verdict on the same input says about `fault`.
llvm::StringRef standingOf(const Fault &fault, const Verdict &verdict);

/// Tries `input`, which shows `fault` to `finder`, on each build. The result is
/// by tool label.
std::map<std::string, std::string>
tryOnEachBuild(llvm::ArrayRef<Examiner> builds, const Examiner &finder,
               const std::string &input, const Fault &fault);

/// A tool's fault as the linked MLIR shows it, if that has it too. There it has
/// its full name, which a tool's stack often lacks.
std::optional<Reduction> seeInLinkedMlir(const Examiner &finder,
                                         const std::string &input,
                                         const Fault &fault);

/// Reduces what `seeInLinkedMlir` gave, a hundred times faster than the tool
/// would, and writes the result for the tool's version.
std::string reduceInLinkedMlir(const Examiner &finder, const Reduction &linked,
                               double seconds);

/// `19.1.7 has it, 22.1.8 does not`.
std::string describe(const std::map<std::string, std::string> &versions);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_VERSIONS_H
