#include "runtime/offload/lowering/Emitter.h"

#include "runtime/offload/lowering/Lowering.h"

using namespace mlir;

namespace accfuzz::offload {

std::optional<int64_t> constantOf(Value value) {
  if (Operation *op = value.getDefiningOp(); isOp(op, "arith.constant"))
    if (auto number = op->getAttrOfType<IntegerAttr>("value"))
      return number.getValue().trySExtValue();
  return std::nullopt;
}

MemRefType memrefOf(Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  if (!type || type.getMemorySpace() || !type.isStrided())
    unsupported("a variable that is not a plain memref");
  return type;
}

int64_t sizeOf(Type element) {
  if (element.isIndex())
    return 8;
  if (element.isInteger(1))
    return 1;
  if (element.isF32() || element.isF64() || element.isSignlessInteger())
    if (unsigned width = element.getIntOrFloatBitWidth();
        llvm::is_contained({8U, 16U, 32U, 64U}, width))
      return width / 8;
  unsupported("a type that is no machine number");
}

Emitter::Emitter(Operation *module)
    : OpBuilder(module->getContext()), module(module) {
  Block &top = module->getRegion(0).front();
  if (top.empty()) {
    setInsertionPointToEnd(&top);
    op("func.func", {}, {},
       {{"sym_name", getStringAttr(entryName)},
        {"function_type", TypeAttr::get(getFunctionType({}, {}))}},
       1)
        ->getRegion(0)
        .emplaceBlock();
  }
  for (Operation &symbol : top)
    declared[symbol.getAttrOfType<StringAttr>("sym_name")] = true;
  entry = &top.front().getRegion(0).front();
  setInsertionPointToEnd(entry);
}

Operation *Emitter::op(StringRef name, ValueRange operands, TypeRange results,
                       Attributes attributes, unsigned regions) {
  OperationState state(getUnknownLoc(), name, operands, results, attributes);
  for (; regions != 0; --regions)
    state.addRegion();
  return create(state);
}

Value Emitter::value(StringRef name, ValueRange operands, Type type,
                     Attributes attributes) {
  Operation *made = op(name, operands, type, attributes);
  SmallVector<Value, 1> folded;
  if (!name.starts_with("arith.") || failed(tryFold(made, folded)) ||
      folded.empty())
    return made->getResult(0);
  made->erase();
  // One constant for each number keeps the module small.
  Value result = folded[0];
  if (!type.isIndex() || !constantOf(result))
    return result;
  return word(*constantOf(result));
}

NamedAttribute Emitter::segments(ArrayRef<int32_t> sizes) {
  return {"operandSegmentSizes", getDenseI32ArrayAttr(sizes)};
}

void Emitter::atStart(Body body) {
  InsertionGuard guard(*this);
  // Constants go before everything, so a marker ends what else is at the start.
  if (!endOfStart) {
    setInsertionPointToStart(entry);
    endOfStart =
        op("arith.constant", {}, getIndexType(), {{"value", getIndexAttr(0)}});
  }
  setInsertionPoint(endOfStart);
  body();
}

Value Emitter::word(Word word) {
  if (!word.value) {
    Value &known = constants[word.number];
    if (!known) {
      InsertionGuard guard(*this);
      atStart([] {});
      setInsertionPointToStart(entry);
      known = op("arith.constant", {}, getIndexType(),
                 {{"value", getIndexAttr(word.number)}})
                  ->getResult(0);
    }
    return known;
  }
  Value number = word.value;
  Type type = number.getType();
  if (type.isIndex())
    return number;
  if (isa<FloatType>(type))
    number = value("arith.bitcast", number, getIntegerType(8 * sizeOf(type)));
  else if (!type.isSignlessInteger() || type.getIntOrFloatBitWidth() > 64)
    unsupported("a value that does not fit a machine word");
  return value(type.isInteger(1) ? "arith.index_castui" : "arith.index_cast",
               number, getIndexType());
}

Value Emitter::boolean(bool holds) { return compare(Predicate::Ne, holds, 0); }

Value Emitter::fromWord(Value word, Type integer) {
  return integer.isIndex() ? word : value("arith.index_cast", word, integer);
}

Value Emitter::math(StringRef name, Word left, Word right) {
  return value(("arith." + name).str(), {word(left), word(right)},
               getIndexType());
}

Value Emitter::compare(Predicate predicate, Word left, Word right) {
  return value(
      "arith.cmpi", {word(left), word(right)}, getI1Type(),
      {{"predicate", getI64IntegerAttr(static_cast<int64_t>(predicate))}});
}

Value Emitter::logicalAnd(Value left, Value right) {
  return value("arith.andi", {left, right}, getI1Type());
}

Value Emitter::select(Value condition, Word yes, Word no) {
  return value("arith.select", {condition, word(yes), word(no)},
               getIndexType());
}

void Emitter::ifThen(Value condition, Body then, Body otherwise) {
  if (std::optional<int64_t> known = constantOf(condition)) {
    if (Body taken = *known ? then : otherwise)
      taken();
    return;
  }
  Operation *branch = op("scf.if", condition, {}, {}, 2);
  InsertionGuard guard(*this);
  for (unsigned index = 0; index < (otherwise ? 2 : 1); ++index) {
    createBlock(&branch->getRegion(index));
    (index == 0 ? then : otherwise)();
    op("scf.yield");
  }
}

void Emitter::loop(Word first, Word end, Word step,
                   llvm::function_ref<void(Value)> body) {
  Operation *made =
      op("scf.for", {word(first), word(end), word(step)}, {}, {}, 1);
  InsertionGuard guard(*this);
  body(createBlock(&made->getRegion(0), {}, getIndexType(), getUnknownLoc())
           ->getArgument(0));
  op("scf.yield");
}

Value Emitter::onStack(MemRefType type, ValueRange sizes) {
  return value("memref.alloca", sizes, type,
               segments({static_cast<int32_t>(sizes.size()), 0}));
}

Value Emitter::load(Value memref) {
  Values operands = {memref};
  for (int64_t dim = 0; dim < memrefOf(memref).getRank(); ++dim)
    operands.push_back(word(0));
  return value("memref.load", operands, memrefOf(memref).getElementType());
}

void Emitter::store(Value value, Value memref) {
  Values operands = {value, memref};
  for (int64_t dim = 0; dim < memrefOf(memref).getRank(); ++dim)
    operands.push_back(word(0));
  op("memref.store", operands);
}

Value Emitter::size(Value memref, int64_t dim) {
  MemRefType type = memrefOf(memref);
  if (!type.isDynamicDim(dim))
    return word(type.getDimSize(dim));
  return value("memref.dim", {memref, word(dim)}, getIndexType());
}

Value Emitter::base(Value memref) {
  return value("memref.extract_aligned_pointer_as_index", memref,
               getIndexType());
}

Value Emitter::address(Value memref) {
  return add(base(memref),
             mul(layout(memref)[0], sizeOf(memrefOf(memref).getElementType())));
}

Values Emitter::layout(Value memref) {
  MemRefType type = memrefOf(memref);
  auto [strides, offset] = type.getStridesAndOffset();
  SmallVector<int64_t> fields = {offset};
  llvm::append_range(fields, type.getShape());
  llvm::append_range(fields, strides);
  Operation *metadata = nullptr;
  if (llvm::any_of(fields, ShapedType::isDynamic)) {
    SmallVector<Type> types(1 + fields.size(), getIndexType());
    types[0] = MemRefType::get({}, type.getElementType());
    metadata = op("memref.extract_strided_metadata", memref, types);
  }
  Values values;
  for (int64_t field : fields)
    values.push_back(ShapedType::isDynamic(field)
                         ? metadata->getResult(1 + values.size())
                         : word(field));
  return values;
}

Value Emitter::call(Service service, ArrayRef<Word> arguments) {
  SmallVector<Value> operands;
  for (Word argument : arguments)
    operands.push_back(word(argument));
  std::string name =
      std::string(servicePrefix) + std::to_string(static_cast<int>(service));
  if (!std::exchange(declared[name], true)) {
    InsertionGuard guard(*this);
    setInsertionPointToEnd(&module->getRegion(0).front());
    Type type = getFunctionType(ValueRange(operands), getIndexType());
    op("func.func", {}, {},
       {{"sym_name", getStringAttr(name)},
        {"sym_visibility", getStringAttr("private")},
        {"function_type", TypeAttr::get(type)}},
       1);
  }
  return value("func.call", operands, getIndexType(),
               {{"callee", FlatSymbolRefAttr::get(getContext(), name)}});
}

} // namespace accfuzz::offload
