/// MLIR text as tokens, for text that need not parse.

#ifndef ACCFUZZ_GENERATORS_CASE_TOKENS_H
#define ACCFUZZ_GENERATORS_CASE_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace accfuzz {

/// Removes the first token from `text`. A token keeps the white space after it,
/// so the tokens joined are the text again. A comment is one token.
llvm::StringRef takeToken(llvm::StringRef &text);
std::vector<llvm::StringRef> tokenize(llvm::StringRef text);

/// Whether `name` needs no quotes as a symbol or attribute name.
bool isBareIdentifier(llvm::StringRef name);

/// 1 for an opening bracket of any kind, -1 for a closing one, else 0.
int bracketStep(llvm::StringRef token);

/// The index after the bracket that closes the one at `start`; `start + 1` if
/// that token opens nothing or is never closed.
size_t endOfGroup(llvm::ArrayRef<llvm::StringRef> tokens, size_t start);

/// The bracketed group that `text` starts with.
llvm::StringRef leadingGroup(llvm::StringRef text);

/// How deep the brackets nest.
unsigned nestingDepth(llvm::StringRef text);

/// The elements of `[a, b]` or `array<i32: a, b>`.
llvm::SmallVector<llvm::StringRef> listElements(llvm::StringRef list);

/// `[a, b]`, or what stands between `open` and `close`; empty for no elements.
std::string listText(llvm::ArrayRef<std::string> elements,
                     llvm::StringRef open = "[", llvm::StringRef close = "]");

/// A list of the same kind as `list`, with other elements.
std::string withElements(llvm::StringRef list,
                         llvm::ArrayRef<llvm::StringRef> elements);

/// `array<i32: 1, 2>`.
std::string denseI32Array(llvm::ArrayRef<int32_t> numbers);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CASE_TOKENS_H
