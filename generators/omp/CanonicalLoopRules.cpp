/// Canonical loops and the transformations that apply to them. A loop's handle
/// has one op that generates it, and at most one that consumes it.

#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

static Values newHandles(Generator &generator, size_t count, Choices &choices) {
  Values handles(count);
  for (ValueId &handle : handles)
    handle = generator.emit(generator.draft("omp.new_cli"), choices).results[0];
  return handles;
}

static void prepareLoop(Generator &generator, Draft &loop, Choices &choices) {
  if (!loop.isDecided("cli"))
    loop.setGroup("cli", newHandles(generator, choices.below(2), choices));
}

static std::string inductionType(const Generator &generator,
                                 const Draft &loop) {
  return generator.result.typeOf(loop.op.group("tripCount")[0]);
}

static void fillLoop(Generator &generator, Draft &loop, Choices &choices) {
  if (loop.op.regions[0].empty())
    generator.fillRegion(loop, 0, inductionType(generator, loop), {}, choices);
}

/// Each loop holds the next one and nothing else.
static void emitPerfectNest(Generator &generator, MutableArrayRef<Draft> loops,
                            Choices &choices) {
  if (loops.size() > 1)
    generator.addBlock(loops[0].op, 0, inductionType(generator, loops[0]),
                       [&](ArrayRef<ValueId>) {
                         emitPerfectNest(generator, loops.drop_front(),
                                         choices);
                         generator.terminate("omp.terminator", {}, choices);
                       });
  generator.emit(std::move(loops[0]), choices);
}

/// Emits a rectangular nest for `user` to transform, and returns its handles.
static Values emitApplyees(Generator &generator, const Draft &user,
                           size_t depth, Choices &choices) {
  Values handles = newHandles(generator, depth, choices);
  std::vector<Draft> loops;
  for (ValueId handle : handles) {
    Draft &loop =
        loops.emplace_back(innerDraft(generator, user, "omp.canonical_loop"));
    loop.setGroup("cli", {handle});
    ValueId count = generator.valueFor(loop, "tripCount", choices);
    if (user.op.name == "omp.unroll_full") {
      count = generator.result.addValue("i32");
      generator.append(
          {.name = "arith.constant",
           .results = {count},
           .properties = {
               {"value", std::to_string(choices.below(5)) + " : i32"}}});
    }
    loop.setGroup("tripCount", {count});
  }
  emitPerfectNest(generator, loops, choices);
  return handles;
}

static void prepareUnroll(Generator &generator, Draft &unroll,
                          Choices &choices) {
  if (!unroll.isDecided("applyee"))
    unroll.setGroup("applyee", emitApplyees(generator, unroll, 1, choices));
}

static void prepareTile(Generator &generator, Draft &tile, Choices &choices) {
  if (!tile.isDecided("applyees"))
    tile.setGroup("applyees", emitApplyees(generator, tile,
                                           choices.between(1, 3), choices));
  Values sizes(tile.op.group("applyees").size());
  for (ValueId &size : sizes)
    size = generator.valueFor(tile, "sizes", choices);
  // A loop over the tiles, and one within a tile, for each that is tiled.
  tile.setGroup(
      "generatees",
      newHandles(generator, choices.oneIn(2) ? 2 * sizes.size() : 0, choices));
  tile.setGroup("sizes", std::move(sizes));
}

/// Fuses all of several loops in a row, or a range of them.
static void prepareFuse(Generator &generator, Draft &fuse, Choices &choices) {
  Values loops(choices.between(2, 4));
  for (ValueId &loop : loops)
    loop = emitApplyees(generator, fuse, 1, choices)[0];
  bool hasRange = choices.oneIn(2);
  size_t count = hasRange ? choices.between(2, loops.size()) : loops.size(),
         left = loops.size() + 1 - count;
  fuse.setProperty("first", hasRange ? i64Text(choices.between(1, left)) : "");
  fuse.setProperty("count", hasRange ? i64Text(count) : "");
  fuse.setGroup("generatees",
                newHandles(generator, choices.oneIn(2) ? left : 0, choices));
  fuse.setGroup("applyees", std::move(loops));
}

static void transformAgain(Generator &generator, const Op &tile,
                           Choices &choices) {
  ArrayRef<ValueId> generated = tile.group("generatees");
  if (generated.empty() || !choices.oneIn(2))
    return;
  bool tiles = choices.oneIn(2);
  Draft next = generator.draft(tiles ? "omp.tile" : "omp.unroll_heuristic");
  // Seldom several, since a verifier cannot see whether those are nested.
  size_t count = tiles && choices.oneIn(8) ? 2 : 1;
  next.setGroup(tiles ? "applyees" : "applyee",
                Values(generated.slice(
                    choices.below(generated.size() - count + 1), count)));
  generator.emit(std::move(next), choices);
}

std::vector<OpRule> ompCanonicalLoopRules() {
  return {
      {.ops = {"omp.canonical_loop"},
       .needs = {"tripCount", "omp.new_cli"},
       .prepare = prepareLoop,
       .regions = fillLoop},
      {.ops = {"omp.unroll_full", "omp.unroll_heuristic", "omp.unroll_partial"},
       .needs = {"omp.canonical_loop:tripCount"},
       .prepare = prepareUnroll},
      {.ops = {"omp.fuse"},
       .needs = {"omp.canonical_loop:tripCount"},
       .prepare = prepareFuse},
      {.ops = {"omp.tile"},
       .needs = {"sizes", "omp.canonical_loop:tripCount"},
       .prepare = prepareTile,
       .follow = transformAgain}};
}

} // namespace accfuzz
