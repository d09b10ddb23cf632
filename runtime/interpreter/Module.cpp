#include "runtime/interpreter/Module.h"

#include "runtime/interpreter/Stop.h"

using namespace mlir;

namespace accfuzz::interpreter {

SmallVector<Operation *> opsWithin(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  return ops;
}

Module::Module(Operation *root, Device device) : device(device) {
  // Not a SymbolTable: acc.routine has a name but is no symbol.
  for (Region &region : root->getRegions())
    for (Operation &op : region.getOps())
      if (auto name = attribute<StringAttr>(&op, "sym_name"))
        symbols.try_emplace(name.getValue(), &op);
}

Handler Module::handler(Operation *op) {
  static const OpTable table = [] {
    OpTable all;
    for (auto *add :
         {addIntegerOps, addFloatOps, addControlOps, addMemRefOps, addDataOps,
          addQueueOps, addComputeOps, addLoopOps, addAtomicOps})
      add(all);
    return all;
  }();
  Handler &known = handlers[op->getName()];
  if (!known && op->isRegistered())
    known = table.lookup(op->getName().getStringRef());
  if (!known)
    unsupported("an unknown op");
  return known;
}

const Clauses &Module::clauses(Operation *op) {
  std::unique_ptr<Clauses> &known = clausesOf[op];
  if (!known)
    known = std::make_unique<Clauses>(readClauses(op, device));
  return *known;
}

const Module::Contents &Module::contents(Operation *op) {
  if (auto known = contentsOf.find(op); known != contentsOf.end())
    return *known->second;
  auto found = std::make_unique<Contents>();
  SmallVector<Operation *> ops = opsWithin(op);
  for (Operation *inner : llvm::drop_begin(ops)) {
    if (isOp(inner, "memref.get_global"))
      found->globalUses.push_back(inner);
    else if (isOp(inner, "acc.loop") && clauses(inner).gang)
      found->hasGangLoop = true;
    for (Value operand : inner->getOperands())
      if (isa<BaseMemRefType>(operand.getType()) &&
          !op->isAncestor(operand.getParentRegion()->getParentOp()) &&
          !llvm::is_contained(found->liveIns, operand))
        found->liveIns.push_back(operand);
  }
  return *(contentsOf[op] = std::move(found));
}

Operation *Module::recipeOf(Value operand) {
  Operation *clause = operand.getDefiningOp();
  auto name = clause ? attribute<SymbolRefAttr>(clause, "recipe") : nullptr;
  Operation *recipe = name ? lookup(name.getLeafReference()) : nullptr;
  if (!isOp(recipe,
            (clause ? clause->getName().getStringRef() : "").str() + ".recipe"))
    unsupported("a private variable without its recipe");
  if (!clauses(clause).bounds.empty())
    unsupported("a private sub-array");
  return recipe;
}

StringRef Module::boundName(Operation *function) {
  for (StringRef name : routineNames(function))
    if (Operation *routine = lookup(name); isOp(routine, "acc.routine"))
      if (StringRef bound = clauses(routine).bindName; !bound.empty())
        return bound;
  return {};
}

void Module::checkSupported() const {
  for (Operation *op : llvm::make_second_range(symbols))
    if (isOp(op, "acc.global_ctor") || isOp(op, "acc.global_dtor"))
      unsupported("acc.global_ctor and acc.global_dtor");
  for (Operation *op : llvm::make_second_range(symbols)) {
    if (!isDefinedFunction(op) || (!op->hasAttr("acc.routine_info") &&
                                   !op->hasAttr("acc.specialized_routine")))
      continue;
    for (Operation *inner : opsWithin(op)) {
      if (!isOp(inner, "memref.get_global"))
        continue;
      Operation *global =
          lookup(attribute<FlatSymbolRefAttr>(inner, "name").getValue());
      if (global && !global->hasAttr("constant") &&
          !global->hasAttr("acc.declare"))
        unsupported("a routine uses a global variable without acc.declare");
    }
  }
}

} // namespace accfuzz::interpreter
