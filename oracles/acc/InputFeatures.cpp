/// The ways in which valid acc IR can differ from what a pass's author had in
/// mind. They only name faults that an oracle has found: a fault with none of
/// them is named after an op.

#include "oracles/acc/Acc.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {
namespace {

struct Facts {
  explicit Facts(const Case &source)
      : source(source), definers(source.values.size()),
        constructUses(source.values.size()) {
    source.module.walkConst([&](const Op &op) {
      for (ValueId result : op.results)
        definers[result] = &op;
      for (StringRef group : {"dataClauseOperands", "privateOperands",
                              "firstprivateOperands", "reductionOperands"})
        for (ValueId operand : op.group(group))
          constructUses[operand] += op.name != "acc.declare_exit";
      if (op.name == "memref.store" && op.operands[0].size() >= 2)
        copies[op.operands[0][1]] = op.operands[0][0];
      else if (op.name == "memref.load" && op.results.size() == 1 &&
               !op.operands[0].empty())
        copies[op.results[0]] = op.operands[0][0];
      else if (op.name == "func.call")
        calls[op.property("callee").drop_front()] = &op;
    });
    source.module.walkConst([&](const Op &op) {
      if (const Op *call = calls.lookup(op.property("sym_name").trim('"'));
          call && !op.regions.empty() && !op.regions[0].empty())
        for (auto [parameter, argument] :
             zip(op.regions[0][0].arguments, call->operands[0]))
          copies[parameter] = argument;
    });
  }

  std::optional<int64_t> constant(ValueId value) const {
    for (size_t steps = 0; steps < 8 && copies.contains(value); ++steps)
      value = copies.at(value);
    int64_t number = 0;
    if (!definers[value] || definers[value]->name != "arith.constant" ||
        definers[value]->property("value").split(' ').first.getAsInteger(
            10, number))
      return std::nullopt;
    return number;
  }

  /// A loop's bounds, steps and induction variables.
  static Values controlOf(const Op &op) {
    Values values;
    for (StringRef group : {"lowerbound", "upperbound", "step"})
      if (op.name == "acc.loop")
        append_range(values, op.group(group));
    if (!values.empty() && !op.regions[0].empty())
      append_range(values, op.regions[0][0].arguments);
    return values;
  }

  bool isNearLimit(ValueId value) const {
    unsigned width = 64;
    StringRef(source.typeOf(value)).drop_front().getAsInteger(10, width);
    std::optional<int64_t> number = constant(value);
    return number && width > 1 && width <= 64 &&
           (*number > maxIntN(width) / 2 || *number < minIntN(width) / 2);
  }

  bool anyType(const Op &op, function_ref<bool(StringRef)> test) const {
    return any_of(op.operands, [&](const Values &group) {
      return any_of(group,
                    [&](ValueId value) { return test(source.typeOf(value)); });
    });
  }

  const Case &source;
  std::vector<const Op *> definers;
  std::vector<unsigned> constructUses;
  /// Where a value may have come from, through memory or a call.
  DenseMap<ValueId, ValueId> copies;
  StringMap<const Op *> calls;
};

struct FeatureTest {
  StringRef name;
  bool (*holdsFor)(const Facts &, const Op &);
  /// It is about a construct or its data, and not about what is inside one.
  bool isOfConstruct = false;
};

} // namespace

static bool isLoop(const Op &op) { return op.name == "acc.loop"; }

static bool isCompute(const Op &op) {
  return is_contained({"acc.parallel", "acc.serial", "acc.kernels"}, op.name);
}

static bool hasSeveralBlocks(const Op &op) {
  return any_of(op.regions,
                [](const Region &region) { return region.size() > 1; });
}

static size_t tileCount(const Op &op) {
  const ClauseEntry *tile =
      isLoop(op) ? op.clause("tile")->argumentsFor("none") : nullptr;
  return tile ? tile->operands.size() : 0;
}

