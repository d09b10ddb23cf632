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

static bool readsBetweenTwins(const Case &source, const Op &read) {
  if (read.name != "omp.atomic.read")
    return false;
  SmallVector<const Op *, 2> definers;
  source.module.walkConst([&](const Op &op) {
    if (any_of(read.operands, [&](const Values &group) {
          return !group.empty() && group == op.results;
        }))
      definers.push_back(&op);
  });
  return definers.size() == 2 && definers[0]->name == definers[1]->name &&
         source.typeOf(definers[0]->results[0]) ==
             source.typeOf(definers[1]->results[0]);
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

std::vector<StringRef> ompTraitsOf(const Case &source) {
  static constexpr std::pair<StringRef, bool (*)(const Case &, const Op &)>
      traits[] = {{"an update in an omp.atomic.capture", capturesUpdate},
                  {"an atomic read between equal addresses", readsBetweenTwins},
                  {"a function that takes an omp type", takesHandle},
                  {"a memref", namesMemref},
                  {"a loop nest that does nothing", isIdleNest}};
  std::vector<StringRef> found;
  for (auto [name, holds] : traits)
    if (anyOp(source.module, [&](const Op &op) { return holds(source, op); }))
      found.push_back(name);
  return found;
}

} // namespace accfuzz
