/// The `private`, `firstprivate` and `reduction` clauses.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_PRIVATES_H
#define ACCFUZZ_RUNTIME_INTERPRETER_PRIVATES_H

#include "runtime/interpreter/Machine.h"

namespace accfuzz::interpreter {

/// The private copies of one gang, loop or iteration. From `add` until
/// `finish`, all aliases of a variable refer to its copy.
class Privates {
public:
  explicit Privates(Machine &machine)
      : machine(machine), outer(machine.frame->replacements.size()) {}

  /// Runs the recipe of a clause operand. A firstprivate
  /// starts from `initial` if there is one, else from the variable.
  void add(mlir::Value operand, std::optional<Datum> initial = {});
  void addAll(const Values &operands);
  /// A scalar that is firstprivate by default, so has no recipe.
  void addImplicit(const Datum &variable, const Datum &initial);

  /// Combines reductions into their variables and destroys the copies. With
  /// `concurrently`, others may be combining into the same variables.
  void finish(bool concurrently);

private:
  struct Copy {
    mlir::Operation *recipe;
    Datum variable;
    Datum copy;
  };

  Machine &machine;
  size_t outer;
  llvm::SmallVector<Copy, 2> copies;
};

/// Sets `Execution::namesOriginalOfPrivate` if the op's region does.
void noteOriginalNames(Machine &machine, mlir::Operation *op);

/// The op that defines a clause operand. Its result is an alias of the
/// variable, until a construct privatizes that.
void describePrivate(Machine &machine, mlir::Operation *op);

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_PRIVATES_H
