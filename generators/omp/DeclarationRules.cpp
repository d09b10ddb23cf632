/// The regions of privatizers, reductions and mappers.

#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

using Types = std::vector<std::string>;

static void fillPrivatizer(Generator &generator, Draft &privatizer,
                           Choices &choices) {
  auto region = [&](StringRef name) -> unsigned {
    const std::vector<RegionSpec> &all = privatizer.op.spec->regions;
    return std::ranges::find(all, name, &RegionSpec::name) - all.begin();
  };
  StringRef kind = keywordOf(privatizer.op, "data_sharing_type");
  // The regions see a variable as its clause does: mostly by address.
  std::string type = choices.oneIn(4) ? dataType(generator.grammar, choices)
                                      : pointerType(generator.grammar, choices);
  if (choices.oneIn(2))
    generator.fillRegion(privatizer, region("init_region"), Types(2, type),
                         type, choices);
  if (kind == "firstprivate")
    generator.fillRegion(privatizer, region("copy_region"), Types(2, type),
                         type, choices);
  if (kind == "linear" && choices.oneIn(2))
    generator.fillRegion(privatizer, region("data_address_region"), type,
                         {"!llvm.ptr"}, choices);
  if (choices.oneIn(3))
    generator.fillRegion(privatizer, region("dealloc_region"), type, {},
                         choices);
}

/// A pointer to `type`, or one that does not say what it points to.
static std::string accumulatorType(const Grammar &grammar, StringRef type,
                                   Choices &choices) {
  auto fits = [&](const TypeInfo &info) {
    return info.is("PointerLikeType") &&
           (info.element.empty() || info.element == type);
  };
  return choices.pickIf(grammar.types, fits)->text;
}

static void fillReduction(Generator &generator, Draft &reduction,
                          Choices &choices) {
  enum { Alloc, Initializer, Combiner, Atomic, Cleanup, DataPointer };
  std::string type = reduction.op.property("type").str();
  auto fill = [&](unsigned region, size_t arguments, bool yields) {
    generator.fillRegion(reduction, region, Types(arguments, type),
                         Types(yields, type), choices);
  };
  auto fillOneBlock = [&](unsigned region, size_t arguments) {
    generator.addBlock(reduction.op, region, Types(arguments, type),
                       [&](ArrayRef<ValueId>) {
                         generator.terminate("omp.yield", type, choices);
                       });
  };
  bool allocates = choices.oneIn(3);
  if (allocates)
    fillOneBlock(Alloc, choices.below(2));
  // The mold, and then the storage if there is any.
  fill(Initializer, 1 + allocates, true);
  fill(Combiner, 2, true);
  if (choices.oneIn(3))
    generator.fillRegion(
        reduction, Atomic,
        Types(2, accumulatorType(generator.grammar, type, choices)), {},
        choices);
  if (choices.oneIn(3))
    fill(Cleanup, 1, false);
  if (reduction.op.regions.size() > DataPointer && choices.oneIn(4))
    fillOneBlock(DataPointer, 1);
}

static void fillMapper(Generator &generator, Draft &mapper, Choices &choices) {
  generator.fillRegion(mapper, 0, pointerType(generator.grammar, choices), {},
                       choices);
}

static void prepareType(Generator &generator, Draft &draft, Choices &choices) {
  draft.setProperty("type", dataType(generator.grammar, choices));
}

static void prepareCritical(Generator &generator, Draft &critical,
                            Choices &choices) {
  critical.setProperty("name", choices.oneIn(2)
                                   ? referenceTo(generator.symbol(
                                         "omp.critical.declare", choices))
                                   : "");
}

std::vector<OpRule> ompDeclarationRules() {
  return {
      {.ops = {"omp.private", "omp.declare_reduction", "omp.declare_mapper"},
       .topLevel = true,
       .prepare = prepareType},
      {.ops = {"omp.private"},
       .needs = {"init_region", "copy_region", "dealloc_region"},
       .regions = fillPrivatizer},
      {.ops = {"omp.declare_reduction"},
       .needs = {"allocRegion", "initializerRegion", "reductionRegion",
                 "atomicReductionRegion", "cleanupRegion"},
       .regions = fillReduction},
      {.ops = {"omp.declare_mapper"}, .regions = fillMapper},
      {.ops = {"omp.critical"},
       .needs = {"omp.critical.declare"},
       .prepare = prepareCritical}};
}

} // namespace accfuzz
