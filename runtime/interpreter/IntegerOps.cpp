/// Constants, integer arithmetic and integer casts.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "runtime/interpreter/Machine.h"

using namespace mlir;
using llvm::APIntOps::RoundingSDiv;
using llvm::APIntOps::RoundingUDiv;

namespace accfuzz::interpreter {

/// Empty for poison.
using Result = std::optional<APInt>;
using In = const APInt &;

static APInt operand(Machine &machine, Operation *op, unsigned index,
                     bool &poison) {
  Value value = op->getOperand(index);
  unsigned width = widthOf(value.getType());
  Datum datum = machine.get(value);
  poison |= datum.poison;
  return APInt(width, datum.bits, /*isSigned=*/true, /*implicitTrunc=*/true);
}

static void setResult(Machine &machine, Operation *op, const Result &result) {
  machine.set(op->getResult(0), result ? Datum{.bits = result->getSExtValue()}
                                       : Datum::ofPoison());
}

/// Poison if the op's flags forbid an overflow that happened.
static Result poisonIfOverflow(Operation *op, In value, bool signedOverflow,
                               bool unsignedOverflow) {
  if (!signedOverflow && !unsignedOverflow)
    return value;
  auto flags = cast<arith::ArithIntegerOverflowFlagsInterface>(op);
  if ((signedOverflow && flags.hasNoSignedWrap()) ||
      (unsignedOverflow && flags.hasNoUnsignedWrap()))
    return std::nullopt;
  return value;
}

template <auto compute>
static void binary(Machine &machine, Operation *op) {
  bool poison = false;
  APInt left = operand(machine, op, 0, poison);
  APInt right = operand(machine, op, 1, poison);
  setResult(machine, op, poison ? Result() : Result(compute(op, left, right)));
}

using Overflowing = APInt (APInt::*)(In, bool &) const;

template <Overflowing asSigned, Overflowing asUnsigned>
static Result wrapping(Operation *op, In left, In right) {
  bool signedOverflow = false;
  bool unsignedOverflow = false;
  APInt value = (left.*asSigned)(right, signedOverflow);
  (void)(left.*asUnsigned)(right, unsignedOverflow);
  return poisonIfOverflow(op, value, signedOverflow, unsignedOverflow);
}

static Result shiftLeft(Operation *op, In left, In right) {
  if (right.uge(left.getBitWidth()))
    return std::nullopt;
  return wrapping<&APInt::sshl_ov, &APInt::ushl_ov>(op, left, right);
}

template <bool isSigned>
static Result shiftRight(Operation *op, In left, In right) {
  if (right.uge(left.getBitWidth()) ||
      (op->hasAttr("isExact") && right.ugt(left.countr_zero())))
    return std::nullopt;
  return isSigned ? left.ashr(right) : left.lshr(right);
}

namespace {
enum class Quotient { Truncated, Ceiling, Floor, Remainder };
} // namespace

template <bool isSigned, Quotient kind>
static void divide(Machine &machine, Operation *op) {
  bool poison = false;
  APInt right = operand(machine, op, 1, poison);
  if (poison || right.isZero())
    undefined("division by zero or poison");
  APInt left = operand(machine, op, 0, poison);
  if (isSigned && right.isAllOnes() && (poison || left.isMinSignedValue()))
    undefined("signed division overflows");
  APInt remainder = isSigned ? left.srem(right) : left.urem(right);
  auto rounding = kind == Quotient::Ceiling ? APInt::Rounding::UP
                  : kind == Quotient::Floor ? APInt::Rounding::DOWN
                                            : APInt::Rounding::TOWARD_ZERO;
  if (poison || (!remainder.isZero() && op->hasAttr("isExact")))
    setResult(machine, op, std::nullopt);
  else if (kind == Quotient::Remainder)
    setResult(machine, op, remainder);
  else
    setResult(machine, op,
              isSigned ? RoundingSDiv(left, right, rounding)
                       : RoundingUDiv(left, right, rounding));
}

static Result compare(Operation *op, In left, In right) {
  // In the order of arith::CmpIPredicate.
  std::array answers = {left == right,   left != right,   left.slt(right),
                        left.sle(right), left.sgt(right), left.sge(right),
                        left.ult(right), left.ule(right), left.ugt(right),
                        left.uge(right)};
  return APInt(
      1, answers[static_cast<size_t>(cast<arith::CmpIOp>(op).getPredicate())]);
}

template <bool isSigned>
static void resize(Machine &machine, Operation *op) {
  bool poison = false;
  APInt value = operand(machine, op, 0, poison);
  unsigned width = widthOf(op->getResult(0).getType());
  Result result =
      isSigned ? value.sextOrTrunc(width) : value.zextOrTrunc(width);
  if (isa<arith::TruncIOp>(op))
    result = poisonIfOverflow(op, *result, !value.isSignedIntN(width),
                              !value.isIntN(width));
  setResult(machine, op, poison ? Result() : result);
}

static void constant(Machine &machine, Operation *op) {
  widthOf(op->getResult(0).getType());
  Attribute value = cast<arith::ConstantOp>(op).getValue();
  if (auto integer = dyn_cast<IntegerAttr>(value))
    setResult(machine, op, integer.getValue());
  else if (auto real = dyn_cast<FloatAttr>(value))
    machine.set(op->getResult(0),
                Datum::ofFloat(real.getValueAsDouble(), real.getType()));
  else
    unsupported("this kind of constant");
}

static void select(Machine &machine, Operation *op) {
  bool poison = false;
  bool first = operand(machine, op, 0, poison).getBoolValue();
  machine.set(op->getResult(0),
              poison ? Datum::ofPoison()
                     : machine.get(op->getOperand(first ? 1 : 2)));
}

/// The IR gives these no meaning of their own. Between integers of one width,
/// as `index` and `i64` are, only one is possible.
static void unrealizedCast(Machine &machine, Operation *op) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1)
    unsupported("a cast of several values");
  Type from = op->getOperand(0).getType();
  Type to = op->getResult(0).getType();
  if (from != to && !(from.isIntOrIndex() && to.isIntOrIndex() &&
                      widthOf(from) == widthOf(to)))
    unsupported("a cast from " + showType(from) + " to " + showType(to));
  machine.set(op->getResult(0), machine.get(op->getOperand(0)));
}

