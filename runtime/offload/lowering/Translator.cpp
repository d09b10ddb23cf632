#include "runtime/offload/lowering/Translator.h"

#include "mlir/IR/OpDefinition.h"
#include "runtime/offload/lowering/Lowering.h"

using namespace mlir;

namespace accfuzz::offload {

Value variableOf(Value memref) {
  while (isOp(memref.getDefiningOp(), "memref.cast"))
    memref = memref.getDefiningOp()->getOperand(0);
  return memref;
}

Value Translator::get(Value value) {
  Value result = values.lookupOrNull(value);
  if (!result)
    unsupported("a use of a value that only describes a clause");
  for (auto [variable, copy] : frame.copies)
    if (variableOf(result) == variable)
      result = copy;
  if (result.getType() != value.getType())
    result = out.value("memref.cast", result, memrefOf(value));
  return result;
}

Values Translator::get(ValueRange range) {
  Values result;
  for (Value value : range)
    result.push_back(get(value));
  return result;
}

static bool leavesRegion(Operation *op) {
  return op->hasTrait<OpTrait::IsTerminator>() && op->getNumSuccessors() == 0;
}

/// Depth first, so that each block comes after those that dominate it.
static void listReachable(Block *block, SmallVector<Block *> &blocks) {
  if (llvm::is_contained(blocks, block))
    return;
  if (block->empty() || !block->back().hasTrait<OpTrait::IsTerminator>())
    unsupported("a block has no known terminator");
  blocks.push_back(block);
  for (Block *next : block->getSuccessors())
    listReachable(next, blocks);
}

/// An inlined region's arguments are mapped already, and it ends in scf.yield.
void Translator::translateBlocks(Region &from, Region &to, bool inlined) {
  if (from.empty())
    return;
  OpBuilder::InsertionGuard guard(out);
  SmallVector<Block *> blocks;
  listReachable(&from.front(), blocks);
  for (Block *block : blocks) {
    Block *made = &to.emplaceBlock();
    values.map(block, made);
    if (!inlined || !block->isEntryBlock())
      for (Value argument : block->getArguments())
        values.map(argument,
                   made->addArgument(argument.getType(), out.getUnknownLoc()));
  }
  for (Block *block : blocks) {
    out.setInsertionPointToEnd(values.lookup(block));
    for (Operation &op : llvm::drop_end(*block))
      translate(&op);
    if (inlined && leavesRegion(&block->back()))
      out.op("scf.yield", get(block->back().getOperands()));
    else
      clone(&block->back());
  }
}

Values Translator::inlineRegion(Region &region, ValueRange arguments) {
  if (region.empty())
    return {};
  if (region.getNumArguments() > arguments.size())
    unsupported("a region has unexpected arguments");
  values.map(region.getArguments(), arguments);
  SmallVector<Block *> blocks;
  listReachable(&region.front(), blocks);
  if (blocks.size() == 1) {
    for (Operation &op : llvm::drop_end(region.front()))
      translate(&op);
    return get(region.front().back().getOperands());
  }
  SmallVector<Type> results;
  for (Block *block : blocks)
    if (leavesRegion(&block->back()))
      results = llvm::to_vector(block->back().getOperandTypes());
  Operation *wrapper = out.op("scf.execute_region", {}, results, {}, 1);
  translateBlocks(region, wrapper->getRegion(0), /*inlined=*/true);
  return Values(wrapper->getResults());
}

static bool passesThrough(Operation *op) {
  static constexpr std::array<StringRef, 6> memrefOps = {
      "load", "store", "copy", "cast", "dim", "subview"};
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "memref")
    return llvm::is_contained(memrefOps, op->getName().stripDialect());
  return op->isRegistered() && !isOp(op, "cf.assert") &&
         (dialect == "arith" || dialect == "cf" || dialect == "scf" ||
          dialect == "ub");
}

void Translator::clone(Operation *op) {
  if (!passesThrough(op))
    unsupported("the op " + op->getName().getStringRef());
  Values operands = get(op->getOperands());
  Operation *made = out.insert(op->cloneWithoutRegions(values));
  made->setOperands(operands);
  made->setLoc(out.getUnknownLoc());
  made->setDiscardableAttrs(out.getDictionaryAttr({}));
  for (unsigned index = 0; index < op->getNumRegions(); ++index)
    translateBlocks(op->getRegion(index), made->getRegion(index),
                    /*inlined=*/false);
}

void Translator::onFirstThread(Body body) {
  Team team = scope.team;
  if (team == Team::Thread) {
    body();
    return;
  }
  llvm::SaveAndRestore single(scope.team, Team::Thread);
  kernel->barrier(team);
  out.ifThen(kernel->isFirstOf(team), body);
  kernel->barrier(team);
}

