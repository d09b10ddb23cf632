/// Loop wrappers, alone and composite, and the nests that they wrap.

#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

static void prepareNest(Generator &generator, Draft &nest, Choices &choices) {
  std::vector<std::string> types(choices.pick({1, 1, 2, 3}),
                                 choices.pick({"i32", "index", "i64"}));
  if (choices.oneIn(16))
    types.back() = integerType(choices);
  for (StringRef group :
       {"loop_lower_bounds", "loop_upper_bounds", "loop_steps"})
    nest.setGroup(group, generator.valuesOf(types, choices));
  unsigned collapsed = choices.between(1, types.size());
  nest.setProperty("collapse_num_loops",
                   collapsed > 1 ? i64Text(collapsed) : "");
  std::vector<std::string> tiles(
      choices.oneIn(4) ? choices.between(1, types.size()) : 0);
  for (std::string &size : tiles)
    size = itostr(choices.pick({4, 1, 32, 0, -1}));
  nest.setProperty("tile_sizes", listText(tiles, "array<i64: ", ">"));
}

static void fillNest(Generator &generator, Draft &nest, Choices &choices) {
  auto types = generator.result.typesOf(nest.op.group("loop_lower_bounds"));
  generator.fillRegion(nest, 0, types, {}, choices);
}

/// The next leaf of a composite construct, or else the nest.
static StringRef wrappedBy(const Op &wrapper, Choices &choices) {
  // Only a composite `parallel` marks a `distribute` in advance.
  if (wrapper.name == "omp.distribute" && isComposite(wrapper))
    return "omp.wsloop";
  bool takesSimd = is_contained(
      {"omp.distribute", "omp.taskloop", "omp.taskloop.wrapper", "omp.wsloop"},
      wrapper.name);
  return takesSimd && choices.oneIn(3) ? "omp.simd" : "omp.loop_nest";
}

static void emitOrdered(Generator &generator, const Op &wrapper,
                        Choices &choices) {
  StringRef loops = wrapper.property("ordered");
  if (loops.empty() || loops == i64Text(0)) {
    generator.emit(generator.draft("omp.ordered.region"), choices);
    return;
  }
  Draft doacross = generator.draft("omp.ordered");
  doacross.setProperty("doacross_num_loops", loops.str());
  Values vector(listLength(choices));
  for (ValueId &index : vector)
    index = generator.valueOf(integerType(choices), choices);
  doacross.setGroup("doacross_depend_vars", std::move(vector));
  generator.emit(std::move(doacross), choices);
}

static void emitScan(Generator &generator, Choices &choices) {
  Draft scan = generator.draft("omp.scan");
  std::array<Values, 2> lists;
  lists[0].resize(choices.between(1, 2));
  for (ValueId &variable : lists[0])
    variable =
        generator.valueOf(pointerType(generator.grammar, choices), choices);
  choices.shuffle(lists);
  scan.setGroup("inclusive_vars", lists[0]);
  scan.setGroup("exclusive_vars", lists[1]);
  generator.emit(std::move(scan), choices);
}

/// Adds the directives that the innermost wrapper allows in the loop's body.
static void addBoundDirectives(Generator &generator, const Op &wrapper,
                               Op &nest, Choices &choices) {
  bool isWorksharing = wrapper.name == "omp.wsloop";
  bool isSimd = wrapper.name == "omp.simd";
  bool isOrdered = !wrapper.property("ordered").empty();
  if (isOrdered ? !choices.oneIn(4) : isSimd && choices.oneIn(8))
    prepend(generator, nest, [&] { emitOrdered(generator, wrapper, choices); });
  if ((isWorksharing || isSimd) &&
      keywordOf(wrapper, "reduction_mod") == "inscan")
    prepend(generator, nest, [&] { emitScan(generator, choices); });
  if (isWorksharing && !isOrdered && wrapper.property("nowait").empty() &&
      choices.oneIn(3))
    prependCancellation(generator, nest, "loop", choices);
  if (wrapper.name.starts_with("omp.taskloop") && choices.oneIn(4))
    prependCancellation(generator, nest, "taskgroup", choices);
}

static void fillWrapper(Generator &generator, Draft &wrapper,
                        Choices &choices) {
  Draft inner = innerDraft(generator, wrapper, wrappedBy(wrapper.op, choices));
  bool isInnermost = inner.op.name == "omp.loop_nest";
  if (!isInnermost) {
    markComposite(wrapper.op);
    markComposite(inner.op);
  }
  fillExactly(generator, wrapper, 1,
              [&] { generator.emit(std::move(inner), choices); });
  if (isInnermost)
    addBoundDirectives(generator, wrapper.op,
                       wrapper.op.regions[0][0].ops.back(), choices);
}

