/// How to spell each of the dialect's `custom<…>` directives.

#include "generators/case/Speller.h"
#include "generators/case/Tokens.h"
#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

/// Spells each variable of a clause, given its partner and its array's element.
static void
spellItems(Speller &speller, StringRef keyword,
           function_ref<void(ValueId, ArrayRef<ValueId>, StringRef)> spell) {
  const ListClause &clause = listClause(keyword);
  ArrayRef<ValueId> partners = speller.op.group(clause.partners);
  SmallVector<StringRef> elements =
      listElements(speller.op.property(clause.array));
  for (auto [index, variable] : enumerate(speller.op.group(clause.variables))) {
    speller.out << (index ? ", " : "");
    spell(variable, partners.empty() ? partners : partners.slice(index, 1),
          index < elements.size() ? elements[index] : "");
  }
}

static void spellAligned(Speller &speller, const FormatElement &) {
  spellItems(speller, "aligned", [&](ValueId variable, auto, StringRef size) {
    speller.out.typedValues(variable);
    if (speller.choices.oneIn(2))
      size.consume_back(" : i64");
    speller.out << " -> " << size;
  });
}

static void spellAllocate(Speller &speller, const FormatElement &) {
  spellItems(speller, "allocate", [&](ValueId variable, auto allocator, auto) {
    speller.out.typedValues(allocator);
    (speller.out << " -> ").typedValues(variable);
  });
}

static void spellCopyprivate(Speller &speller, const FormatElement &) {
  spellItems(speller, "copyprivate", [&](ValueId variable, auto, auto copy) {
    speller.out.values(variable);
    (speller.out << " -> " << copy << " : ").types(variable);
  });
}

static void spellDepend(Speller &speller, const FormatElement &) {
  const AttrDefinition &kinds =
      *speller.op.spec->attribute("depend_kinds")->kind.element[0].definition;
  auto spell = [&](ValueId variable, auto, StringRef kind) {
    (speller.out << enumKeyword(kinds, kind) << " -> ").typedValues(variable);
  };
  spellItems(speller, "depend", spell);
  if (!speller.op.group("depend_vars").empty() &&
      !speller.op.group("depend_iterated").empty())
    speller.out << ", ";
  spellItems(speller, "depend_iterated", spell);
}

/// With modifiers, the steps got types of their own.
static void spellLinearItems(Speller &speller, ArrayRef<ValueId> arguments) {
  Writer &out = speller.out;
  SmallVector<StringRef> modifiers =
      listElements(speller.op.property("linear_modifiers"));
  SmallVector<StringRef> symbols =
      listElements(speller.op.property("linear_syms"));
  size_t index = 0;
  spellItems(speller, "linear", [&](ValueId variable, auto step, auto) {
    if (!speller.op.spec->attribute("linear_modifiers")) {
      out.values(variable);
      (out << " = ").values(step);
      return (out << " : ").types(variable);
    }
    StringRef modifier = modifiers.empty() ? "unit" : modifiers[index];
    if (modifier != "unit")
      out << enumKeyword(*out.source.grammar->attribute("linear_modifier"),
                         modifier)
          << "(";
    if (index < symbols.size())
      out << symbols[index] << " ";
    out.values(variable);
    if (!arguments.empty())
      (out << " -> ").values(arguments[index]);
    (out << " : ").types(variable);
    (out << " = ").typedValues(step);
    ++index;
    out << (modifier != "unit" ? ")" : "");
  });
}

static void spellLinear(Speller &speller, const FormatElement &) {
  spellLinearItems(speller, {});
}

/// `%0 : i32, %1 : f32`, of all the directive's groups.
static void spellOperands(Speller &speller, const FormatElement &directive) {
  ListSeparator comma;
  for (StringRef group : directive.variables())
    for (ValueId value : speller.op.group(group))
      (speller.out << comma).typedValues(value);
}

static void spellGroupprivate(Speller &speller,
                              const FormatElement &directive) {
  SmallVector<StringRef> members = directive.variables();
  if (StringRef group = keywordOf(speller.op, members[0]); !group.empty())
    speller.out << group << ", ";
  if (StringRef fallback = keywordOf(speller.op, members[1]); !fallback.empty())
    speller.out << "fallback(" << fallback << "), ";
  speller.out.typedValues(speller.op.group(members[2]));
}

