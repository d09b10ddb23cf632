#include "runtime/interpreter/Machine.h"

#include "mlir/IR/OpDefinition.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace accfuzz::interpreter {

Datum Machine::get(Value value) const {
  auto found = frame->values.find(value);
  if (found == frame->values.end())
    unsupported("a value that has not been computed");
  Datum datum = found->second;
  if (!datum.view)
    return datum;
  for (const auto &[original, copy] : frame->replacements) {
    if (datum.view->buffer != original->buffer)
      continue;
    if (*datum.view != *original)
      unsupported("a second view of a privatized variable");
    datum.view = copy.view;
    datum.deviceAddress = false;
  }
  return datum;
}

Data Machine::get(ValueRange values) const {
  Data data;
  for (Value value : values)
    data.push_back(get(value));
  return data;
}

void Machine::setResults(Operation *op, ArrayRef<Datum> data) {
  if (op->getNumResults() != data.size())
    unsupported("a region yields another number of values than its op has");
  for (auto [result, datum] : llvm::zip(op->getResults(), data))
    set(result, datum);
}

int64_t Machine::integer(Value value) const {
  widthOf(value.getType());
  Datum datum = get(value);
  if (datum.poison)
    undefined("poison is used, as after a forbidden overflow");
  return datum.bits;
}

Datum Machine::memref(Value value) const {
  Datum datum = get(value);
  if (datum.poison)
    undefined("a poison memref is used");
  if (!datum.view)
    unsupported("the type " + showType(value.getType()));
  return datum;
}

void Machine::addSteps(uint64_t steps) {
  if (steps > options.stepLimit - stepsTaken)
    throw Stop{Execution::Status::StepLimit,
               "more than " + std::to_string(options.stepLimit) + " steps"};
  stepsTaken += steps;
}

/// The successor that a `cf` terminator takes, and the operands it passes.
static std::pair<Block *, ValueRange> branch(Machine &machine, Operation *op) {
  OperandRange operands = op->getOperands();
  if (isOp(op, "cf.br"))
    return {op->getSuccessor(0), operands};
  unsigned taken = 0;
  if (isOp(op, "cf.cond_br")) {
    taken = machine.isTrue(operands[0]) ? 0 : 1;
  } else if (isOp(op, "cf.switch")) {
    int64_t flag = machine.integer(operands[0]);
    if (auto cases = attribute<DenseIntElementsAttr>(op, "case_values"))
      for (auto [index, value] : llvm::enumerate(cases.getValues<APInt>()))
        if (taken == 0 && value.trySExtValue() == flag)
          taken = index + 1;
  } else {
    unsupported("an unknown op");
  }
  size_t first = 1;
  for (unsigned skipped = 0; skipped < taken; ++skipped)
    first += op->getSuccessor(skipped)->getNumArguments();
  Block *next = op->getSuccessor(taken);
  return {next, operands.slice(first, next->getNumArguments())};
}

static bool leavesRegion(Operation *op) {
  static constexpr std::array<StringRef, 7> names = {
      "acc.yield",
      "scf.yield",
      "acc.terminator",
      "func.return",
      "scf.condition",
      "scf.reduce",
      "memref.alloca_scope.return"};
  return llvm::is_contained(names, op->getName().getStringRef());
}

Data Machine::run(Region &region, ArrayRef<Datum> arguments) {
  constexpr unsigned maxDepth = 200;
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (depth > maxDepth)
    throw Stop{Execution::Status::StepLimit, "calls or regions nest too deep"};
  if (region.empty())
    return {};

  Operation *owner = current;
  Block *block = &region.front();
  Data passed(arguments);
  while (true) {
    if (block->getNumArguments() != passed.size())
      unsupported("a region has unexpected arguments");
    for (auto [argument, datum] : llvm::zip(block->getArguments(), passed))
      set(argument, datum);
    if (block->empty() || !block->back().hasTrait<OpTrait::IsTerminator>())
      unsupported("a block has no known terminator");
    addSteps(1);
    for (Operation &op : llvm::drop_end(*block)) {
      current = &op;
      addSteps(1);
      module.handler (&op)(*this, &op);
    }
    current = &block->back();
    if (leavesRegion(current)) {
      if (isOp(current, "acc.terminator") &&
          isOp(region.getParentOp(), "func.func"))
        unsupported("acc.terminator ends a function");
      Data results = get(current->getOperands());
      current = owner;
      return results;
    }
    auto [next, operands] = branch(*this, current);
    block = next;
    passed = get(operands);
  }
}

Data Machine::runRecipe(Region &region, ArrayRef<Datum> arguments) {
  // What a recipe allocates outlives it, so its stack is never released.
  Frame inner;
  llvm::SaveAndRestore entered(frame, &inner);
  return run(region, arguments);
}

Data Machine::call(Operation *function, ArrayRef<Datum> arguments) {
  Frame inner;
  llvm::SaveAndRestore entered(frame, &inner);
  Data results = run(function->getRegion(0), arguments);
  for (Buffer *buffer : inner.stack)
    buffer->alive = false;
  return results;
}

} // namespace accfuzz::interpreter
