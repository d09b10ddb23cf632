/// What the functions in `OpenACCUtils.h` and `OpenACCUtilsLoop.h` should do,
/// by their comments. Front ends call these; no pass reaches all of them.

#include "oracles/acc/Acc.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/OpenACC/OpenACCUtils.h"
#include "mlir/Dialect/OpenACC/OpenACCUtilsLoop.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"
#include "oracles/acc/Api.h"
#include "oracles/core/AccessorTest.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace accfuzz {

static void askForEnclosingConstruct(AccessorTest &test) {
  Operation *op = test.op, *expected = op->getParentOp();
  std::string code = "op->getParentOp()";
  for (; expected &&
         !isa<acc::ParallelOp, acc::SerialOp, acc::KernelsOp>(expected);
       expected = expected->getParentOp()) {
    // It counts as one, though the function's comment does not say so.
    if (expected->getName().getStringRef() == "acc.compute_region")
      break;
    code += "->getParentOp()";
  }
  ACCFUZZ_IF_DECLARED(
      op, getEnclosingComputeOp(*op->getParentRegion()),
      test.expect(
          {"acc::getEnclosingComputeOp",
           "acc::getEnclosingComputeOp(*op->getParentRegion()) == $0", code},
          true, [&] {
            return getEnclosingComputeOp(*op->getParentRegion()) == expected;
          }));
}

/// Nothing where the specification's categories leave room for choice.
static std::optional<acc::VariableTypeCategory> categoryOf(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    return std::nullopt;
  if (memref.getRank() > 0)
    return acc::VariableTypeCategory::array;
  if (memref.getElementType().isIntOrIndexOrFloat())
    return acc::VariableTypeCategory::scalar;
  return std::nullopt;
}

static void askAboutVariable(AccessorTest &test, Value var) {
  std::optional<Answer> category;
  if (auto expected = categoryOf(var.getType()))
    category = std::optional(static_cast<int64_t>(*expected));
  ACCFUZZ_IF_DECLARED(
      var, getTypeCategory(var),
      test.expect({"acc::getTypeCategory",
                   "int64_t(acc::getTypeCategory(op.getVar()))"},
                  category, [&] {
                    return std::optional(
                        static_cast<int64_t>(getTypeCategory(var)));
                  }));

  // Any type that a recipe can have must give a name that needs no quotes.
  ACCFUZZ_IF_DECLARED(
      var, getRecipeName(RecipeKind::private_recipe, var.getType()),
      test.expect(
          {"acc::getRecipeName",
           "llvm::Regex(\"^[a-z][A-Za-z0-9_.]*$\").match(acc::getRecipeName("
           "acc::RecipeKind::private_recipe, op.getVar().getType()))"},
          acc::isPointerLikeType(var.getType()) ||
              acc::isMappableType(var.getType()),
          [&] {
            static const llvm::Regex identifier("^[a-z][A-Za-z0-9_.]*$");
            return identifier.match(
                getRecipeName(acc::RecipeKind::private_recipe, var.getType()));
          }));
}

/// Casts `op`'s variable to the type `to`, in a block of its own. The text goes
/// into the report.
#define CAST_IS_SOUND                                                          \
  [&](auto pointer, Type to) {                                                 \
    OwningOpRef<ModuleOp> scratch = ModuleOp::create(op->getLoc());            \
    auto builder = OpBuilder::atBlockEnd(scratch->getBody());                  \
    Value from = UnrealizedConversionCastOp::create(                           \
                     builder, op->getLoc(), Type(pointer), ValueRange())       \
                     .getResult(0);                                            \
    Value result = pointer.genCast(builder, op->getLoc(), from, to);           \
    return !result || (result.getType() == to && succeeded(verify(*scratch))); \
  }

/// A cast gives valid IR of the type asked for, or declines.
static void askAboutPointer(AccessorTest &test, acc::PointerLikeType pointer) {
  Operation *op = test.op;
  Session &session = *test.subject.session;
  constexpr StringRef self =
      "cast<acc::PointerLikeType>(op.getVar().getType())";
  ACCFUZZ_IF_DECLARED(
      pointer, &decltype(pointer)::genCast,
      for (const TypeInfo &to : session.grammar
               .types) if (to.is("PointerLikeType") || to.text == "i64")
          test.expect(
              {"PointerLikeType::genCast",
               "(" ACCFUZZ_TEXT_OF(CAST_IS_SOUND) ")($0)",
               (self + ", " + test.cppFor(session.type(to.text))).str()},
              true,
              [&] { return CAST_IS_SOUND(pointer, session.type(to.text)); }));
  std::optional<Answer> same;
  if (isa<MemRefType>(pointer))
    same = Type(pointer);
  ModuleOp module = op->getParentOfType<ModuleOp>();
  ACCFUZZ_IF_DECLARED(
      pointer, pointer.getAsMemRefType(module),
      test.expect({"PointerLikeType::getAsMemRefType",
                   "Type($0.getAsMemRefType(*module))", self},
                  same, [&] { return Type(pointer.getAsMemRefType(module)); }));
}

