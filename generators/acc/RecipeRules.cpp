/// The regions of privatization and reduction recipes.

#include "generators/Generator.h"
#include "generators/acc/AccRules.h"

using namespace llvm;

namespace accfuzz {

static void fillRecipe(Generator &generator, Draft &recipe, Choices &choices) {
  std::string type = recipe.op.property("type").str();
  unsigned bounds = choices.oneIn(4) ? choices.between(1, 2) : 0;
  for (auto [index, region] : enumerate(recipe.op.spec->regions)) {
    if (region.name == "destroyRegion" && !choices.oneIn(3))
      continue;
    // The original variable, the private copy once there is one, then bounds.
    std::vector<std::string> arguments(region.name == "initRegion" ? 1 : 2,
                                       type);
    arguments.insert(arguments.end(), bounds, "!acc.data_bounds_ty");
    bool yields =
        region.name == "initRegion" || region.name == "combinerRegion";
    generator.fillRegion(recipe, index, arguments,
                         yields ? ArrayRef(type) : ArrayRef<std::string>(),
                         choices);
  }
}

std::vector<OpRule> accRecipeRules() {
  return {{.ops = {"acc.private.recipe", "acc.firstprivate.recipe",
                   "acc.reduction.recipe"},
           .needs = {"type", "initRegion"},
           .regions = fillRecipe}};
}

} // namespace accfuzz
