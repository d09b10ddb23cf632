/// Helpers that several of omp's rules share.

#ifndef ACCFUZZ_GENERATORS_OMP_RULEHELPERS_H
#define ACCFUZZ_GENERATORS_OMP_RULEHELPERS_H

#include "generators/Generator.h"
#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"

namespace accfuzz::omp {

/// A type that a program's variable may have: any but the dialect's handles.
std::string dataType(const Grammar &grammar, Choices &choices);
std::string pointerType(const Grammar &grammar, Choices &choices);
std::string integerType(Choices &choices);

/// The length of a clause's list: mostly zero.
unsigned listLength(Choices &choices);

std::string i64Text(int64_t value);

/// A draft whose regions take statements if those of `owner` do.
Draft innerDraft(const Generator &generator, const Draft &owner,
                 llvm::StringRef opName);

/// Fills a region that may hold `count` ops and no more. Whatever `fill` emits
/// ahead of those, to make their operands, goes before `owner`.
void fillExactly(Generator &generator, Draft &owner, size_t count,
                 llvm::function_ref<void()> fill);

/// Puts what `fill` emits at the start of a region that is filled already.
void prepend(Generator &generator, Op &owner, llvm::function_ref<void()> fill);
/// Starts the region with a `cancel` or a `cancellation_point`.
void prependCancellation(Generator &generator, Op &owner,
                         llvm::StringRef construct, Choices &choices);

/// What `prependCancellation` needs.
inline constexpr const char *cancellation = "omp.cancel:cancel_directive=loop";

/// For `notInside`: the op is never drawn at random; only a rule emits it.
std::vector<llvm::StringRef> anyRegion();

/// An `omp.iterator`, which yields a map entry that `emitEntry` makes, if
/// given.
ValueId emitIterator(Generator &generator, Choices &choices,
                     llvm::function_ref<ValueId()> emitEntry = nullptr);

/// It is the outer leaf of a combined construct, such as `target teams`.
void markCombined(Op &op);
void markComposite(Op &op);
bool isComposite(const Op &op);

} // namespace accfuzz::omp

#endif // ACCFUZZ_GENERATORS_OMP_RULEHELPERS_H
