/// The clauses that several directives share, except map clauses.

#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;
namespace {

/// One variable of a list, and its entries in the parallel arrays.
struct Item {
  ValueId variable;
  std::optional<ValueId> partner = {};
  std::string element = {};
};

/// Each public method makes one item of the clause that it is named for.
struct ItemMaker {
  Generator &generator;
  Draft &draft;
  Choices &choices;

  Item aligned() {
    return {.variable = unusedValue(pointer()),
            .element = i64Text(choices.pick({8, 1, 3, 4096}))};
  }

  Item allocate() { return {anyValue(), anyValue()}; }

  Item copyprivate() {
    std::string type = pointer();
    std::list<Op> &topLevel = generator.result.module.regions[0][0].ops;
    topLevel.push_back(
        {.name = "func.func",
         .properties = {{"sym_name",
                         "\"copy" + std::to_string(topLevel.size()) + "\""},
                        {"function_type", "(" + type + ", " + type + ") -> ()"},
                        {"sym_visibility", "\"private\""}},
         .regions = {Region()}});
    std::string function = referenceTo(topLevel.back());
    return {.variable = generator.valueOf(type, choices), .element = function};
  }

  Item depend() {
    const AttrKind &kinds = draft.op.spec->attribute("depend_kinds")->kind;
    return {.variable = generator.valueOf(pointer(), choices),
            .element = generateAttribute(generator.grammar, kinds.element[0],
                                         choices)};
  }

  Item hostEval() { return {generator.valueOf(integerType(choices), choices)}; }

  Item linear() {
    return {anyValue(), generator.valueOf("i32", choices),
            dataType(generator.grammar, choices)};
  }

  Item nontemporal() { return {unusedValue(pointer())}; }

  Item privatized() {
    // A SIMD lane has no original to copy from.
    bool mayCopy = draft.op.name != "omp.simd";
    const Op &privatizer = generator.symbol(
        "omp.private", choices,
        [&](const Op &old) { return mayCopy || old.regions[1].empty(); },
        [&](Draft &fresh) {
          if (!mayCopy)
            fresh.setKeyword("data_sharing_type", "private");
        });
    std::string type = dataType(generator.grammar, choices);
    for (const Region &region : privatizer.regions)
      if (!region.empty())
        type = generator.result.typeOf(region[0].arguments[0]);
    return {.variable = generator.valueOf(type, choices),
            .element = referenceTo(privatizer)};
  }

  Item reduced() {
    const Op &reduction = generator.symbol("omp.declare_reduction", choices);
    const Region &atomic = reduction.regions[3];
    return {.variable = unusedValue(
                atomic.empty()
                    ? pointer()
                    : generator.result.typeOf(atomic[0].arguments[0])),
            .element = referenceTo(reduction)};
  }

private:
  std::string pointer() { return pointerType(generator.grammar, choices); }

  ValueId anyValue() {
    return generator.valueOf(dataType(generator.grammar, choices), choices);
  }

  /// A value that none of the op's clauses has yet.
  ValueId unusedValue(const std::string &type) {
    ValueId value = generator.valueOf(type, choices);
    bool isListed = any_of(draft.op.operands, [&](const Values &group) {
      return is_contained(group, value);
    });
    return isListed ? generator.freshValue(type, choices) : value;
  }
};

} // namespace

static void decideList(const ListClause &clause, Item (ItemMaker::*make)(),
                       ItemMaker maker) {
  Draft &draft = maker.draft;
  Values variables, partners;
  std::vector<std::string> elements;
  for (unsigned left = listLength(maker.choices); left > 0; --left) {
    Item item = (maker.*make)();
    variables.push_back(item.variable);
    draft.op.setGroup(clause.variables, variables);
    if (item.partner)
      partners.push_back(*item.partner);
    elements.push_back(std::move(item.element));
  }
  draft.setGroup(clause.variables, variables);
  draft.setGroup(clause.partners, partners);
  draft.setProperty(clause.array, listText(elements));
  if (variables.empty())
    draft.setProperty(clause.modifier, "");
  if (!clause.optionalArray.ends_with("byref"))
    return;
  for (std::string &flag : elements)
    flag = maker.choices.oneIn(3) ? "true" : "false";
  draft.setProperty(clause.optionalArray,
                    listText(elements, "array<i1: ", ">"));
}

