/// Gives a pass's fault its signature. A wrong result does not say which op the
/// pass mishandled, but the smallest input that shows it does.

#ifndef ACCFUZZ_TRIAGE_NAMING_H
#define ACCFUZZ_TRIAGE_NAMING_H

#include "triage/Examiner.h"

namespace accfuzz {

/// Reduces the input of a provisional fault. The result has its
/// final signature, and the reduced module as its `input`.
Fault nameFault(const Examiner &examiner, const std::string &input,
                const Fault &provisional);

/// Names each provisional fault of a verdict on `input`.
void nameFaults(const Examiner &examiner, const std::string &input,
                Verdict &verdict);

/// Whether naming could end at one of the `known` signatures.
bool mayBeKnown(Session &session, const std::string &input,
                const Fault &provisional, const llvm::StringSet<> &known);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_NAMING_H