static void askAboutEntry(AccessorTest &test) {
  Operation *op = test.op;
  Attribute name = test.property("name");
  if (auto given = op->getAttrOfType<acc::VarNameAttr>("acc.var_name"))
    name = StringAttr::get(op->getContext(), given.getName());
  if (name)
    ACCFUZZ_IF_DECLARED(
        op, getVariableName(op->getResult(0)),
        test.expect({"acc::getVariableName",
                     "Attribute(StringAttr::get(&context, "
                     "acc::getVariableName(op->getResult(0))))"},
                    name, [&] {
                      return Attribute(StringAttr::get(
                          op->getContext(), getVariableName(op->getResult(0))));
                    }));

  auto recipe = cast_or_null<SymbolRefAttr>(test.property("recipe"));
  if (!recipe)
    return;
  Operation *target = SymbolTable::lookupNearestSymbolFrom(op, recipe);
  if (!target || target->getName().getStringRef().ends_with(".recipe"))
    ACCFUZZ_IF_DECLARED(
        op, isValidSymbolUse(op, recipe),
        test.expect({"acc::isValidSymbolUse",
                     "acc::isValidSymbolUse(op, op.getRecipeAttr())"},
                    target != nullptr,
                    [&] { return isValidSymbolUse(op, recipe); }));
}

/// Gives the last range of `op` constant bounds, so that its count folds. The
/// text goes into the report.
#define COUNT_ITERATIONS                                                       \
  [&](int64_t lower, int64_t upper, int64_t step) {                            \
    IRRewriter rewriter(op);                                                   \
    auto set = [&](const MutableOperandRange &range, int64_t value) {          \
      range[range.size() - 1].set(                                             \
          arith::ConstantIndexOp::create(rewriter, op.getLoc(), value));       \
    };                                                                         \
    set(op.getLowerboundMutable(), lower);                                     \
    set(op.getUpperboundMutable(), upper);                                     \
    set(op.getStepMutable(), step);                                            \
    using namespace acc;                                                       \
    auto loop = convertACCLoopToSCFParallel(op, rewriter);                     \
    return std::max<int64_t>(                                                  \
        0, getConstantIntValue(loop.getUpperBound().back()).value_or(-1));     \
  }

/// The `passes` oracle tries the other kinds of loop on the helpers that this
/// conversion shares with the host's, and would name their faults differently.
static bool isPlainLoop(acc::LoopOp loop) {
  size_t ranges = loop.getLowerbound().size();
  if (ranges == 0 || !loop.getRegion().hasOneBlock())
    return false;
  auto isSignless = [](Type type) { return type.isSignlessIntOrIndex(); };
  mlir::Block &body = loop.getBody();
  return body.getNumArguments() == ranges &&
         llvm::all_of(body.getArgumentTypes(), isSignless) &&
         loop.getNumResults() == 0 && isa<acc::YieldOp>(body.back());
}

static void convertToParallelLoop(AccessorTest &test, acc::LoopOp loop) {
  if (!isPlainLoop(loop))
    return;
  std::optional<ArrayRef<bool>> inclusive = loop.getInclusiveUpperbound();
  bool isInclusive = inclusive && inclusive->back();
  constexpr int64_t lower = 2;
  for (int64_t upper : {-4, 2, 9})
    for (int64_t step : {1, 3, -1, -3}) {
      int64_t count = 0;
      for (int64_t index = lower; (step > 0 ? index < upper : index > upper) ||
                                  (isInclusive && index == upper);
           index += step)
        ++count;
      OwnedOp scratch(ModuleOp::create(loop.getLoc()));
      auto op =
          cast<acc::LoopOp>(OpBuilder(scratch->getRegion(0)).clone(*loop));
      std::string bounds = llvm::formatv(
          "/*lower=*/{0}, /*upper=*/{1}, /*step=*/{2}", lower, upper, step);
      ACCFUZZ_IF_DECLARED(
          op, convertACCLoopToSCFParallel(op, std::declval<RewriterBase &>()),
          test.expect({"acc::convertACCLoopToSCFParallel",
                       "(" ACCFUZZ_TEXT_OF(COUNT_ITERATIONS) ")($0)", bounds},
                      std::optional(count), [&] {
                        return std::optional(
                            COUNT_ITERATIONS(lower, upper, step));
                      }));
    }
}

void callAccUtilities(AccessorTest &test) {
  askForEnclosingConstruct(test);
  const Op &intent = test.intent;
  if (Value var = test.operand("var"))
    askAboutVariable(test, var);
  // Casts cost much, and depend on the type alone, so one op does them.
  if (intent.name == "acc.deviceptr")
    if (auto pointer =
            dyn_cast<acc::PointerLikeType>(test.operand("var").getType()))
      askAboutPointer(test, pointer);
  if (intent.spec->attribute("dataClause") && !intent.results.empty())
    askAboutEntry(test);
  if (auto loop = dyn_cast<acc::LoopOp>(test.op))
    convertToParallelLoop(test, loop);
}

} // namespace accfuzz
