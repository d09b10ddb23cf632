/// `createAndPopulate` makes a valid recipe of the type asked for, or declines.

#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "oracles/acc/ClauseHelpers.h"

using namespace mlir;

namespace accfuzz {

/// What the verifier leaves unchecked: each region takes the original, then the
/// private copy if there is one, then the bounds; and `init` yields the copy.
static StringRef findFlaw(Operation *recipe, Type type, size_t boundCount) {
  if (recipe->getAttrOfType<TypeAttr>("type").getValue() != type)
    return "the recipe has another type";
  for (mlir::Region &region : recipe->getRegions()) {
    if (region.empty())
      continue;
    bool isInit = region.getRegionNumber() == 0;
    SmallVector<Type> expected(isInit ? 1 : 2, type);
    expected.append(boundCount, acc::DataBoundsType::get(type.getContext()));
    if (!llvm::equal(region.getArgumentTypes(), expected))
      return "a region has the wrong argument types";
    if (isInit && !llvm::equal(region.back().getTerminator()->getOperandTypes(),
                               ArrayRef(type)))
      return "the init region does not yield the recipe's type";
  }
  return {};
}

template <typename RecipeOp>
static void populate(BuilderTest &test, StringRef typeCode, Type type,
                     StringRef boundsCode, ValueRange bounds) {
  if (llvm::StringSet<> *called = test.subject.session->calledMethods)
    called->insert(RecipeOp::getOperationName().str() + "::createAndPopulate");
  test.expectValid(
      "createAndPopulate",
      ("builder.setInsertionPointToStart(module->getBody());\nauto built = " +
       llvm::getTypeName<RecipeOp>() +
       "::createAndPopulate(builder, loc, \"populated\", " + typeCode +
       ", \"v\", " + boundsCode + ");")
          .str(),
      [&] {
        return RecipeOp::createAndPopulate(test.builder, test.loc, "populated",
                                           type, "v", bounds)
            .value_or(RecipeOp())
            .getOperation();
      },
      [&](Operation *recipe) { return findFlaw(recipe, type, bounds.size()); });
}

static void derivePrivateRecipe(BuilderTest &test,
                                acc::FirstprivateRecipeOp op) {
  test.expectValid(
      "createAndPopulate from a firstprivate recipe",
      "auto built = acc::PrivateRecipeOp::createAndPopulate(builder, loc, "
      "\"populated\", op);",
      [&] {
        return acc::PrivateRecipeOp::createAndPopulate(test.builder, test.loc,
                                                       "populated", op)
            .value_or(acc::PrivateRecipeOp())
            .getOperation();
      },
      [&](Operation *built) -> StringRef {
        auto recipe = cast<acc::PrivateRecipeOp>(built);
        auto isCopy = [](mlir::Region &one, mlir::Region &other) {
          return OperationEquivalence::isRegionEquivalentTo(
              &one, &other, OperationEquivalence::IgnoreLocations);
        };
        return recipe.getType() == op.getType() &&
                       isCopy(recipe.getInitRegion(), op.getInitRegion()) &&
                       isCopy(recipe.getDestroyRegion(), op.getDestroyRegion())
                   ? ""
                   : "the private recipe differs from its source";
      });
}

void callRecipeBuilders(BuilderTest &test) {
  Operation *op = test.op;
  if (isa<acc::PrivateOp, acc::FirstprivateOp>(op)) {
    Type type = test.operand("var").getType();
    ValueList bounds = test.values(test.intent.group("bounds"));
    (isa<acc::PrivateOp>(op)
         ? populate<acc::PrivateRecipeOp>
         : populate<acc::FirstprivateRecipeOp>)(test, "op.getVar().getType()",
                                                type, "op.getBounds()", bounds);
  } else if (auto recipe = dyn_cast<acc::PrivateRecipeOp>(op)) {
    populate<acc::PrivateRecipeOp>(test, "op.getType()", recipe.getType(), "{}",
                                   {});
  } else if (auto recipe = dyn_cast<acc::FirstprivateRecipeOp>(op);
             recipe && op->getParentOp() == test.subject.module.get()) {
    derivePrivateRecipe(test, recipe);
  }
}

} // namespace accfuzz