/// `%i : index) = (%0 to %1 step %2) {…}`
static void spellIterator(Speller &speller, const FormatElement &) {
  const Op &op = speller.op;
  Writer &out = speller.out;
  if (!op.regions[0].empty())
    out.arguments(op.regions[0][0].arguments);
  out << ") = (";
  ListSeparator comma;
  for (auto [lower, upper, step] :
       zip(op.operands[0], op.operands[1], op.operands[2])) {
    (out << comma).values(lower);
    (out << " to ").values(upper);
    (out << " step ").values(step);
  }
  (out << ") ").region(op.regions[0], /*showsEntryArguments=*/false);
}

/// `type(%0 : i32), %1`: with its parameters, and then its shape.
static void spellAllocation(Speller &speller, const FormatElement &) {
  Writer &out = speller.out;
  out.space() << speller.op.property("in_type");
  if (ArrayRef<ValueId> parameters = speller.op.group("typeparams");
      !parameters.empty()) {
    (out << "(").typedValues(parameters);
    out << ")";
  }
  for (ValueId extent : speller.op.group("shape"))
    (out << ", ").values(extent);
}

static void spellMembers(Speller &speller, const FormatElement &) {
  speller.out.space();
  spellItems(speller, "members", [&](ValueId, auto, StringRef path) {
    SmallVector<StringRef> indices = listElements(path);
    for (StringRef &index : indices)
      index.consume_back(" : i64");
    speller.out << "[" << join(indices, ", ") << "]";
  });
}

static void spellKeyword(Speller &speller, const FormatElement &directive) {
  speller.out << keywordOf(speller.op, directive.variables()[0]);
}

static void spellOrder(Speller &speller, const FormatElement &directive) {
  if (StringRef modifier = keywordOf(speller.op, directive.variables().back());
      !modifier.empty())
    speller.out << modifier << ":";
  spellKeyword(speller, directive);
}

static void spellGranularity(Speller &speller, const FormatElement &directive) {
  SmallVector<StringRef> members = directive.variables();
  if (StringRef modifier = keywordOf(speller.op, members[0]); !modifier.empty())
    speller.out << modifier << ", ";
  speller.out.typedValues(speller.op.group(members[1]));
}

static void spellSchedule(Speller &speller, const FormatElement &directive) {
  const Op &loop = speller.op;
  enum { Kind, Modifier, Simd, Chunk };
  SmallVector<StringRef> members = directive.variables();
  spellKeyword(speller, directive);
  if (ArrayRef<ValueId> chunk = loop.group(members[Chunk]); !chunk.empty())
    (speller.out << " = ").typedValues(chunk);
  StringRef modifier = keywordOf(loop, members[Modifier]);
  bool isSimd = !loop.property(members[Simd]).empty();
  if (!modifier.empty() &&
      !(isSimd && modifier == "none" && speller.choices.oneIn(2)))
    speller.out << ", " << modifier;
  speller.out << (isSimd ? ", simd" : "");
}

static void spellHint(Speller &speller, const FormatElement &directive) {
  unsigned hint = 0;
  speller.op.property(directive.variables()[0]).consumeInteger(10, hint);
  SmallVector<StringRef> words;
  for (auto [bit, word] : enumerate(std::array{
           "uncontended", "contended", "nonspeculative", "speculative"}))
    if (hint >> bit & 1)
      words.push_back(word);
  speller.choices.shuffle(words);
  speller.out << (words.empty() ? "none" : join(words, ", "));
}

static void spellMapFlags(Speller &speller, const FormatElement &directive) {
  SmallVector<StringRef> words;
  keywordOf(speller.op, directive.variables()[0]).split(words, '|');
  for (StringRef &word : words)
    word = word == "del" ? "delete" : word == "priv" ? "private" : word.trim();
  speller.choices.shuffle(words);
  speller.out << join(words, ", ");
}

static void spellHandles(Speller &speller, const FormatElement &) {
  Writer &out = speller.out;
  if (ArrayRef<ValueId> made = speller.op.group("generatees");
      !made.empty() || speller.choices.oneIn(4)) {
    (out << " (").values(made);
    out << ")";
  }
  (out << " <- (").values(speller.op.group("applyees"));
  out << ")";
}

