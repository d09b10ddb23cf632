/// Reads a user's file as MLIR, FIR or Fortran, and says who can judge it.

#ifndef ACCFUZZ_CLI_READER_H
#define ACCFUZZ_CLI_READER_H

#include "triage/Examiner.h"
#include "triage/Inputs.h"

namespace accfuzz {

struct Reading {
  std::vector<Chunk> chunks;
  /// The command's own examiners, or else the one that has fir-opt.
  llvm::ArrayRef<Examiner> judges;
  /// With no chunks: why the file was refused, in a sentence that names it.
  std::string problem;
  /// The problem is what is installed, and not the file.
  bool isUnsupported = false;
  /// With neither: flang's own fault, or its error in the source.
  Verdict lowering;
};

/// The files below a folder that `isWanted`, which also says what folders to go
/// into. It complains of what it cannot read, and counts the other files.
std::vector<std::string>
findInputs(const std::string &folder,
           llvm::function_ref<bool(const std::string &)> isWanted);

class Reader {
public:
  explicit Reader(llvm::ArrayRef<Examiner> examiners) : examiners(examiners) {}

  /// Whether the name says MLIR, FIR or Fortran, in either case.
  static bool hasKnownExtension(llvm::StringRef path);

  Reading read(const std::string &path, llvm::StringRef contents);
  /// For a command that needs IR: whatever else comes of a file is an error.
  llvm::Expected<Reading> readIr(const std::string &path,
                                 llvm::StringRef contents);

private:
  llvm::ArrayRef<Examiner> examiners;
  std::optional<Examiner> firExaminer;
};

} // namespace accfuzz

#endif // ACCFUZZ_CLI_READER_H
