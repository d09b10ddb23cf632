/// libFuzzer's custom mutator. It only speeds things up: any bytes are a valid
/// input to every target, so engines that ignore it work too.

#ifndef ACCFUZZ_FUZZERS_MUTATOR_H
#define ACCFUZZ_FUZZERS_MUTATOR_H

#include "fuzzers/Target.h"

namespace accfuzz {

/// libFuzzer flags that suit these targets. Its entropic schedule takes as long
/// as the cases themselves, and hit counts only fill the corpus with long
/// cases.
constexpr const char *tunedFlags[] = {"-entropic=0", "-use_counters=0",
                                      "-print_funcs=0"};

/// False while libFuzzer is still replaying its corpus.
bool hasMutated();

/// Tells the mutator what this process fuzzes.
void mutateFor(const Grammar &grammar, const Target &target);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_MUTATOR_H
