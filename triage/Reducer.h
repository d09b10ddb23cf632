/// Shrinks an input while it keeps its signature.

#ifndef ACCFUZZ_TRIAGE_REDUCER_H
#define ACCFUZZ_TRIAGE_REDUCER_H

#include "triage/Examiner.h"

namespace accfuzz {

struct Reduction {
  std::string input;
  /// As the reduced input shows it, in a fresh process.
  Fault fault;
  /// False if the time ran out.
  bool isComplete = true;
};

/// Stops after `seconds` of CPU time with what it has. At worst that is `input`
/// itself. With `keepsForm`, it only takes text away.
Reduction reduce(const Examiner &examiner, const std::string &input,
                 const Fault &fault, double seconds, bool keepsForm = false);

/// Whether a candidate still shows the fault. The last that does is the result.
using StillFails = llvm::function_ref<bool(const std::string &)>;

/// Drops ops, regions, clauses, device types and arguments, keeping parallel
/// arrays in step. `source`, in generic form, must fail. With `passRules`, it
/// also sheds the traits that the fault does not need, and gains none. With
/// `keepsRecipes`, a reduction recipe stays whole or goes.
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

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_REDUCER_H
