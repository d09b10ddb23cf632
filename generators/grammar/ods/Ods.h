/// Reads a dialect's definition with MLIR's TableGen library.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_ODS_ODS_H
#define ACCFUZZ_GENERATORS_GRAMMAR_ODS_ODS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace accfuzz {

struct OdsSource {
  std::string file;
  std::vector<std::string> includeFolders;
  /// May be empty if the file defines ops of one dialect only.
  std::string dialect;
};

/// An encoded `OdsDescription`, for `Grammar::load`. On some mistakes in the
/// file, TableGen prints an error and exits.
llvm::Expected<std::string> readOds(const OdsSource &source);

/// C++ that calls each op's generated builders, setters and removers, through
/// the macros of `oracles/core/OdsBuilders.h`.
llvm::Expected<std::string> writeBuilderCalls(const OdsSource &source);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_ODS_ODS_H
