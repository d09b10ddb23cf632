/// Token-level mutation of MLIR text, for the parsers' error paths.

#ifndef ACCFUZZ_GENERATORS_TEXTMUTATOR_H
#define ACCFUZZ_GENERATORS_TEXTMUTATOR_H

#include "generators/Choices.h"
#include "generators/Grammar.h"

namespace accfuzz {

/// The dialect's op names, keywords, property names, attributes and types.
std::vector<std::string> makeDictionary(const Grammar &grammar);

/// Deletes, repeats, swaps, replaces or inserts one token, bracketed group,
/// clause or line.
std::string mutateTokens(llvm::StringRef text,
                         llvm::ArrayRef<std::string> dictionary,
                         Choices &choices);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_TEXTMUTATOR_H
