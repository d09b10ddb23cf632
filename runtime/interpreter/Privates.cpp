#include "runtime/interpreter/Privates.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace accfuzz::interpreter {

void Privates::add(Value operand, std::optional<Datum> initial) {
  Operation *recipe = machine.module.recipeOf(operand);
  Datum variable = machine.memref(operand);
  Datum source = initial.value_or(variable);
  Time start = machine.order.tick();
  Data made = machine.runRecipe(recipe->getRegion(0), source);
  if (made.size() != 1 || !made[0].view ||
      made[0].view->buffer->createdAt < start ||
      made[0].view->sizes != variable.view->sizes ||
      made[0].view->buffer->element != variable.view->buffer->element)
    unsupported(
        "a recipe that does not yield a new variable like the original");
  if (isOp(recipe, "acc.firstprivate.recipe"))
    machine.runRecipe(recipe->getRegion(1), {source, made[0]});
  copies.push_back({recipe, variable, made[0]});
  machine.frame->replacements.push_back({variable.view, made[0]});
  made[0].view->buffer->reductionCopy = isOp(recipe, "acc.reduction.recipe");
}

void Privates::addAll(const Values &operands) {
  for (Value operand : operands)
    add(operand);
}

void Privates::addImplicit(const Datum &variable, const Datum &initial) {
  Datum copy = machine.allocate(variable.view->buffer->element, {});
  machine.copy(initial, copy);
  copy.view->buffer->implicitPrivate = true;
  machine.frame->replacements.push_back({variable.view, copy});
}

void Privates::finish(bool concurrently) {
  machine.frame->replacements.truncate(outer);
  for (const auto &[recipe, variable, copy] : llvm::reverse(copies)) {
    if (isOp(recipe, "acc.reduction.recipe")) {
      llvm::SaveAndRestore atomic(machine.atomic, concurrently);
      // Each gang is meant to add its part, so that is not redundant work.
      llvm::SaveAndRestore shared(machine.gang.partitioned, {true, true, true});
      Data combined = machine.runRecipe(recipe->getRegion(1), {variable, copy});
      if (combined.size() != 1 || combined[0].view != variable.view)
        unsupported("a combiner that does not yield its first argument");
    }
    machine.runRecipe(recipe->getRegions().back(), {variable, copy});
  }
}

void noteOriginalNames(Machine &machine, Operation *op) {
  const Clauses &clauses = machine.module.clauses(op);
  for (Value operand : llvm::concat<const Value>(
           clauses.privates, clauses.firstprivates, clauses.reductions))
    if (Operation *clause = operand.getDefiningOp();
        clause && clause->getNumOperands() != 0)
      machine.execution.namesOriginalOfPrivate |= llvm::is_contained(
          machine.module.contents(op).liveIns, clause->getOperand(0));
}

void describePrivate(Machine &machine, Operation *op) {
  auto takesClause = [](Operation *user) {
    return user->getNumRegions() == 1 && user->hasAttr("operandSegmentSizes");
  };
  if (!op->use_empty() && llvm::none_of(op->getUsers(), takesClause))
    unsupported("a private variable that belongs to no construct");
  Datum variable = machine.memref(op->getOperand(0));
  variable.entry = nullptr;
  machine.set(op->getResult(0), variable);
}

} // namespace accfuzz::interpreter
