/// The targets as RapidCheck properties.

#ifndef ACCFUZZ_FUZZERS_PROPERTIES_H
#define ACCFUZZ_FUZZERS_PROPERTIES_H

#include "fuzzers/Target.h"
#include <rapidcheck/Gen.h>

namespace accfuzz {

/// Input for a generator. It shrinks by dropping statements and zeroing parts.
struct Sample {
  std::vector<uint8_t> bytes;
  const Grammar *grammar = nullptr;
  InputKind kind = InputKind::Valid;
};

/// RapidCheck shows a failing sample as the MLIR that it stands for.
void showValue(const Sample &sample, std::ostream &out);

/// `kind` is not `Text`.
rc::Gen<Sample> arbitrarySample(const Grammar &grammar, InputKind kind);

/// The body of a property: draws a sample, and fails if the target's oracles
/// find a fault in it that is not `known`.
void assertNoNewFault(Session &session, const Target &target,
                      const llvm::StringSet<> &known);

/// For the body of a property: fails if a registered pass, `name{options}`,
/// crashes on the sample, leaves invalid IR or changes what it computes. Checks
/// that were left out become the case's tags.
void assertPassIsSound(Session &session, const std::string &pass,
                       const Sample &sample);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_PROPERTIES_H
