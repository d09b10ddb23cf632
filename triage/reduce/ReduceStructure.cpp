#include "generators/case/Clauses.h"
#include "generators/case/Writer.h"
#include "oracles/core/PassRules.h"
#include "triage/reduce/Reducer.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace llvm;

namespace accfuzz {
namespace {

struct StructureReducer {
  Case best;
  StillFails stillFails;
  function_ref<bool()> hasTime;
  const PassRules *passRules;
  bool keepsRecipes;
  std::string text = writeGeneric(best);
  std::array<size_t, 3> size = sizeOf(best, text);

  /// Falls with each step, so reduction ends. A function is free, since its
  /// arguments read better than casts that make values out of nothing.
  std::array<size_t, 3> sizeOf(const Case &source, StringRef written) const {
    size_t weight = 0;
    source.module.walkConst([&](const Op &op) {
      if (op.name != "func.func" && op.name != "func.return")
        weight += is_contained(
                      {"builtin.unrealized_conversion_cast", "arith.constant"},
                      op.name)
                      ? 1
                      : 8;
    });
    return {passRules ? passRules->featuresOf(source).size() : 0, weight,
            written.size()};
  }

  /// What each reduction recipe computes. A pass may regroup a reduction, which
  /// is right only for a true identity and an associative combiner.
  static std::set<std::string> recipesOf(const Case &source) {
    std::set<std::string> recipes;
    source.module.walkConst([&](const Op &recipe) {
      if (recipe.property("reductionOperator").empty())
        return;
      std::string text;
      DenseMap<ValueId, size_t> numbers;
      recipe.walkConst([&](const Op &op) {
        (text += op.name) += op.property("value");
        for (const Values &values : concat<const Values>(
                 op.operands, ArrayRef<Values>(&op.results, 1)))
          for (ValueId value : values)
            text +=
                source.typeOf(value) +
                std::to_string(
                    numbers.try_emplace(value, numbers.size()).first->second);
      });
      recipes.insert(text);
    });
    return recipes;
  }

  bool attempt(function_ref<void(Case &)> edit) {
    Case candidate = best;
    edit(candidate);
    redefineValues(candidate);
    std::string written = writeGeneric(candidate);
    candidate.module.walk([&](Op &op) { decodeClauses(*best.grammar, op); });
    std::array<size_t, 3> newSize = sizeOf(candidate, written);
    if (newSize >= size ||
        (keepsRecipes &&
         !std::ranges::includes(recipesOf(best), recipesOf(candidate))) ||
        !stillFails(written))
      return false;
    best = std::move(candidate);
    size = newSize;
    text = std::move(written);
    return true;
  }

  /// The ops at one depth, without those that end a block.
  static std::vector<const Op *> opsAt(Op &owner, unsigned depth) {
    std::vector<const Op *> found;
    for (Region &region : owner.regions)
      for (Block &block : region)
        for (Op &op : block.ops)
          if (depth > 0)
            append_range(found, opsAt(op, depth - 1));
          else if (!isTerminator(op) || &op != &block.ops.back())
            found.push_back(&op);
    return found;
  }

  /// Outer ops first, since each takes all inside it along.
  void removeOps() {
    for (unsigned depth = 0; hasTime(); ++depth) {
      size_t count = opsAt(best.module, depth).size();
      if (count == 0)
        return;
      auto remove = [&](size_t start, size_t length) {
        bool isGone = attempt([&](Case &candidate) {
          std::vector<const Op *> ops = opsAt(candidate.module, depth);
          DenseSet<const Op *> doomed(from_range,
                                      ArrayRef(ops).slice(start, length));
          candidate.module.walk([&](Op &owner) {
            for (Region &region : owner.regions)
              for (Block &block : region)
                block.ops.remove_if(
                    [&](Op &op) { return doomed.contains(&op); });
          });
        });
        if (isGone)
          count = opsAt(best.module, depth).size();
        return isGone;
      };
      removeRuns([&] { return count; }, remove, hasTime);
    }
  }

  void simplifyOps() {
    for (size_t index = 0; index < best.ops().size() && hasTime(); ++index) {
      std::vector<Edit> edits = editsFor(best, *best.ops()[index]);
      for (size_t next = 0; next < edits.size() && hasTime();) {
        if (!attempt([&](Case &candidate) {
              edits[next](candidate, *candidate.ops()[index]);
            }))
          ++next;
        else if (index < best.ops().size())
          edits = editsFor(best, *best.ops()[index]);
        else
          break;
      }
    }
  }
};

} // namespace

void reduceStructure(Case source, StillFails stillFails,
                     function_ref<bool()> hasTime, const PassRules *passRules,
                     bool keepsRecipes) {
  StructureReducer reducer{std::move(source), stillFails, hasTime, passRules,
                           keepsRecipes};
  // Locations rarely matter, and make every other step slower.
  reducer.attempt([](Case &candidate) {
    candidate.module.walk([](Op &op) { op.location.clear(); });
    for (ValueInfo &value : candidate.values)
      value.location.clear();
  });
  for (std::string before; before != reducer.text && hasTime();) {
    before = reducer.text;
    reducer.removeOps();
    reducer.simplifyOps();
  }
}

} // namespace accfuzz