/// The loop's bounds may not depend on the clauses' block arguments.
static void fillTaskloopContext(Generator &generator, Draft &context,
                                Choices &choices) {
  markCombined(context.op);
  Op whole = context.op;
  for (Values &group : context.op.operands)
    group.clear();
  fillExactly(generator, context, 2, [&] {
    generator.emit(innerDraft(generator, context, "omp.taskloop.wrapper"),
                   choices);
    generator.terminate("omp.terminator", {}, choices);
  });
  context.op.operands = whole.operands;
  for (std::string &type : entryTypes(generator.result, whole))
    context.op.regions[0][0].arguments.push_back(
        generator.result.addValue(std::move(type)));
}

static void prepareWorksharing(Generator &generator, Draft &loop,
                               Choices &choices) {
  loop.setProperty("ordered",
                   choices.oneIn(3) ? i64Text(choices.below(4)) : "");
  loop.setGroup("schedule_chunk", {});
  if (!choices.oneIn(2)) {
    for (StringRef name : {"schedule_kind", "schedule_mod", "schedule_simd"})
      loop.setProperty(name, "");
    return;
  }
  bool isChunked = !choices.oneIn(3);
  loop.setKeyword("schedule_kind",
                  isChunked ? choices.pick({"static", "dynamic", "guided"})
                            : choices.pick({"auto", "runtime", "distribute"}));
  if (choices.oneIn(isChunked ? 2 : 8))
    loop.setGroup("schedule_chunk",
                  {generator.valueOf(integerType(choices), choices)});
  if (choices.oneIn(2)) {
    loop.setKeyword("schedule_mod",
                    choices.oneIn(16)
                        ? "simd"
                        : choices.pick({"none", "monotonic", "nonmonotonic"}));
  } else {
    loop.setProperty("schedule_mod", "");
    loop.setProperty("schedule_simd", "");
  }
}

static void prepareSimd(Generator &, Draft &simd, Choices &choices) {
  int64_t length = choices.pick({4, 1, 3, 64});
  simd.setProperty("simdlen", choices.oneIn(3) ? i64Text(length) : "");
  simd.setProperty("safelen",
                   choices.oneIn(3) ? i64Text(length + choices.below(3)) : "");
}

static void adjustDistribute(Generator &, Draft &distribute, Choices &) {
  if (!distribute.op.group("dist_schedule_chunk_size").empty())
    distribute.setProperty("dist_schedule_static", "unit");
}

static void adjustTaskloop(Generator &, Draft &taskloop, Choices &) {
  const Op &op = taskloop.op;
  if (!op.group("grainsize").empty())
    taskloop.setGroup("num_tasks", {});
  else
    taskloop.setProperty("grainsize_mod", "");
  if (op.group("num_tasks").empty())
    taskloop.setProperty("num_tasks_mod", "");
  if (!op.group("reduction_vars").empty())
    taskloop.setProperty("nogroup", "");
}

std::vector<OpRule> ompLoopRules() {
  return {
      {.ops = {"omp.loop_nest"}, .prepare = prepareNest, .regions = fillNest},
      {.ops = {"omp.distribute", "omp.loop", "omp.simd", "omp.taskloop",
               "omp.taskloop.wrapper", "omp.workshare.loop_wrapper",
               "omp.wsloop"},
       .needs = {cancellation, "omp.loop_nest:loop_lower_bounds"},
       .regions = fillWrapper},
      {.ops = {"omp.wsloop"},
       .needs = {"schedule_kind=static", "schedule_mod=none"},
       .prepare = prepareWorksharing},
      {.ops = {"omp.simd"}, .prepare = prepareSimd},
      {.ops = {"omp.taskloop", "omp.taskloop.context"},
       .adjust = adjustTaskloop},
      {.ops = {"omp.taskloop.context"},
       .needs = {"omp.taskloop.wrapper"},
       .regions = fillTaskloopContext},
      {.ops = {"omp.distribute"},
       .notInside = {"omp.parallel"},
       .adjust = adjustDistribute},
      {.ops = {"omp.ordered.region"}, .notInside = {"omp.loop_nest"}},
      {.ops = {"omp.loop_nest", "omp.ordered", "omp.scan",
               "omp.taskloop.wrapper"},
       .notInside = anyRegion()},
  };
}

} // namespace accfuzz