Value Translator::allocate(MemRefType type, ValueRange sizes) {
  sizeOf(type.getElementType());
  if (!type.getLayout().isIdentity())
    unsupported("allocating a memref with a layout");
  return kernel ? kernel->allocate(type, scope.team) : out.onStack(type, sizes);
}

void Translator::record(const std::string &format, ArrayRef<Value> arguments) {
  for (Value argument : arguments)
    program.tracesLoops &= static_cast<bool>(kernel->onHost(argument));
  kernel->record(format, arguments);
}

size_t Translator::addText(std::string text) {
  program.texts.push_back(std::move(text));
  return program.texts.size() - 1;
}

static StringRef nameOf(Operation *function) {
  return function->getAttrOfType<StringAttr>("sym_name");
}

/// The function that really runs: on the device, the one that `bind` names.
Operation *Translator::calleeOf(Operation *call) {
  Operation *callee = source.lookup(
      call->getAttrOfType<FlatSymbolRefAttr>("callee").getValue());
  if (!callee)
    unsupported("a call to an unknown function");
  StringRef bound = kernel ? source.boundName(callee) : "";
  if (bound.empty())
    return callee;
  Operation *target = source.lookup(bound);
  if (!interpreter::isDefinedFunction(target) ||
      target->getAttr("function_type") != callee->getAttr("function_type") ||
      (nameOf(callee).str() + bound.str()).find_first_of("%\n") !=
          std::string::npos)
    unsupported("no fitting function for a bind name");
  return target;
}

void Translator::print(Operation *op, StringRef name) {
  const auto *found = llvm::find(printFunctions, std::string_view(name));
  if (kernel || found == printFunctions.end() || op->getNumResults() != 0)
    unsupported("a call to the external function @" + name);
  out.call(Service::Print,
           {found - printFunctions.begin(),
            op->getNumOperands() ? get(op->getOperand(0)) : out.word(0)});
}

void Translator::call(Operation *op) {
  Operation *callee = calleeOf(op);
  if (!interpreter::isDefinedFunction(callee)) {
    print(op, nameOf(callee));
    return;
  }
  StringRef called = op->getAttrOfType<FlatSymbolRefAttr>("callee").getValue();
  if (kernel && !source.boundName(source.lookup(called)).empty())
    record(callRecord + ("@" + called + " as @" + nameOf(callee)).str(), {});
  llvm::SaveAndRestore deeper(callDepth, callDepth + 1);
  if (callDepth > maxCallDepth)
    unsupported("recursion");
  Region &body = callee->getRegion(0);
  for (unsigned index = 0; index < op->getNumOperands(); ++index) {
    bool onDevice = namesDeviceData(op->getOperand(index));
    deviceArguments[body.getArgument(index)] = onDevice;
  }
  Values arguments = get(op->getOperands());
  llvm::SaveAndRestore inner(frame, Frame());
  values.map(op->getResults(), inlineRegion(body, arguments));
}

void Translator::dispatch(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name == "acc.parallel" || name == "acc.serial" || name == "acc.kernels")
    compute(op);
  else if (name == "acc.loop")
    loop(op);
  else if (name.starts_with("acc.atomic."))
    atomic(op);
  else if (name == "func.call")
    call(op);
  else if (name == "memref.get_global")
    values.map(op->getResult(0), global(op));
  else if (name == "memref.alloca" || name == "memref.alloc")
    values.map(op->getResult(0),
               allocate(memrefOf(op->getResult(0)), get(op->getOperands())));
  else if (name == "memref.alloca_scope")
    values.map(op->getResults(), inlineRegion(op->getRegion(0)));
  else if (name != "memref.dealloc" && !translateData(op))
    clone(op);
}

void Translator::translate(Operation *op) {
  constexpr unsigned maxOps = 100'000;
  if (++translatedOps > maxOps)
    unsupported("too much code once calls are inlined");
  // An op with results has no effect but in its regions, which are looked at in
  // their turn. So the whole team runs it, and each thread has the results.
  if (scope.team != Team::Thread && op->getNumResults() == 0 &&
      !needsTeam(op, scope.team))
    onFirstThread([&] { dispatch(op); });
  else
    dispatch(op);
}

void Translator::translateMain() {
  source.checkSupported();
  Operation *main = source.lookup(entryName);
  if (!interpreter::isDefinedFunction(main) ||
      main->getRegion(0).getNumArguments() != 0)
    unsupported("no function @main with a body and without arguments");
  inlineRegion(main->getRegion(0));
  out.op("func.return");
}

void lowerToGpu(Operation *source, Operation *target, Program &program) {
  Translator(source, target, program).translateMain();
}

} // namespace accfuzz::offload
