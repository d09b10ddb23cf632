/// The ops that compute constructs are lowered to, on the way to a GPU.

#include "generators/Generator.h"
#include "generators/acc/AccRules.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static std::vector<std::string> someDimensions(Choices &choices, size_t count) {
  std::vector<std::string> all{"thread_x", "block_x", "thread_y",  "block_y",
                               "thread_z", "block_z", "sequential"};
  choices.shuffle(all);
  all.resize(count);
  return all;
}

std::vector<AttributeRule> accAttributeRules() {
  auto one = [](Choices &choices) {
    return listText(someDimensions(choices, 1), "<", ">");
  };
  auto several = [](Choices &choices) {
    return listText(someDimensions(choices, choices.pick({1, 1, 2, 3, 7})));
  };
  return {
      {"par_dim", one}, {"par_dims", several}, {"active_par_dims", several}};
}

/// Each launch argument is the width of another dimension.
static void prepareComputeRegion(Generator &generator, Draft &region,
                                 Choices &choices) {
  // All ones make a serial launch.
  Values one;
  if (choices.oneIn(4)) {
    one = {generator.result.addValue("index")};
    generator.append({.name = "arith.constant",
                      .results = one,
                      .properties = {{"value", "1 : index"}}});
  }
  Values widths;
  for (const std::string &dimension :
       someDimensions(choices, choices.pick({1, 0, 2, 3, 6, 7}))) {
    Draft width = generator.draft("acc.par_width");
    width.setProperty("par_dim", "#acc.par_dim<" + dimension + ">");
    if (!one.empty())
      width.setGroup("launchArg", one);
    widths.push_back(generator.emit(std::move(width), choices).results[0]);
  }
  region.setGroup("launchArgs", std::move(widths));
  region.setGroup("stream",
                  choices.oneIn(6)
                      ? generator.valuesOf({"!gpu.async.token"}, choices)
                      : Values());
}

static void fillComputeRegion(Generator &generator, Draft &region,
                              Choices &choices) {
  std::vector<std::string> arguments =
      generator.result.typesOf(region.op.group("launchArgs"));
  append_range(arguments,
               generator.result.typesOf(region.op.group("inputArgs")));
  if (const OpSpec *predicate = generator.grammar.op("acc.predicate_region");
      predicate && choices.oneIn(3))
    region.descendants = {predicate};
  generator.fillRegion(region, 0, arguments, *region.resultTypes, choices);
}

static void prepareSharedMemory(Generator &generator, Draft &memory,
                                Choices &choices) {
  auto number = [&](int least) {
    return itostr(least + choices.pick({0, 1, 3, 1023})) + " : i64";
  };
  memory.setProperty("num_copies", number(1));
  memory.setProperty("static_upper_bound_bytes", number(1));
  bool isScaled = choices.oneIn(3);
  for (StringRef name : {"dynamic_shared_memory_scaling_bytes",
                         "dynamic_shared_memory_fixed_bytes"})
    memory.setProperty(name, isScaled ? number(0) : "");
  std::string shape = choices.pick({"", "4x", "?x", "?x2x?x"});
  memory.setGroup(
      "dynamic_sizes",
      generator.valuesOf(std::vector<std::string>(count(shape, '?'), "index"),
                         choices));
  memory.resultTypes = {{"memref<" + shape + choices.pick({"f32", "i64"}) +
                         ", #gpu.address_space<workgroup>>"}};
}

static void prepareAccumulate(Generator &generator, Draft &accumulate,
                              Choices &choices) {
  auto holdsNumber = [&](const TypeInfo &type) {
    const TypeInfo *element = generator.grammar.type(type.element);
    return type.is("PointerLikeType") && element &&
           element->is("isIntOrFloat()");
  };
  const TypeInfo &pointer =
      *choices.pickIf(generator.grammar.types, holdsNumber);
  accumulate.setGroup("memref", {generator.valueOf(pointer.text, choices)});
  accumulate.setGroup("value", {generator.valueOf(pointer.element, choices)});
}

static void fillReductionRegion(Generator &generator, Draft &reduction,
                                Choices &choices) {
  generator.fillRegion(reduction, 0, {}, *reduction.resultTypes, choices);
}

std::vector<OpRule> accCodegenRules() {
  return {{.ops = {"acc.compute_region"},
           .needs = {"launchArgs", "inputArgs", "region",
                     "acc.par_width:par_dim", "acc.par_width:output"},
           .prepare = prepareComputeRegion,
           .regions = fillComputeRegion},
          {.ops = {"acc.predicate_region"}, .inside = "acc.compute_region"},
          {.ops = {"acc.gpu_shared_memory"},
           .needs = {"num_copies", "dynamic_sizes"},
           .prepare = prepareSharedMemory},
          {.ops = {"acc.reduction_accumulate"},
           .needs = {"value", "memref"},
           .prepare = prepareAccumulate},
          {.ops = {"acc.reduction_init", "acc.reduction_combine_region"},
           .needs = {"region"},
           .regions = fillReductionRegion},
          // Its verifier wants no more than the attribute's rule gives.
          {.ops = {"acc.reduction_accumulate_array"}}};
}

} // namespace accfuzz
