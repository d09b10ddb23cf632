/// What most dialects mean by an op's traits and names. For an op that no rule
/// speaks of, the generator takes these guesses, and the verifier has the last
/// word.

#ifndef ACCFUZZ_GENERATORS_CUSTOMS_H
#define ACCFUZZ_GENERATORS_CUSTOMS_H

#include "generators/Generator.h"

namespace accfuzz {

/// Decides members that hang together: a loop's bounds, a callee and its
/// arguments, a shaped operand and its indices.
void prepareByCustom(Generator &generator, Draft &draft, Choices &choices);

/// The type that the op's first type attribute holds; null if none is known.
const TypeInfo *declaredType(const Grammar &grammar, const Op &op);

/// The part that is made of `i32` or `f32`, which few verifiers object to; all
/// if there is none.
TypeConstraint plainest(const TypeConstraint &allowed);

/// An attribute for the draft: short, and with a plain type, more often than
/// `generateAttribute` would make it.
std::string modestAttribute(const Generator &generator, const Draft &draft,
                            AttrKind kind, Choices &choices);

/// What an operand group of a loop is for.
bool isLoopBound(const ValueSpec &group);
bool isCarried(const ValueSpec &group);

/// Gives each region its arguments, and what it yields.
void fillRegionsByCustom(Generator &generator, Draft &draft, Choices &choices);

/// The op that ends the owner's region; empty if the dialect has none.
llvm::StringRef terminatorFor(const Grammar &grammar, const OpSpec &owner,
                              unsigned region, Choices &choices);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CUSTOMS_H
