/// Shrinks an input while it keeps its signature.

#ifndef ACCFUZZ_TRIAGE_REDUCE_REDUCER_H
#define ACCFUZZ_TRIAGE_REDUCE_REDUCER_H

#include "generators/case/Case.h"
#include "triage/Examiner.h"

namespace accfuzz {

/// The fault as a smaller `input` shows it in a fresh process. After `seconds`
/// of CPU time it stops, and leaves `isReduced` unset. With `keepsForm`, it
/// only takes text away.
Fault reduce(const Examiner &examiner, Fault fault, double seconds,
             bool keepsForm = false);

/// Whether a candidate still shows the fault. The last that does is the result.
using StillFails = llvm::function_ref<bool(const std::string &)>;

/// Drops ops, regions, clauses, device types and arguments, keeping parallel
/// arrays in step. `source`, in generic form, must fail. With `passRules`, it
/// also drops the input features that the fault does not need, and gains none.
/// With `keepsRecipes`, a reduction recipe stays whole or goes.
void reduceStructure(Case source, StillFails stillFails,
                     llvm::function_ref<bool()> hasTime,
                     const PassRules *passRules, bool keepsRecipes);

/// Drops lines, bracketed groups and tokens, for text that does not parse.
void reduceTokens(std::string text, StillFails stillFails,
                  llvm::function_ref<bool()> hasTime);

/// Tries to remove ever shorter runs out of `size()` things. `remove` says
/// whether the run is gone, in which case later things have moved up.
void removeRuns(llvm::function_ref<size_t()> size,
                llvm::function_ref<bool(size_t start, size_t length)> remove,
                llvm::function_ref<bool()> hasTime);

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

#endif // ACCFUZZ_TRIAGE_REDUCE_REDUCER_H
