/// The atomic construct. An update may be any code, so it becomes a loop around
/// compare-and-swap. With a false `if` it is atomic all the same.

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "runtime/offload/lowering/Translator.h"

using namespace mlir;

namespace accfuzz::offload {
namespace {

/// An element in shared memory, as the integer that the hardware swaps.
class Cell {
public:
  Cell(Emitter &out, Value memref)
      : out(out), element(memrefOf(memref).getElementType()),
        bits(out.getIntegerType(8 * sizeOf(element))) {
    MemRefType type = memrefOf(memref);
    if (!type.hasStaticShape() || type.getNumElements() != 1)
      unsupported("an atomic access to an array, or a reduction of one");
    pointer = out.value("llvm.inttoptr",
                        out.fromWord(out.address(memref), out.getI64Type()),
                        LLVM::LLVMPointerType::get(out.getContext()));
  }

  Value load() {
    return out.value("llvm.load", pointer, bits,
                     {{"ordering", relaxed()},
                      {"alignment", out.getI64IntegerAttr(sizeOf(element))},
                      scope()});
  }

  /// Gives what the cell held, and whether that was `expected`.
  std::pair<Value, Value> swap(Value expected, Value desired) {
    Type flag = out.getI1Type();
    Value pair = out.value(
        "llvm.cmpxchg", {pointer, expected, desired},
        LLVM::LLVMStructType::getLiteral(out.getContext(), {bits, flag}),
        {{"success_ordering", relaxed()},
         {"failure_ordering", relaxed()},
         scope()});
    auto part = [&](int64_t index, Type type) {
      return out.value("llvm.extractvalue", pair, type,
                       {{"position", out.getDenseI64ArrayAttr({index})}});
    };
    return {part(0, bits), part(1, flag)};
  }

  Value encode(Value value) { return convert(value, bits, "arith.extui"); }
  Value decode(Value value) { return convert(value, element, "arith.trunci"); }

private:
  Value convert(Value value, Type type, StringRef forFlag) {
    if (element == bits)
      return value;
    if (element.isInteger(1))
      return out.value(forFlag, value, type);
    return out.value(element.isIndex() ? "arith.index_cast" : "arith.bitcast",
                     value, type);
  }
  /// LLVM calls it monotonic.
  Attribute relaxed() { return out.getI64IntegerAttr(2); }
  NamedAttribute scope() { return {"syncscope", out.getStringAttr("device")}; }

  Emitter &out;
  Type element, bits;
  Value pointer;
};

} // namespace

Value Translator::readAtomically(Value memref) {
  if (!isShared(memref))
    return out.load(memref);
  Cell cell(out, memref);
  return cell.decode(cell.load());
}

std::pair<Value, Value> Translator::updateAtomically(Value memref,
                                                     Update update) {
  // A GPU has no atomics on a thread's own memory, and needs none.
  if (!isShared(memref)) {
    Value old = out.load(memref);
    Value updated = update(old);
    out.store(updated, memref);
    return {old, updated};
  }
  Cell cell(out, memref);
  Value first = cell.load();
  std::array<Type, 2> types = {first.getType(), first.getType()};
  std::array<Location, 2> places = {first.getLoc(), first.getLoc()};
  Operation *retry = out.op("scf.while", first, types, {}, 2);
  {
    OpBuilder::InsertionGuard guard(out);
    Value expected =
        out.createBlock(&retry->getRegion(0), {}, types[0], places[0])
            ->getArgument(0);
    Value desired = cell.encode(update(cell.decode(expected)));
    auto [held, swapped] = cell.swap(expected, desired);
    out.op("scf.condition",
           {out.compare(Predicate::Eq, swapped, 0), held, desired});
    Block *again = out.createBlock(&retry->getRegion(1), {}, types, places);
    out.op("scf.yield", again->getArgument(0));
  }
  return {cell.decode(retry->getResult(0)), cell.decode(retry->getResult(1))};
}

void Translator::atomic(Operation *op) {
  Operation *read = isOp(op, "acc.atomic.read") ? op : nullptr;
  Operation *change = read ? nullptr : op;
  if (isOp(op, "acc.atomic.capture")) {
    read = &op->getRegion(0).front().front();
    change = read->getNextNode();
    if (!isOp(read, "acc.atomic.read"))
      std::swap(read, change);
  }

  Value cell = get((change ? change : read)->getOperand(0));
  auto checked = [&](Value value) {
    if (value.getType() != memrefOf(cell).getElementType())
      unsupported("an atomic access that converts its value");
    return value;
  };
  Value seen;
  if (change) {
    auto [old, updated] = updateAtomically(cell, [&](Value current) {
      return checked(isOp(change, "acc.atomic.write")
                         ? get(change->getOperand(1))
                         : inlineRegion(change->getRegion(0), current)[0]);
    });
    seen = read && read->isBeforeInBlock(change) ? old : updated;
  } else {
    seen = readAtomically(cell);
  }
  if (!read)
    return;
  Value target = get(read->getOperand(1));
  if (memrefOf(target).getElementType() != seen.getType())
    unsupported("an atomic access that converts its value");
  out.store(seen, target);
}

} // namespace accfuzz::offload
