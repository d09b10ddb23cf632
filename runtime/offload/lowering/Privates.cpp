/// Private variables and reductions, from their recipes.

#include "runtime/offload/lowering/Translator.h"

using namespace mlir;

namespace accfuzz::offload {

/// A recipe's arguments are the variables themselves, never their copies.
Values Translator::runRecipe(Region &region, ValueRange arguments) {
  llvm::SaveAndRestore inner(frame, Frame());
  return inlineRegion(region, arguments);
}

void Translator::privatize(Privates &privates, Value operand, Value initial) {
  Operation *recipe = source.recipeOf(operand);
  Value variable = get(operand);
  if (!initial)
    initial = variable;
  Values made = runRecipe(recipe->getRegion(0), initial);
  if (made.size() != 1 || made[0] == initial ||
      made[0].getType() != variable.getType())
    unsupported("a recipe that does not yield a new variable");
  if (isOp(recipe, "acc.firstprivate.recipe"))
    onFirstThread([&] { runRecipe(recipe->getRegion(1), {initial, made[0]}); });
  privates.push_back({recipe, variable, made[0]});
  frame.copies.emplace_back(variableOf(variable), made[0]);
}

/// The combiner works on memory, so it gets a scratch copy of the old value.
void Translator::combine(const Private &reduction) {
  Region &combiner = reduction.recipe->getRegion(1);
  auto combineInto = [&](Value total) {
    if (runRecipe(combiner, {total, reduction.copy}) != Values{total})
      unsupported("a combiner that does not yield its first argument");
  };
  if (!isShared(reduction.variable)) {
    combineInto(reduction.variable);
    return;
  }
  updateAtomically(reduction.variable, [&](Value old) {
    Value scratch = allocate(memrefOf(reduction.variable));
    out.store(old, scratch);
    combineInto(scratch);
    return out.load(scratch);
  });
}

void Translator::finish(const Privates &privates) {
  for (const Private &one : llvm::reverse(privates)) {
    if (isOp(one.recipe, "acc.reduction.recipe"))
      onFirstThread([&] { combine(one); });
    runRecipe(one.recipe->getRegions().back(), {one.variable, one.copy});
  }
}

} // namespace accfuzz::offload
