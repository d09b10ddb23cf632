/// For ops with no hand-written rule: guesses, from traits and member names, at
/// what the C++ verifier wants.

#ifndef ACCFUZZ_GENERATORS_SYNTAX_HEURISTICS_H
#define ACCFUZZ_GENERATORS_SYNTAX_HEURISTICS_H

#include "generators/Generator.h"

namespace accfuzz {

/// Decides members that must agree: a loop's bounds, a callee and its
/// arguments, a shaped operand and its indices.
void prepareHeuristically(Generator &generator, Draft &draft, Choices &choices);

/// The type that the op's first type attribute holds; null if none is known.
const TypeInfo *declaredType(const Grammar &grammar, const Op &op);

/// The allowed types whose element is `i32` or `f32`, which few verifiers
/// reject; all of them if there is none.
TypeConstraint preferI32OrF32(const TypeConstraint &allowed);

/// Like `generateAttribute`, but favours short values and common types, which a
/// verifier is more likely to accept.
std::string simpleAttribute(const Generator &generator, const Draft &draft,
                            AttrKind kind, Choices &choices);

/// What an operand group of a loop is for.
bool isLoopBound(const ValueSpec &group);
bool isCarried(const ValueSpec &group);

/// Gives each region its arguments, and what it yields.
void fillRegionsHeuristically(Generator &generator, Draft &draft,
                              Choices &choices);

/// The op that ends the owner's region; empty if the dialect has none.
llvm::StringRef terminatorFor(const Grammar &grammar, const OpSpec &owner,
                              unsigned region, Choices &choices);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_SYNTAX_HEURISTICS_H
