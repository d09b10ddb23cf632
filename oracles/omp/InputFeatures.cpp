/// What is unusual about a module, to name a pass's fault once it is reduced.

#include "oracles/omp/Omp.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

static bool anyOp(const Op &root, function_ref<bool(const Op &)> holds) {
  bool found = false;
  root.walkConst([&](const Op &op) { found = found || holds(op); });
  return found;
}

static bool capturesUpdate(const Case &, const Op &op) {
  return op.name == "omp.atomic.capture" && anyOp(op, [](const Op &inner) {
           return inner.name == "omp.atomic.update";
         });
}

/// The operands that a verifier wants to be different values.
static Values distinctOperands(const Op &op) {
  Values values;
  for (StringRef group :
       {"x", "v", "aligned_vars", "nontemporal_vars", "in_reduction_vars",
        "reduction_vars", "task_reduction_vars"})
    append_range(values, op.group(group));
  if (op.name == "omp.target_update")
    append_range(values, op.group("map_vars"));
  return values;
}

static bool usesEqualValues(const Case &source, const Op &user) {
  Values values = distinctOperands(user);
  StringSet<> definitions;
  return values.size() > 1 && anyOp(source.module, [&](const Op &op) {
           return op.results.size() == 1 &&
                  is_contained(values, op.results[0]) &&
                  !definitions.insert(op.name + source.typeOf(op.results[0]))
                       .second;
         });
}

static bool takesHandle(const Case &, const Op &op) {
  return op.property("function_type").contains("!omp.");
}

static bool namesMemref(const Case &source, const Op &op) {
  auto hasMemref = [&](ArrayRef<ValueId> values) {
    return any_of(values, [&](ValueId value) {
      return source.typeOf(value).starts_with("memref");
    });
  };
  return op.spec && (any_of(op.operands, hasMemref) || hasMemref(op.results) ||
                     any_of(op.regions, [&](const Region &region) {
                       return !region.empty() && hasMemref(region[0].arguments);
                     }));
}

static bool isIdleNest(const Case &, const Op &op) {
  return op.name == "omp.loop_nest" && !anyOp(op, [](const Op &inner) {
           return inner.spec && inner.regions.empty() &&
                  inner.results.empty() &&
                  !inner.spec->hasTrait("IsTerminator");
         });
}

std::vector<InputFeature> ompFeaturesOf(const Case &source) {
  static constexpr std::pair<StringRef, bool (*)(const Case &, const Op &)>
      features[] = {{"an update in an omp.atomic.capture", capturesUpdate},
                    {"equal addresses that must differ", usesEqualValues},
                    {"a function that takes an omp type", takesHandle},
                    {"a memref", namesMemref},
                    {"a loop nest that does nothing", isIdleNest}};
  std::vector<InputFeature> found;
  for (auto [name, holds] : features)
    if (anyOp(source.module, [&](const Op &op) { return holds(source, op); }))
      found.push_back({name});
  return found;
}

} // namespace accfuzz