static void prepareLists(Generator &generator, Draft &draft, Choices &choices) {
  static constexpr std::pair<StringRef, Item (ItemMaker::*)()> makers[] = {
      {"aligned", &ItemMaker::aligned},
      {"allocate", &ItemMaker::allocate},
      {"copyprivate", &ItemMaker::copyprivate},
      {"depend", &ItemMaker::depend},
      {"host_eval", &ItemMaker::hostEval},
      {"in_reduction", &ItemMaker::reduced},
      {"linear", &ItemMaker::linear},
      {"nontemporal", &ItemMaker::nontemporal},
      {"private", &ItemMaker::privatized},
      {"reduction", &ItemMaker::reduced},
      {"task_reduction", &ItemMaker::reduced}};
  for (auto [keyword, make] : makers)
    if (const ListClause &clause = listClause(keyword);
        draft.op.spec->operandIndex(clause.variables))
      decideList(clause, make, {generator, draft, choices});
}

static void adjustOrder(Generator &, Draft &draft, Choices &) {
  if (draft.op.property("order").empty())
    draft.setProperty("order_mod", "");
}

/// Contended or not, and speculative or not; either may be left open.
static void prepareHint(Generator &, Draft &draft, Choices &choices) {
  if (draft.isDecided("hint"))
    return;
  int hint = choices.pick({0, 0, 1, 2});
  hint |= choices.pick({0, 0, 4, 8});
  // An implementation may have hints of its own.
  if (choices.oneIn(64))
    hint |= 1 << choices.between(4, 30);
  draft.setProperty("hint", hint ? i64Text(hint) : "");
}

static OpRule::Hook forbidOrder(StringRef order) {
  return [=](Generator &, Draft &draft, Choices &) {
    if (is_contained({order, StringRef("acq_rel")},
                     keywordOf(draft.op, "memory_order")))
      draft.setKeyword("memory_order", "seq_cst");
  };
}

static void adjustAlignment(Generator &, Draft &draft, Choices &choices) {
  if (!draft.op.property("align").empty())
    draft.setProperty("align", i64Text(int64_t(1) << choices.below(63)));
}

static void keepType(Generator &generator, Draft &draft, Choices &) {
  draft.resultTypes = {{generator.result.typeOf(draft.op.operands[0][0])}};
}

std::vector<OpRule> ompClauseRules() {
  return {
      {.ops = opsWithLists(),
       .needs = {"omp.private:init_region", "omp.private:copy_region",
                 "omp.private:data_sharing_type",
                 "omp.declare_reduction:allocRegion",
                 "omp.declare_reduction:atomicReductionRegion",
                 "omp.task:depend_kinds"},
       .prepare = prepareLists},
      {.ops = {"omp.distribute", "omp.loop", "omp.simd", "omp.wsloop"},
       .adjust = adjustOrder},
      {.ops = {"omp.atomic.read", "omp.atomic.write", "omp.atomic.update",
               "omp.atomic.capture", "omp.critical.declare"},
       .prepare = prepareHint},
      {.ops = {"omp.atomic.read"},
       .needs = {"memory_order=seq_cst"},
       .adjust = forbidOrder("release")},
      {.ops = {"omp.atomic.write", "omp.atomic.update"},
       .needs = {"memory_order=seq_cst"},
       .adjust = forbidOrder("acquire")},
      {.ops = {"omp.allocate_dir"}, .adjust = adjustAlignment},
      {.ops = {"omp.threadprivate"}, .needs = {"sym_addr"}, .adjust = keepType},
  };
}

} // namespace accfuzz
