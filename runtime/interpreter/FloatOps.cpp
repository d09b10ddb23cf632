/// Arithmetic on f32 and f64. It is done in double and rounded once more,
/// which for these operations gives the correctly rounded f32.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "runtime/interpreter/Machine.h"
#include <cmath>

using namespace mlir;

namespace accfuzz::interpreter {

/// Checks what all float ops share, and passes poison on.
template <Datum (*compute)(Operation *, const Data &)>
static void floatOp(Machine &machine, Operation *op) {
  if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op))
    if (auto flags = fast.getFastMathFlagsAttr();
        flags && flags.getValue() != arith::FastMathFlags::none)
      unsupported("fast-math flags leave the result open");
  if (op->hasAttr("roundingmode"))
    unsupported("a rounding mode");
  widthOf(op->getOperand(0).getType());
  widthOf(op->getResult(0).getType());
  Data in = machine.get(op->getOperands());
  bool poison = llvm::any_of(in, [](const Datum &one) { return one.poison; });
  machine.set(op->getResult(0), poison ? Datum::ofPoison() : compute(op, in));
}

static Datum rounded(Operation *op, double value) {
  return Datum::ofFloat(value, op->getResult(0).getType());
}

template <auto compute>
static Datum binary(Operation *op, const Data &in) {
  return rounded(op, compute(in[0].real(), in[1].real()));
}

template <bool largest, bool propagatesNaN>
static double extremum(double a, double b) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) == propagatesNaN ? a : b;
  if (a != b || std::signbit(a) == std::signbit(b))
    return (a > b) == largest ? a : b;
  if (!propagatesNaN)
    unsupported("either zero may be the result");
  return largest ? 0.0 : -0.0;
}

static Datum compare(Operation *op, const Data &in) {
  double a = in[0].real();
  double b = in[1].real();
  bool unordered = std::isunordered(a, b);
  // In the order of arith::CmpFPredicate.
  std::array answers = {false,
                        a == b,
                        a > b,
                        a >= b,
                        a < b,
                        a <= b,
                        std::islessgreater(a, b),
                        !unordered,
                        unordered || a == b,
                        unordered || a > b,
                        unordered || a >= b,
                        unordered || a < b,
                        unordered || a <= b,
                        a != b,
                        unordered,
                        true};
  auto predicate = static_cast<size_t>(cast<arith::CmpFOp>(op).getPredicate());
  return Datum::ofInteger(answers[predicate], 1);
}

template <bool isSigned>
static Datum fromInteger(Operation *op, const Data &in) {
  APInt value(widthOf(op->getOperand(0).getType()), in[0].bits,
              /*isSigned=*/true, /*implicitTrunc=*/true);
  APFloat result(
      cast<FloatType>(op->getResult(0).getType()).getFloatSemantics());
  result.convertFromAPInt(value, isSigned, APFloat::rmNearestTiesToEven);
  return rounded(op, result.convertToDouble());
}

template <bool isSigned>
static Datum toInteger(Operation *op, const Data &in) {
  APSInt result(widthOf(op->getResult(0).getType()), !isSigned);
  bool exact = false;
  if (APFloat(in[0].real())
          .convertToInteger(result, APFloat::rmTowardZero, &exact) ==
      APFloat::opInvalidOp)
    return Datum::ofPoison();
  return {.bits = result.getSExtValue()};
}

static Datum convert(Operation *op, const Data &in) {
  return rounded(op, in[0].real());
}

static Datum bitcast(Operation *op, const Data &in) {
  Type from = op->getOperand(0).getType();
  Type to = op->getResult(0).getType();
  if (isa<FloatType>(from) && std::isnan(in[0].real()))
    unsupported("the bits of a NaN are open");
  int64_t bits = from.isF32()
                     ? std::bit_cast<int32_t>(static_cast<float>(in[0].real()))
                     : in[0].bits;
  if (to.isF32())
    return rounded(op, std::bit_cast<float>(static_cast<int32_t>(bits)));
  return {.bits = bits};
}

static Datum negate(Operation *op, const Data &in) {
  return rounded(op, -in[0].real());
}

void addFloatOps(OpTable &table) {
  table["arith.addf"] = floatOp<binary<std::plus<>{}>>;
  table["arith.subf"] = floatOp<binary<std::minus<>{}>>;
  table["arith.mulf"] = floatOp<binary<std::multiplies<>{}>>;
  table["arith.divf"] = floatOp<binary<std::divides<>{}>>;
  table["arith.maximumf"] = floatOp<binary<extremum<true, true>>>;
  table["arith.minimumf"] = floatOp<binary<extremum<false, true>>>;
  table["arith.maxnumf"] = floatOp<binary<extremum<true, false>>>;
  table["arith.minnumf"] = floatOp<binary<extremum<false, false>>>;
  table["arith.bitcast"] = floatOp<bitcast>;
  table["arith.negf"] = floatOp<negate>;
  table["arith.cmpf"] = floatOp<compare>;
  table["arith.extf"] = floatOp<convert>;
  table["arith.truncf"] = floatOp<convert>;
  table["arith.sitofp"] = floatOp<fromInteger<true>>;
  table["arith.uitofp"] = floatOp<fromInteger<false>>;
  table["arith.fptosi"] = floatOp<toInteger<true>>;
  table["arith.fptoui"] = floatOp<toInteger<false>>;
}

} // namespace accfuzz::interpreter
