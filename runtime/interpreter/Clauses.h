/// The clauses of an acc op that apply to one device, as plain data.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_CLAUSES_H
#define ACCFUZZ_RUNTIME_INTERPRETER_CLAUSES_H

#include "mlir/IR/Value.h"
#include "runtime/Interpreter.h"

namespace accfuzz::interpreter {

using Values = llvm::SmallVector<mlir::Value, 3>;

/// A clause that may stand alone or have arguments, like `async` or `wait`.
struct Clause {
  bool present = false;
  Values arguments;
  /// It was given for `device_type(*)`.
  bool fromStar = false;

  explicit operator bool() const { return present; }
  mlir::Value argument() const {
    return arguments.empty() ? mlir::Value() : arguments.front();
  }
};

struct Clauses {
  enum class Default { Unset, None, Present };
  enum class Mode { Seq, Auto, Independent };

  mlir::Value ifCondition;
  Clause self, async, wait;
  mlir::Value deviceNumber;
  Values data, privates, firstprivates, reductions;

  // Compute and data constructs.
  Clause numGangs, numWorkers, vectorLength;
  Default defaultData = Default::Unset;
  bool combined = false;
  bool finalize = false;
  bool ifPresent = false;

  // Loops.
  Values lower, upper, step;
  llvm::SmallVector<bool> inclusive;
  Mode mode = Mode::Seq;
  Clause gang, worker, vector, tile;
  mlir::Value gangNum, gangDim, gangStatic;
  int64_t collapse = 1;
  /// For any device type, since a pass may choose another than the run.
  Values allTileSizes;

  // Data entry and exit ops.
  Values bounds;
  bool implicit = false;
  bool zero = false;
  bool alwaysIn = false;
  bool alwaysOut = false;

  // Routines.
  llvm::StringRef bindName;
};

/// Reads the op's own attributes and operand groups. It calls none of the
/// dialect's hand-written accessors, which are among the code under test.
Clauses readClauses(mlir::Operation *op, Device device);

/// The `acc.routine` ops that a function's `acc.routine_info` names.
llvm::SmallVector<llvm::StringRef> routineNames(mlir::Operation *function);

/// How a global's `acc.declare` starts the device's copy.
enum class Declared { No, Copied, Created };
Declared readDeclare(mlir::Operation *global);

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_CLAUSES_H
