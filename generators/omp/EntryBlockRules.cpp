/// Entry blocks that a printer cannot write, because it takes their arguments
/// from the op's clauses.

#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

static ArrayRef<ValueId> entryArguments(const Op &op) {
  if (op.regions.empty() || op.regions[0].empty())
    return {};
  return op.regions[0][0].arguments;
}

static bool isUsed(const Op &root, ValueId value) {
  bool found = false;
  root.walkConst([&](const Op &op) {
    for (const Values &group : op.operands)
      found |= is_contained(group, value);
  });
  return found;
}

/// The first block below `op` that may hold any op.
static Block &bodyOf(Op &op) {
  Block &block = op.regions[0][0];
  bool isWrapper = op.spec && op.spec->hasTrait("LoopWrapperInterface");
  if (!isWrapper || block.ops.empty() || block.ops.front().regions.empty() ||
      block.ops.front().regions[0].empty())
    return block;
  return bodyOf(block.ops.front());
}

/// An old argument that no longer fits becomes the result of a cast.
static void retypeEntry(Case &source, Op &op, ArrayRef<std::string> types) {
  if (op.regions[0].empty())
    op.regions[0].emplace_back();
  Values &arguments = op.regions[0][0].arguments;
  Values old = std::exchange(arguments, {});
  for (auto [index, type] : enumerate(types))
    arguments.push_back(index < old.size() && source.typeOf(old[index]) == type
                            ? old[index]
                            : source.addValue(type));
  for (ValueId value : old)
    if (!is_contained(arguments, value) && isUsed(op, value))
      bodyOf(op).ops.push_front(
          {.name = "builtin.unrealized_conversion_cast", .results = {value}});
}

static StringRef clauseArgumentDefect(const Case &source, const Op &op) {
  bool matches =
      std::ranges::equal(entryArguments(op), entryTypes(source, op), {},
                         [&](ValueId value) { return source.typeOf(value); });
  return matches ? ""
                 : "entry block arguments unlike the variables of the clauses";
}

static void repairClauseArguments(Case &source, Op &op) {
  retypeEntry(source, op, entryTypes(source, op));
}

/// A nest's syntax has one type for all its loops.
static StringRef nestDefect(const Case &source, const Op &nest) {
  ArrayRef<ValueId> bounds = nest.group("loop_lower_bounds");
  bool isUniform = all_of(bounds, [&](ValueId bound) {
    return source.typeOf(bound) == source.typeOf(bounds[0]);
  });
  return isUniform ? "" : "a nest of loops with different types";
}

static void repairNest(Case &source, Op &nest) {
  for (Values &group : nest.operands)
    group.assign(group.size(), ValueId(group[0]));
  retypeEntry(
      source, nest,
      std::vector(nest.operands[0].size(), source.typeOf(nest.operands[0][0])));
}

std::vector<OpRule> ompEntryBlockRules() {
  return {
      {.ops = opsWithLists(),
       .defect = clauseArgumentDefect,
       .repair = repairClauseArguments},
      {.ops = {"omp.loop_nest"}, .defect = nestDefect, .repair = repairNest}};
}

} // namespace accfuzz
