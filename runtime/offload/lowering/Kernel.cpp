#include "runtime/offload/lowering/Kernel.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "runtime/offload/lowering/Lowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accfuzz::offload {

constexpr int64_t wordBytes = 8;

Value Kernel::placeholder(Type type) {
  return out.value("builtin.unrealized_conversion_cast", {}, type);
}

Kernel::Kernel(Emitter &out, size_t number) : out(out) {
  Type index = out.getIndexType();
  workspace =
      placeholder(MemRefType::get({ShapedType::kDynamic}, out.getI8Type()));
  slotsOffset = placeholder(index);
  slotSize = placeholder(index);
  auto symbol = [&](StringRef name) {
    return FlatSymbolRefAttr::get(out.getContext(), name);
  };
  Value one = out.word(1);
  auto made = gpu::LaunchOp::create(out, out.getUnknownLoc(), one, one, one,
                                    one, one, one);
  made.setModuleAttr(symbol(kernelModuleName));
  made.setFunctionAttr(symbol(kernelName(number)));
  launch = made;
  body = &made.getBody().front();
  out.setInsertionPointToEnd(body);

  // The last thread of all reports, so that one that never ran shows too.
  Value isLast = out.boolean(true);
  for (unsigned id = 0; id < reportHeaderWords; ++id)
    isLast = out.logicalAnd(
        isLast, out.compare(Predicate::Eq, out.add(body->getArgument(id), 1),
                            body->getArgument(6 + id)));
  out.ifThen(isLast,
             [&] { writeWords(Values(body->getArguments().drop_front(6))); });
}

Value Kernel::view(MemRefType type, Word offset) {
  return out.value("memref.view", {workspace, out.word(offset)}, type);
}

void Kernel::writeWords(ArrayRef<Value> words) {
  Value target = view(MemRefType::get({std::ssize(words)}, out.getIndexType()),
                      reportBytes);
  for (auto [index, word] : llvm::enumerate(words))
    out.op("memref.store", {out.word(word), target, out.word(index)});
  reportBytes += wordBytes * words.size();
}

void Kernel::record(const std::string &format, ArrayRef<Value> values) {
  Values words = {out.word(1)};
  llvm::append_range(words, values);
  writeWords(words);
  formats += format + "\n";
}

Value Kernel::isFirstOf(Team team) {
  if (team == Team::Thread)
    return out.boolean(true);
  return out.compare(
      Predicate::Eq,
      team == Team::Gang ? out.math("ori", lane(), worker()) : lane(), 0);
}

void Kernel::barrier(Team team) {
  Block *block = out.getInsertionBlock();
  if (team == Team::Thread ||
      (!block->empty() && &block->back() == lastBarrier))
    return;
  if (team == Team::Gang) {
    out.op("gpu.barrier");
  } else {
    // The gpu dialect has no barrier for a part of a block.
    out.ifThen(out.compare(Predicate::Ne, lanes(), 1), [&] {
      Type i32 = out.getI32Type();
      out.op(
          "llvm.call_intrinsic",
          {out.fromWord(out.add(worker(), 1), i32), out.fromWord(lanes(), i32)},
          {},
          {{"intrin", out.getStringAttr("llvm.nvvm.barrier.cta.sync.count")},
           {"op_bundle_sizes", out.getDenseI32ArrayAttr({})},
           out.segments({2, 0})});
    });
  }
  lastBarrier = &block->back();
}

Value Kernel::allocate(MemRefType type, Team team) {
  if (!type.hasStaticShape() || !type.getLayout().isIdentity())
    unsupported("a kernel allocates memory of dynamic size or with a layout");
  if (team == Team::Thread) {
    OpBuilder::InsertionGuard guard(out);
    out.setInsertionPointToStart(body);
    return out.onStack(type);
  }
  // A gang has one slot of its own, and one for each of its workers.
  Value number = gang(2);
  for (size_t dim : {1, 0})
    number = out.add(out.mul(number, gangs(dim)), gang(dim));
  number = out.mul(number, out.add(workers(), 1));
  if (team == Team::Worker)
    number = out.add(number, out.add(worker(), 1));
  Value slot = out.add(slotsOffset, out.mul(number, slotSize));
  Value made = view(type, out.add(slot, slotBytes));
  slotBytes += llvm::alignTo(
      type.getNumElements() * sizeOf(type.getElementType()), wordBytes);
  return made;
}

bool Kernel::isShared(Value memref) const {
  Operation *source = memref.getDefiningOp();
  if (!launch->isAncestor(memref.getParentRegion()->getParentOp()))
    return true;
  if (isOp(source, "memref.alloca"))
    return false;
  if (isOp(source, "memref.subview") || isOp(source, "memref.cast") ||
      isOp(source, "memref.view"))
    return isShared(source->getOperand(0));
  unsupported("an atomic access to memory of unknown origin");
}

Value Kernel::onHost(Value value) {
  if (std::optional<int64_t> number = constantOf(value))
    return out.word(*number);
  return launch->isAncestor(value.getParentRegion()->getParentOp()) ? Value()
                                                                    : value;
}

void Kernel::endBody() {
  out.op("gpu.terminator");
  out.setInsertionPoint(launch);
}

void Kernel::finish(size_t formatsText) {
  std::array<Value, 5> sizes;
  for (auto [index, size] : llvm::enumerate(sizes))
    size = out.call(Service::ActualSize, {index});
  auto [x, y, z, workerCount, laneCount] = sizes;
  launch->setOperands({x, y, z, laneCount, workerCount, out.word(1)});

  Value slots = out.mul(out.mul(out.mul(x, y), z), out.add(workerCount, 1));
  Value made = out.onStack(memrefOf(workspace),
                           out.add(out.mul(slots, slotBytes), reportBytes));
  out.call(Service::Workspace, {out.base(made), formatsText});
  for (auto [temporary, real] : {std::pair(workspace, made),
                                 std::pair(slotsOffset, out.word(reportBytes)),
                                 std::pair(slotSize, out.word(slotBytes))}) {
    temporary.replaceAllUsesWith(real);
    temporary.getDefiningOp()->erase();
  }
  out.setInsertionPointToEnd(launch->getBlock());
}

void lowerLaunches(Operation *module) {
  constexpr size_t sizeOperands = 6;
  Emitter out(module);
  size_t number = 0;
  for (Operation *op : interpreter::opsWithin(module)) {
    if (!isOp(op, "gpu.launch_func"))
      continue;
    out.setInsertionPoint(op);
    for (Value operand : op->getOperands().drop_front(sizeOperands)) {
      if (!isa<MemRefType>(operand.getType())) {
        out.call(Service::Push, {operand});
        continue;
      }
      // A memref's descriptor starts with its allocated and aligned pointers.
      Value base = out.base(operand);
      out.call(Service::PushAddress, {base});
      out.call(Service::PushAddress, {base});
      for (Value field : out.layout(operand))
        out.call(Service::Push, {field});
    }
    StringRef name =
        op->getAttrOfType<SymbolRefAttr>("kernel").getLeafReference();
    name.drop_until(llvm::isDigit).getAsInteger(10, number);
    SmallVector<Word> arguments = {number};
    for (Value size : op->getOperands().take_front(sizeOperands))
      arguments.emplace_back(size);
    out.call(Service::Launch, arguments);
    op->erase();
  }
}

} // namespace accfuzz::offload
