/// The reference interpreter. docs/programs.md gives its semantics.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_H
#define ACCFUZZ_RUNTIME_INTERPRETER_H

#include "runtime/Execution.h"
#include <cstdint>

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz {

/// The devices that a `device_type` clause can single out.
enum class Device { Nvidia, Radeon, Multicore, Host };

struct RunOptions {
  /// Chooses among clauses. It does not imply `singleMemory`.
  Device device = Device::Nvidia;
  std::string entry = "main";
  /// Decides the entry function's arguments, if it has any.
  uint64_t argumentSeed = 0;
  /// An op, a loop iteration and a memory element each cost one step.
  uint64_t stepLimit = 200'000;
  /// Host and device share their memory, so data clauses do nothing.
  bool singleMemory = false;
};

/// Runs one function of a verified module, which it leaves unchanged.
Execution interpret(mlir::Operation *module, const RunOptions &options = {});

/// The names of the module's functions that have a body, in order.
std::vector<std::string> definedFunctions(mlir::Operation *module);

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_INTERPRETER_H
