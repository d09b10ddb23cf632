/// Cases that break one rule, for the verifier to catch.

#ifndef ACCFUZZ_GENERATORS_NEARMISS_H
#define ACCFUZZ_GENERATORS_NEARMISS_H

#include "generators/Case.h"
#include "generators/Choices.h"

namespace accfuzz {

/// Mutates one op of the dialect in one way. Returns what it did, or nothing if
/// the case has no such op. The op's clauses are not decoded again: they mean
/// something only once MLIR has accepted the attributes' kinds.
llvm::StringRef breakOneRule(Case &source, Choices choices);

/// The same, but always a device type that is given two clauses, or one twice.
void repeatOneDevice(Case &source, Choices choices);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_NEARMISS_H
