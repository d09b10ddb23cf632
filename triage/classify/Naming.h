/// Gives a pass's fault its signature. A wrong result does not say which op the
/// pass mishandled, but the smallest input that shows it does.

#ifndef ACCFUZZ_TRIAGE_CLASSIFY_NAMING_H
#define ACCFUZZ_TRIAGE_CLASSIFY_NAMING_H

#include "triage/Examiner.h"

namespace accfuzz {

/// The signatures that a fault could have once its input is reduced: its own,
/// unless it is provisional. For a reduced input, the first is the one.
std::vector<std::string> possibleSignatures(const Fault &fault,
                                            const PassRules *rules);

/// A fault with its final signature. A provisional one takes a reduction of its
/// `input`, for up to `seconds`.
Fault nameFault(const Examiner &examiner, const Fault &fault,
                double seconds = 30);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_CLASSIFY_NAMING_H