/// For an op of the dialect. The earlier a feature comes, the less likely it is
/// to be in a reduced input by chance.
constexpr FeatureTest features[] = {
    {"a loop with results",
     [](const Facts &, const Op &op) {
       return isLoop(op) && !op.results.empty();
     }},
    {"tile sizes that are not one for each range",
     [](const Facts &, const Op &op) {
       return tileCount(op) > 0 && tileCount(op) != op.group("step").size();
     }},
    {"a loop that only wraps other loops",
     [](const Facts &, const Op &op) {
       return isLoop(op) && op.group("step").empty() &&
              op.property("unstructured").empty();
     }},
    {"a loop of several blocks",
     [](const Facts &, const Op &op) {
       return isLoop(op) && hasSeveralBlocks(op);
     }},
    {"a construct of several blocks",
     [](const Facts &, const Op &op) {
       return !isLoop(op) && hasSeveralBlocks(op);
     },
     /*isOfConstruct=*/true},
    {"a gang, worker or vector argument",
     [](const Facts &, const Op &op) {
       return !op.group("gangOperands").empty() ||
              !op.group("workerNumOperands").empty() ||
              !op.group("vectorOperands").empty();
     }},
    {"a signed or unsigned integer type",
     [](const Facts &facts, const Op &op) {
       return facts.anyType(op, [](StringRef type) {
         return type.starts_with("si") || type.starts_with("ui");
       });
     }},
    {negativeStepFeature,
     [](const Facts &facts, const Op &op) {
       return any_of(op.group("step"), [&](ValueId step) {
         return facts.constant(step).value_or(0) < 0;
       });
     }},
    {"loop bounds of mixed types",
     [](const Facts &facts, const Op &op) {
       Values control = Facts::controlOf(op);
       return any_of(control, [&](ValueId value) {
         return facts.source.typeOf(value) != facts.source.typeOf(control[0]);
       });
     }},
    {"loop bounds near their type's limit",
     [](const Facts &facts, const Op &op) {
       return any_of(Facts::controlOf(op),
                     [&](ValueId value) { return facts.isNearLimit(value); });
     }},
    {"an atomic capture",
     [](const Facts &, const Op &op) {
       return op.name == "acc.atomic.capture";
     }},
    {"an atomic update that is not one op",
     [](const Facts &, const Op &op) {
       if (op.name != "acc.atomic.update")
         return false;
       if (op.regions[0].empty())
         return true;
       const std::list<Op> &body = op.regions[0][0].ops;
       return body.size() != 2 ||
              body.back().operands != std::vector{body.front().results};
     }},
    {"a data entry op that constructs share",
     [](const Facts &facts, const Op &op) {
       return op.results.size() == 1 && facts.constructUses[op.results[0]] > 1;
     },
     /*isOfConstruct=*/true},
    {"an exit op that is not the construct's own",
     [](const Facts &facts, const Op &op) {
       bool found = !op.group("accVar").empty() &&
                    any_of(op.group("var"), [&](ValueId var) {
                      return facts.constructUses[var] > 0;
                    });
       if (isCompute(op))
         op.walkConst([&](const Op &inner) {
           for (ValueId value : inner.group("accVar"))
             found |= is_contained(op.group("dataClauseOperands"), value);
         });
       return found;
     },
     /*isOfConstruct=*/true},
    {"nested compute constructs",
     [](const Facts &, const Op &op) {
       unsigned count = 0;
       if (isCompute(op))
         op.walkConst([&](const Op &inner) { count += isCompute(inner); });
       return count > 1;
     },
     /*isOfConstruct=*/true},
    {privatizedFeature,
     [](const Facts &, const Op &op) {
       return is_contained({"acc.private", "acc.firstprivate", "acc.reduction"},
                           op.name);
     }},
    {"loop bounds of a narrow type",
     [](const Facts &facts, const Op &op) {
       return any_of(Facts::controlOf(op), [&](ValueId value) {
         return is_contained({"i1", "i8", "i16"}, facts.source.typeOf(value));
       });
     }},
    {"a tiled loop's level for one device type",
     [](const Facts &, const Op &op) {
       return tileCount(op) > 0 &&
              any_of(ArrayRef<StringRef>{"gang", "worker", "vector"},
                     [&](StringRef level) {
                       return any_of(op.clause(level)->entries,
                                     [](const ClauseEntry &entry) {
                                       return entry.device != "none";
                                     });
                     });
     }},
};

std::vector<InputFeature> accFeaturesOf(const Case &source) {
  Facts facts(source);
  std::array<bool, std::size(features)> holds = {};
  source.module.walkConst([&](const Op &op) {
    for (auto [feature, held] : zip(features, holds))
      held = held || (op.spec && feature.holdsFor(facts, op));
  });
  std::vector<InputFeature> found;
  for (auto [feature, held] : zip(features, holds))
    if (held)
      found.push_back({feature.name, feature.isOfConstruct});
  return found;
}

} // namespace accfuzz
