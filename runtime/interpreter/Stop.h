/// How a run ends early. The exception crosses only the interpreter's own
/// frames, never MLIR's, and `interpret` catches it.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_STOP_H
#define ACCFUZZ_RUNTIME_INTERPRETER_STOP_H

#include "runtime/Execution.h"
#include "llvm/ADT/Twine.h"

namespace accfuzz::interpreter {

struct Stop {
  Execution::Status status;
  std::string reason;
};

/// The program has undefined behaviour.
[[noreturn]] inline void undefined(const llvm::Twine &reason) {
  throw Stop{Execution::Status::Undefined, reason.str()};
}

/// The program may be right, but the interpreter cannot say what it gives.
[[noreturn]] inline void unsupported(const llvm::Twine &reason) {
  throw Stop{Execution::Status::Unsupported, reason.str()};
}

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_STOP_H