/// `reduction(mod: task, byref @add %0 -> %1, … : types)` and its like.
static void spellBlockArgClause(Speller &speller, const ListClause &clause,
                                ArrayRef<ValueId> arguments) {
  const Op &op = speller.op;
  Writer &out = speller.out;
  bool isPrivate = clause.keyword == "private";
  bool isModified = !op.property(clause.modifier).empty();
  SmallVector<StringRef> flags =
      listElements(op.property(clause.optionalArray));
  if (isModified && !isPrivate)
    out << "mod: " << keywordOf(op, clause.modifier) << ", ";
  size_t index = 0;
  spellItems(speller, clause.keyword, [&](ValueId variable, auto, auto symbol) {
    StringRef flag = flags.empty() ? "-1" : flags[index];
    (out << (flag == "true" ? "byref " : "") << symbol).space();
    out.values(variable);
    if (!arguments.empty())
      (out << " -> ").values(arguments[index]);
    ++index;
    if (isPrivate && flag != "-1")
      out << " [map_idx=" << flag << "]";
  });
  (out << " : ").types(op.group(clause.variables));
}

static void spellInReduction(Speller &speller, const FormatElement &) {
  spellBlockArgClause(speller, listClause("in_reduction"), {});
}

static void spellRegion(Speller &speller, const FormatElement &) {
  const Region &region = speller.op.regions[0];
  ArrayRef<ValueId> arguments;
  if (!region.empty())
    arguments = region[0].arguments;
  for (const ListClause &clause : listClauses()) {
    size_t count = speller.op.group(clause.variables).size();
    if (count == 0 || !clause.hasEntryArguments(speller.op))
      continue;
    speller.out.space() << clause.keyword << "(";
    if (clause.keyword == "linear") {
      spellLinearItems(speller, arguments);
      speller.out << ") linear_var_types(" << speller.op.property(clause.array);
    } else {
      spellBlockArgClause(speller, clause, arguments);
    }
    speller.out << (clause.keyword == "private" &&
                            !speller.op.property(clause.modifier).empty()
                        ? ") private_barrier"
                        : ")");
    arguments = arguments.drop_front(count);
  }
  speller.out.space().region(region, /*showsEntryArguments=*/false);
}

/// Whether the directive has `count` members, of which the first is an enum.
template <size_t count>
static bool readsEnum(const OpSpec &spec, const FormatElement &directive) {
  SmallVector<StringRef> members = directive.variables();
  const AttrSpec *first =
      members.size() == count ? spec.attribute(members[0]) : nullptr;
  return first && first->kind.definition;
}

static bool readsLists(const OpSpec &, const FormatElement &directive) {
  return all_of(directive.variables(), [](StringRef name) {
    return name == "region" || name == "linear_syms" ||
           any_of(listClauses(), [&](const ListClause &clause) {
             return is_contained({clause.variables, clause.partners,
                                  clause.array, clause.optionalArray,
                                  clause.modifier},
                                 name);
           });
  });
}

std::vector<DirectiveRule> ompDirectiveRules() {
  std::vector<DirectiveRule> rules{
      {"AffinityClause", spellOperands},
      {"AlignedClause", spellAligned, {}, readsLists},
      {"AllocateAndAllocator", spellAllocate, {}, readsLists},
      {"CaptureType", spellKeyword, {}, readsEnum<1>},
      {"ClauseAttr", spellKeyword, {}, readsEnum<1>},
      {"Copyprivate", spellCopyprivate, {}, readsLists},
      {"DependVarList", spellDepend, {}, readsLists},
      {"DynGroupprivateClause", spellGroupprivate, {}, readsEnum<3>},
      {"GrainsizeClause", spellGranularity, {}, readsEnum<2>},
      {"HeapAllocClause", spellAllocation},
      {"InReductionClause", spellInReduction, {}, readsLists},
      {"IteratorHeader", spellIterator},
      {"LinearClause", spellLinear, {}, readsLists},
      {"LoopTransformClis", spellHandles},
      {"MapClause", spellMapFlags, {}, readsEnum<1>},
      {"MembersIndex", spellMembers, {}, readsLists},
      {"NumTasksClause", spellGranularity, {}, readsEnum<2>},
      {"OrderClause", spellOrder, {}, readsEnum<2>},
      {"ScheduleClause", spellSchedule, {}, readsEnum<4>},
      {"SynchronizationHint", spellHint},
      {"UniformClause", spellOperands}};
  std::vector<StringRef> keywords{"private_barrier"};
  for (const ListClause &clause : listClauses())
    keywords.push_back(clause.keyword);
  for (StringRef name :
       {"InReductionPrivateReductionRegion", "InReductionPrivateRegion",
        "LinearPrivateReductionRegion", "PrivateReductionRegion",
        "PrivateRegion", "TargetOpRegion", "TaskReductionRegion",
        "UseDeviceAddrUseDevicePtrRegion"})
    rules.push_back({name, spellRegion, keywords, readsLists});
  return rules;
}

} // namespace accfuzz
