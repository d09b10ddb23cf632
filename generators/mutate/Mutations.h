/// Ways to break a valid case: in one rule, or in its text.

#ifndef ACCFUZZ_GENERATORS_MUTATE_MUTATIONS_H
#define ACCFUZZ_GENERATORS_MUTATE_MUTATIONS_H

#include "generators/Choices.h"
#include "generators/case/Case.h"
#include "generators/grammar/Grammar.h"

namespace accfuzz {

/// Mutates one op of the dialect in one way. Returns what it did, or nothing if
/// the case has no such op. The op's clauses are not decoded again: they mean
/// something only once MLIR has accepted the attributes' kinds.
llvm::StringRef breakOneRule(Case &source, Choices choices);

/// The same, but always a device type that is given two clauses, or one twice.
void repeatOneDevice(Case &source, Choices choices);

/// The dialect's op names, keywords, property names, attributes and types.
std::vector<std::string> makeDictionary(const Grammar &grammar);

/// Deletes, repeats, swaps, replaces or inserts one token, bracketed group,
/// clause or line.
std::string mutateTokens(llvm::StringRef text,
                         llvm::ArrayRef<std::string> dictionary,
                         Choices &choices);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_MUTATE_MUTATIONS_H
