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

/// `variableCode` gives a value like `variable`, and `boundsCode` the bounds.
template <typename RecipeOp>
static void populate(BuilderTest &test, StringRef variableCode, Value variable,
                     StringRef boundsCode, ValueRange bounds) {
  constexpr bool takesValue = populatesFromValue<RecipeOp>;
  std::conditional_t<takesValue, Value, Type> from;
  if constexpr (takesValue)
    from = variable;
  else
    from = variable.getType();
  if constexpr (requires {
                  RecipeOp::createAndPopulate(test.builder, test.loc, "", from,
                                              "", bounds);
                }) {
    if (llvm::StringSet<> *called = test.subject.session->calledMethods)
      called->insert(RecipeOp::getOperationName().str() +
                     "::createAndPopulate");
    test.expectValid(
        "createAndPopulate",
        ("builder.setInsertionPointToStart(module->getBody());\nauto built = " +
         llvm::getTypeName<RecipeOp>() +
         "::createAndPopulate(builder, loc, \"populated\", " + variableCode +
         (takesValue ? "" : ".getType()") + ", \"v\", " + boundsCode + ");")
            .str(),
        [&] {
          return RecipeOp::createAndPopulate(test.builder, test.loc,
                                             "populated", from, "v", bounds)
              .value_or(RecipeOp())
              .getOperation();
        },
        [&](Operation *recipe) {
          return findFlaw(recipe, variable.getType(), bounds.size());
        });
  } else {
    test.skipMissing("createAndPopulate");
  }
}

static void derivePrivateRecipe(BuilderTest &test, auto op) {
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
    ValueList bounds = test.values(test.intent.group("bounds"));
    (isa<acc::PrivateOp>(op)
         ? populate<acc::PrivateRecipeOp>
         : populate<acc::FirstprivateRecipeOp>)(test, "op.getVar()",
                                                test.operand("var"),
                                                "op.getBounds()", bounds);
  } else if (auto recipe = dyn_cast<acc::PrivateRecipeOp>(op)) {
    populate<acc::PrivateRecipeOp>(test, "op.getInitRegion().getArgument(0)",
                                   recipe.getInitRegion().getArgument(0), "{}",
                                   {});
  } else if (auto recipe = dyn_cast<acc::FirstprivateRecipeOp>(op);
             recipe && op->getParentOp() == test.subject.module.get()) {
    ACCFUZZ_IF_DECLARED(
        recipe,
        PrivateRecipeOp::createAndPopulate(test.builder, test.loc, "", recipe),
        derivePrivateRecipe(test, recipe));
  }
}

} // namespace accfuzz
