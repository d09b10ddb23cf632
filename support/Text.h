/// Any bytes as text for JSON, a shell or a terminal, and back.

#ifndef ACCFUZZ_SUPPORT_TEXT_H
#define ACCFUZZ_SUPPORT_TEXT_H

#include "llvm/Support/JSON.h"
#include <map>

namespace accfuzz {

/// Fails for nesting so deep that LLVM's parser would overflow the stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// Indented, with a final newline.
std::string prettyJson(const llvm::json::Value &value);

/// What is not UTF-8 is replaced.
std::string asUtf8(llvm::StringRef text);
llvm::json::Value jsonTexts(const std::map<std::string, std::string> &texts);

/// One word for a POSIX shell.
std::string shellQuoted(llvm::StringRef text);
/// The words of a stored line, each quoted and after a space. Only quotes and
/// backslashes have a meaning in it.
std::string requoted(llvm::StringRef line);

/// `text` with no control characters but line breaks, which could steer a
/// terminal, and with each line after `margin`.
std::string forTerminal(llvm::StringRef text, llvm::StringRef margin = "");

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_TEXT_H
