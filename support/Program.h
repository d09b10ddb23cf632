/// Runs another program under the limits that `guarded` puts on our own code.

#ifndef ACCFUZZ_SUPPORT_PROGRAM_H
#define ACCFUZZ_SUPPORT_PROGRAM_H

#include "support/Guard.h"

namespace accfuzz {

struct ProgramRun {
  std::string output, errors;
  /// 127 if it could not be started.
  int status = 0;
  /// The signal that ended it, or zero.
  int signal = 0;
  /// The limit at which it was aborted, if any.
  std::optional<Crash::Kind> limit;

  /// Why the run says nothing about its input: the program could not be
  /// started, or was stopped from outside. Else empty.
  std::string whyNotRun() const;
};

/// `command[0]` is a path. The time limit starts anew whenever the program
/// writes to its output. A crash dump has function names throughout only with
/// `symbolizes`, which takes from a fraction of a second to several.
ProgramRun runProgram(llvm::ArrayRef<std::string> command,
                      llvm::StringRef input, Limits limits,
                      bool symbolizes = false);

/// The crash that ended an LLVM program, if one did, with the stack that it
/// printed.
std::optional<Crash> crashOf(const ProgramRun &run);

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_PROGRAM_H
