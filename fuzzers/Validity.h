/// Whether the generators still suit the dialect under test.

#ifndef ACCFUZZ_FUZZERS_VALIDITY_H
#define ACCFUZZ_FUZZERS_VALIDITY_H

#include "fuzzers/Target.h"
#include "triage/Examiner.h"

namespace accfuzz {

/// If the compiler refuses most inputs of this kind: how many, and its
/// commonest reasons. Else empty.
std::string describeRefusals(Session &session, InputKind kind, Limits limits);

/// Why a campaign would be wasted; empty if it would not. A dialect with no
/// hand-written rules is fuzzed however few of its cases are valid.
std::string whyMostlyInvalid(const Examiner &examiner);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_VALIDITY_H
