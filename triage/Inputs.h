/// Files as MLIR developers keep them.

#ifndef ACCFUZZ_TRIAGE_INPUTS_H
#define ACCFUZZ_TRIAGE_INPUTS_H

#include "oracles/Oracle.h"

namespace accfuzz {

constexpr uint64_t maxInputBytes = 64 << 20;
constexpr unsigned maxInputNesting = 256;

/// A whole file, or its part between two `// -----` lines.
struct Chunk {
  /// Text or bytecode.
  std::string contents;
  /// How many lines of the file come before it.
  unsigned lineOffset = 0;
  /// Where it lies in the file.
  size_t begin = 0, end = 0;
  bool isFromFortran = false;

  /// Whether an `expected-error` comment in it asks for this rejection.
  bool expects(llvm::StringRef rejection) const;
  /// Why a verdict with no fault, rejection or failure still is not "ok". Empty
  /// if it is.
  std::string whyUnchecked(const Plan &plan, const Verdict &verdict) const;
};

bool isBytecode(llvm::StringRef contents);

/// By its extension, in either source form.
bool isFortranFile(llvm::StringRef path);

/// Whether MLIR text has a type, attribute or op of FIR or HLFIR.
bool usesFir(llvm::StringRef text);

/// Reads a file, or standard input for `-`, if it is within the size limit.
llvm::Expected<std::string> readInput(llvm::StringRef path);

/// Fails if MLIR's parser could overflow the stack on it.
llvm::Error checkNesting(llvm::StringRef path, llvm::StringRef contents);

/// Fails for a file that is empty, is not MLIR or nests too deeply.
llvm::Expected<std::vector<Chunk>> splitIntoChunks(llvm::StringRef path,
                                                   llvm::StringRef contents);

/// `limits`, with more time and memory for a large input.
Limits scaledFor(size_t inputBytes, Limits limits);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_INPUTS_H
