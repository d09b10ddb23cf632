/// Reading and writing whole files, with errors that name them.

#ifndef ACCFUZZ_TRIAGE_FILES_H
#define ACCFUZZ_TRIAGE_FILES_H

#include "llvm/Support/JSON.h"

namespace accfuzz {

llvm::Expected<std::string> readFile(const llvm::Twine &path);

/// Afterwards the file is whole or as it was, even on a full disk.
llvm::Error writeFile(const llvm::Twine &path, llvm::StringRef contents);

/// The entries of a folder, sorted. With `recursive`, the files below it.
llvm::Expected<std::vector<std::string>> listFolder(const llvm::Twine &folder,
                                                    bool recursive = false);

/// Indented, with a final newline.
std::string prettyJson(const llvm::json::Value &value);

/// Any bytes as a JSON string: what is not UTF-8 is replaced.
llvm::json::Value jsonText(llvm::StringRef text);
llvm::json::Value jsonTexts(const std::map<std::string, std::string> &texts);

/// One word for a POSIX shell.
std::string shellQuoted(llvm::StringRef text);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_FILES_H
