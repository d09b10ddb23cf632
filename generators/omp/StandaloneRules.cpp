/// Directives and helpers that hold no statements, and share no clause.

#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

static void adjustAlignment(Generator &, Draft &draft, Choices &choices) {
  StringRef name = draft.op.spec->memberOf({"align", "mem_alignment"});
  if (!draft.op.property(name).empty())
    draft.setProperty(name, i64Text(int64_t(1) << choices.below(63)));
}

static void keepType(Generator &generator, Draft &draft, Choices &) {
  draft.resultTypes = {{generator.result.typeOf(draft.op.operands[0][0])}};
}

/// Constant bounds must be in the order that the step goes in.
static void prepareIterator(Generator &generator, Draft &iterator,
                            Choices &choices) {
  std::string type = choices.pick({"index", "i32", "i64"});
  std::array<Values, 3> groups;
  for (unsigned left = choices.pick({1, 1, 2}); left > 0; --left) {
    int lower = choices.pick({0, 1, -3}), step = choices.pick({1, 2, -1});
    for (auto [group, number] :
         zip(groups,
             std::array{lower, lower + step * int(choices.below(4)), step})) {
      group.push_back(generator.result.addValue(type));
      if (choices.oneIn(3))
        generator.append({.name = "builtin.unrealized_conversion_cast",
                          .results = {group.back()}});
      else
        generator.append(
            {.name = "arith.constant",
             .results = {group.back()},
             .properties = {{"value", std::to_string(number) + " : " + type}}});
    }
  }
  for (auto [name, group] :
       zip(std::array{"loop_lower_bounds", "loop_upper_bounds", "loop_steps"},
           groups))
    iterator.setGroup(name, group);
}

static void fillIterator(Generator &generator, Draft &iterator,
                         Choices &choices, function_ref<ValueId()> emitEntry) {
  generator.addBlock(
      iterator.op, 0, generator.result.typesOf(iterator.op.group("loop_steps")),
      [&](ArrayRef<ValueId>) {
        ValueId entry =
            emitEntry ? emitEntry()
                      : generator.valueOf(
                            pointerType(generator.grammar, choices), choices);
        iterator.resultTypes = {
            {"!omp.iterated<" + generator.result.typeOf(entry) + ">"}};
        Draft yield = generator.draft("omp.yield");
        yield.setGroup("results", {entry});
        generator.emit(std::move(yield), choices);
      });
}

ValueId omp::emitIterator(Generator &generator, Choices &choices,
                          function_ref<ValueId()> emitEntry) {
  Draft iterator = generator.draft("omp.iterator");
  prepareIterator(generator, iterator, choices);
  fillIterator(generator, iterator, choices, emitEntry);
  return generator.emit(std::move(iterator), choices).results[0];
}

/// `if (x == expected) x = desired`, or a minimum or maximum.
static void fillCompare(Generator &generator, Draft &compare,
                        Choices &choices) {
  auto holdsNumber = [](const TypeInfo &type) {
    return type.is("PointerLikeType") &&
           is_contained({"i32", "i64", "f32", "f64"}, type.element);
  };
  const TypeInfo &pointer =
      *choices.pickIf(generator.grammar.types, holdsNumber);
  const std::string &type = pointer.element;
  compare.setGroup("x", {generator.valueOf(pointer.text, choices)});
  Values given = generator.valuesOf({type, type}, choices);
  generator.addBlock(compare.op, 0, type, [&](ArrayRef<ValueId> old) {
    ValueId holds = generator.result.addValue("i1"),
            chosen = generator.result.addValue(type);
    bool isFloat = type[0] == 'f';
    // Equal, less and greater.
    int predicate = isFloat ? choices.pick({1, 4, 2}) : choices.pick({0, 2, 4});
    generator.append({.name = isFloat ? "arith.cmpf" : "arith.cmpi",
                      .operands = {{old[0], given[0]}},
                      .results = {holds},
                      .properties = {{"predicate", i64Text(predicate)}}});
    generator.append({.name = "arith.select",
                      .operands = {{holds, given[1], old[0]}},
                      .results = {chosen}});
    Draft yield = generator.draft("omp.yield");
    yield.setGroup("results", {chosen});
    generator.emit(std::move(yield), choices);
  });
}

static void adjustFailureOrder(Generator &, Draft &compare, Choices &choices) {
  if (!compare.op.property("fail_memory_order").empty())
    compare.setKeyword("fail_memory_order",
                       choices.pick({"seq_cst", "acquire", "relaxed"}));
}

static void prepareGroupprivate(Generator &generator, Draft &draft, Choices &) {
  std::list<Op> &topLevel = generator.result.module.regions[0][0].ops;
  topLevel.push_back(
      {.name = "memref.global",
       .properties = {
           {"sym_name", "\"global" + std::to_string(topLevel.size()) + "\""},
           {"type", "memref<i32>"}}});
  draft.setProperty("sym_name", referenceTo(topLevel.back()));
}

/// `dropped` may not stand beside `kept`.
static OpRule exclusion(StringRef opName, StringRef kept, StringRef dropped) {
  auto adjust = [=](Generator &, Draft &draft, Choices &) {
    if (!draft.op.property(kept).empty() || !draft.op.group(kept).empty())
      draft.setProperty(dropped, "");
  };
  return {.ops = {opName}, .adjust = adjust};
}

std::vector<OpRule> ompStandaloneRules() {
  return {
      {.ops = {"omp.allocate_dir", "omp.alloc_shared_mem",
               "omp.free_shared_mem"},
       .adjust = adjustAlignment},
      {.ops = {"omp.threadprivate"}, .needs = {"sym_addr"}, .adjust = keepType},
      {.ops = {"omp.iterator"},
       .needs = {"loop_steps"},
       .regions =
           [](Generator &generator, Draft &iterator, Choices &choices) {
             if (!iterator.op.regions[0].empty())
               return;
             prepareIterator(generator, iterator, choices);
             fillIterator(generator, iterator, choices, nullptr);
           }},
      {.ops = {"omp.atomic.compare"},
       .needs = {"x"},
       .adjust = adjustFailureOrder,
       .regions = fillCompare},
      {.ops = {"omp.groupprivate"}, .prepare = prepareGroupprivate},
      exclusion("omp.declare_simd", "inbranch", "notinbranch"),
      exclusion("omp.error", "message_expr", "message"),
  };
}

} // namespace accfuzz
