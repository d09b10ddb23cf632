/// Generates whole programs. docs/programs.md says what they contain.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_PROGRAM_H
#define ACCFUZZ_GENERATORS_PROGRAM_PROGRAM_H

#include "generators/Choices.h"
#include "generators/acc/AccRules.h"
#include <string>

namespace accfuzz {

/// The MLIR text of a module whose `@main` prints its results. It has one right
/// output, the same for every device type, launch size and schedule, and with
/// one memory or two. Each record of `choices` makes one statement.
std::string generateProgram(Choices &choices,
                            const Grammar &grammar = accGrammar());

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_PROGRAM_PROGRAM_H
