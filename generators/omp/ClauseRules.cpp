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
  std::vector<std::string> linearPrivatizers = {};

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

  Item dependIterated() {
    Item item = depend();
    item.variable = emitIterator(generator, choices);
    return item;
  }

  Item hostEval() { return {generator.valueOf(integerType(choices), choices)}; }

  Item linear() {
    // Where it has a privatizer, that says what type it has.
    bool isPrivatized =
        draft.op.spec->attribute("linear_syms") && !draft.op.regions.empty();
    Item item = isPrivatized ? privateCopy("linear") : Item{anyValue()};
    if (isPrivatized)
      linearPrivatizers.push_back(item.element);
    draft.setProperty("linear_syms", listText(linearPrivatizers));
    return {item.variable,
            generator.valueFor(draft, "linear_step_vars", choices),
            dataType(generator.grammar, choices)};
  }

  Item nontemporal() { return {unusedValue(pointer())}; }

  Item privatized() {
    // A SIMD lane has no original to copy from.
    bool mayCopy = draft.op.name != "omp.simd";
    StringRef kind = mayCopy && choices.oneIn(2) ? "firstprivate" : "private";
    return privateCopy(kind);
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
  Item privateCopy(StringRef kind) {
    const Op &privatizer = generator.symbol(
        "omp.private", choices,
        [&](const Op &old) {
          return keywordOf(old, "data_sharing_type") == kind;
        },
        [&](Draft &fresh) { fresh.setKeyword("data_sharing_type", kind); });
    std::string type = dataType(generator.grammar, choices);
    for (const Region &region : privatizer.regions)
      if (!region.empty())
        type = generator.result.typeOf(region[0].arguments[0]);
    return {.variable = generator.valueOf(type, choices),
            .element = referenceTo(privatizer)};
  }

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
  if (clause.keyword == "linear")
    draft.setProperty("linear_syms", "");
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
      {"depend_iterated", &ItemMaker::dependIterated},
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

/// Only a declaration can say that a variable is passed by reference.
static void adjustLinearModifiers(Generator &generator, Draft &draft,
                                  Choices &choices) {
  std::vector<std::string> modifiers(
      choices.oneIn(2) ? draft.op.group("linear_vars").size() : 0);
  for (std::string &modifier : modifiers)
    modifier =
        choices.oneIn(3)
            ? "unit"
            : enumAttribute(*generator.grammar.attribute("linear_modifier"),
                            draft.op.regions.empty()
                                ? choices.pick({"val", "ref", "uval"})
                                : "val");
  draft.setProperty("linear_modifiers", listText(modifiers));
}

/// Each allocated variable is one of the private ones.
static void adjustAllocated(Generator &generator, Draft &draft,
                            Choices &choices) {
  Values privates(draft.op.group("private_vars")), variables, allocators;
  std::vector<std::string> indices, alignments;
  for (auto [index, allocator] : enumerate(
           draft.op.group("allocator_vars").take_front(privates.size()))) {
    variables.push_back(privates[index]);
    allocators.push_back(generator.valueOf(integerType(choices), choices));
    indices.push_back(std::to_string(index));
    alignments.emplace_back(choices.pick({"0", "1", "64"}));
  }
  if (draft.op.spec->operandIndex("private_vars")) {
    draft.setGroup("allocate_vars", variables);
    draft.setGroup("allocator_vars", allocators);
  }
  draft.setProperty("allocate_private_indices",
                    listText(indices, "array<i64: ", ">"));
  draft.setProperty("allocate_alignments",
                    choices.oneIn(2) ? listText(alignments, "array<i64: ", ">")
                                     : "");
}

static void adjustGroupprivate(Generator &, Draft &draft, Choices &) {
  if (draft.op.group("dyn_groupprivate_size").empty())
    for (StringRef modifier :
         {"dyn_groupprivate_access_group", "dyn_groupprivate_fallback"})
      draft.setProperty(modifier, "");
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
               "omp.atomic.capture", "omp.atomic.compare",
               "omp.critical.declare"},
       .prepare = prepareHint},
      {.ops = {"omp.atomic.read"},
       .needs = {"memory_order=seq_cst"},
       .adjust = forbidOrder("release")},
      {.ops = {"omp.atomic.write", "omp.atomic.update"},
       .needs = {"memory_order=seq_cst"},
       .adjust = forbidOrder("acquire")},
      {.ops = opsWithLists(),
       .needs = {"?linear_modifiers"},
       .adjust = adjustLinearModifiers},

      {.ops = opsWithLists(),
       .needs = {"?allocate_private_indices"},
       .adjust = adjustAllocated},
      {.ops = {"omp.target", "omp.teams"}, .adjust = adjustGroupprivate},
  };
}

} // namespace accfuzz
