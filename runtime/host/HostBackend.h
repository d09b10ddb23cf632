/// Runs programs as machine code, through MLIR's own lowering and JIT.

#ifndef ACCFUZZ_RUNTIME_HOST_HOSTBACKEND_H
#define ACCFUZZ_RUNTIME_HOST_HOSTBACKEND_H

#include "runtime/Execution.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz {

struct HostOptions {
  /// It takes no arguments, and returns nothing or one number.
  std::string entry = "main";
  /// To exceed it gives `Status::StepLimit`.
  unsigned timeoutSeconds = 10;
};

/// Runs a verified module, with or without acc ops, on one thread with one
/// memory, and leaves it unchanged. Only the status, the output and the
/// returned value are filled in. It all happens in a child process: a program
/// that crashes gives `Status::Undefined`, and one that cannot be lowered
/// `Status::Unsupported`.
Execution runOnHost(mlir::Operation *module, const HostOptions &options = {});

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_HOST_HOSTBACKEND_H