void addIntegerOps(OpTable &table) {
  table["arith.constant"] = constant;
  table["arith.select"] = select;
  table["builtin.unrealized_conversion_cast"] = unrealizedCast;
  table["ub.poison"] = [](Machine &machine, Operation *op) {
    setResult(machine, op, std::nullopt);
  };

  table["arith.addi"] = binary<wrapping<&APInt::sadd_ov, &APInt::uadd_ov>>;
  table["arith.subi"] = binary<wrapping<&APInt::ssub_ov, &APInt::usub_ov>>;
  table["arith.muli"] = binary<wrapping<&APInt::smul_ov, &APInt::umul_ov>>;
  table["arith.shli"] = binary<shiftLeft>;
  table["arith.shrsi"] = binary<shiftRight<true>>;
  table["arith.shrui"] = binary<shiftRight<false>>;
  table["arith.cmpi"] = binary<compare>;
  table["arith.andi"] = binary<[](Operation *, In a, In b) { return a & b; }>;
  table["arith.ori"] = binary<[](Operation *, In a, In b) { return a | b; }>;
  table["arith.xori"] = binary<[](Operation *, In a, In b) { return a ^ b; }>;
  table["arith.minsi"] =
      binary<[](Operation *, In a, In b) { return a.slt(b) ? a : b; }>;
  table["arith.maxsi"] =
      binary<[](Operation *, In a, In b) { return a.sgt(b) ? a : b; }>;
  table["arith.minui"] =
      binary<[](Operation *, In a, In b) { return a.ult(b) ? a : b; }>;
  table["arith.maxui"] =
      binary<[](Operation *, In a, In b) { return a.ugt(b) ? a : b; }>;

  table["arith.divsi"] = divide<true, Quotient::Truncated>;
  table["arith.divui"] = divide<false, Quotient::Truncated>;
  table["arith.ceildivsi"] = divide<true, Quotient::Ceiling>;
  table["arith.ceildivui"] = divide<false, Quotient::Ceiling>;
  table["arith.floordivsi"] = divide<true, Quotient::Floor>;
  table["arith.remsi"] = divide<true, Quotient::Remainder>;
  table["arith.remui"] = divide<false, Quotient::Remainder>;

  for (const char *name : {"arith.extsi", "arith.trunci", "arith.index_cast"})
    table[name] = resize<true>;
  for (const char *name : {"arith.extui", "arith.index_castui"})
    table[name] = resize<false>;
}

} // namespace accfuzz::interpreter
