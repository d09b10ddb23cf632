/// The ways to make a case smaller.

#ifndef ACCFUZZ_TRIAGE_EDITS_H
#define ACCFUZZ_TRIAGE_EDITS_H

#include "generators/Case.h"

namespace accfuzz {

/// Changes one op in a copy of the case that the edit was listed for.
using Edit = std::function<void(Case &, Op &)>;

/// Edits that simplify `op`, boldest first. They may leave values undefined.
std::vector<Edit> editsFor(const Case &source, const Op &op);

/// Whether the op looks as if it ends its block.
bool isTerminator(const Op &op);

/// Gives each value that has lost its definition a new one, and drops function
/// arguments that have lost their uses.
void redefineValues(Case &source);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_EDITS_H
