/// How to spell each of the dialect's `custom<…>` directives.

#include "generators/acc/AccRules.h"
#include "generators/case/Clauses.h"
#include "generators/case/Speller.h"
#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static std::string deviceText(const Speller &speller, StringRef device) {
  return enumAttribute(*speller.out.source.grammar->deviceType, device);
}

static SmallVector<const Clause *, 2>
clausesOf(const Op &op, const FormatElement &directive) {
  SmallVector<const Clause *, 2> clauses;
  for (StringRef member : directive.variables())
    for (const Clause &clause : op.clauses)
      if (!clause.rule->roleOf(member).empty() &&
          !is_contained(clauses, &clause))
        clauses.push_back(&clause);
  return clauses;
}

/// `{devnum: num=%0 : i32, …} [device]`, with the parts that the clause has.
static void spellEntry(Speller &speller, const Clause &clause,
                       const ClauseEntry &entry) {
  Writer &out = speller.out;
  bool hasBraces = !clause.rule->segments.empty();
  out << (hasBraces ? "{" : "") << (entry.devnum ? "devnum: " : "");
  if (!entry.value.empty()) {
    StringRef value = entry.value;
    if (speller.choices.oneIn(2))
      value.consume_back(" : i64");
    out << (clause.rule->name == "gang" ? "dim: " : "") << value;
  }
  for (auto [index, operand] : enumerate(entry.operands)) {
    out << (index ? ", " : "");
    if (!entry.kinds.empty())
      out << StringRef(entry.kinds[index]).lower() << "=";
    out.typedValues(operand);
  }
  out << (hasBraces ? "}" : "");
  if (entry.device != out.source.grammar->devices[0] ||
      speller.choices.oneIn(4))
    out << " [" << deviceText(speller, entry.device) << "]";
}

/// The entries that have arguments, between commas.
static void spellArguments(Speller &speller, const FormatElement &directive) {
  SmallVector<const Clause *, 2> clauses = clausesOf(speller.op, directive);
  speller.choices.shuffle(clauses);
  ListSeparator comma;
  for (const Clause *clause : clauses)
    for (const ClauseEntry &entry : clause->entries) {
      if (entry.isKeywordOnly())
        continue;
      speller.out << comma;
      spellEntry(speller, *clause, entry);
    }
}

/// Nothing for a bare keyword, or else `([keyword-only devices], arguments)`.
static void spellKeywordClause(Speller &speller,
                               const FormatElement &directive) {
  const Clause &clause = *clausesOf(speller.op, directive)[0];
  SmallVector<std::string> keywords;
  bool hasArguments = false;
  for (const ClauseEntry &entry : clause.entries) {
    if (!entry.isKeywordOnly())
      hasArguments = true;
    else if (!speller.defersKeywords(clause))
      keywords.push_back(deviceText(speller, entry.device));
  }
  if (!hasArguments && keywords.size() == 1 &&
      clause.hasKeyword(speller.out.source.grammar->devices[0]))
    return;
  speller.out << "(";
  if (!keywords.empty())
    speller.out << "[" << join(keywords, ", ") << (hasArguments ? "], " : "]");
  spellArguments(speller, directive);
  speller.out << ")";
}

static ArrayRef<ValueId> firstGroup(const Speller &speller,
                                    const FormatElement &directive) {
  return speller.op.group(directive.variables()[0]);
}

static void spellTypedList(Writer &out, ArrayRef<ValueId> values) {
  (out << "(").typedValues(values);
  out << ")";
}

static void spellKeywordOrOperands(Speller &speller,
                                   const FormatElement &directive) {
  if (ArrayRef<ValueId> values = firstGroup(speller, directive);
      !values.empty())
    spellTypedList(speller.out, values);
}

static void spellVar(Speller &speller, const FormatElement &directive) {
  speller.out.space() << (speller.choices.oneIn(8) ? "var(" : "varPtr(");
  speller.out.values(firstGroup(speller, directive));
}

static void spellAccVar(Speller &speller, const FormatElement &directive) {
  speller.out.space() << (speller.choices.oneIn(8) ? "accVar" : "accPtr");
  spellTypedList(speller.out, firstGroup(speller, directive));
}

static void spellVarPtrType(Speller &speller, const FormatElement &directive) {
  const Case &source = speller.out.source;
  const std::string &type = source.typeOf(firstGroup(speller, directive)[0]);
  StringRef varType = speller.op.property(directive.variables()[1]);
  const TypeInfo *known = source.grammar->type(type);
  speller.out.space() << type << ")";
  if (!known || known->element != varType || speller.choices.oneIn(4))
    speller.out << " varType(" << varType << ")";
}

static void spellAttribute(Speller &speller, const FormatElement &directive) {
  speller.out << speller.op.property(directive.variables()[0]);
}

static void spellCombined(Speller &speller, const FormatElement &directive) {
  StringRef keyword = keywordOf(speller.op, directive.variables()[0]);
  if (keyword.empty())
    return;
  // The directive reads the clause's keyword too, unless the format does.
  bool isEnclosed = false;
  speller.op.spec->format.walk([&](const FormatElement &element) {
    isEnclosed |=
        element.kind == FormatElement::Literal && element.text == "combined";
  });
  speller.out.space() << (isEnclosed ? "" : "combined(")
                      << keyword.split('_').first << (isEnclosed ? "" : ")");
}

/// `@recipe -> %0 : type, …`
static void spellSymbolOperands(Speller &speller,
                                const FormatElement &directive) {
  StringRef symbols = speller.op.property(directive.variables()[1]);
  ListSeparator comma;
  for (auto [symbol, operand] :
       zip(listElements(symbols), firstGroup(speller, directive)))
    (speller.out << comma << symbol << " -> ").typedValues(operand);
}

static void spellLoopControl(Speller &speller, const FormatElement &) {
  const Op &loop = speller.op;
  Writer &out = speller.out;
  if (!loop.group("lowerbound").empty() && !loop.regions[0].empty()) {
    (out.space() << "control(").arguments(loop.regions[0][0].arguments, " : ");
    spellTypedList(out << ") = ", loop.group("lowerbound"));
    spellTypedList(out << " to ", loop.group("upperbound"));
    spellTypedList(out << " step ", loop.group("step"));
  }
  out.space().region(loop.regions[0], /*showsEntryArguments=*/false);
}

/// `launch(%width = %0) ins(%argument = %1) : (type) -> (types) {…}`
static void spellComputeRegion(Speller &speller, const FormatElement &) {
  const Op &op = speller.op;
  Writer &out = speller.out;
  ArrayRef<ValueId> arguments;
  if (!op.regions[0].empty())
    arguments = op.regions[0][0].arguments;
  if (!op.group("stream").empty())
    spellTypedList(out << " stream", op.group("stream"));
  for (auto [keyword, group] :
       {std::pair(" launch(", "launchArgs"), std::pair(" ins(", "inputArgs")}) {
    for (auto [index, value] : enumerate(op.group(group))) {
      (out << (index ? ", " : keyword)).values(arguments.take_front(1));
      (out << " = ").values(value);
      arguments = arguments.drop_front(!arguments.empty());
    }
    out << (op.group(group).empty() ? "" : ")");
  }
  for (auto [opening, values] :
       {std::pair(" : (", op.group("inputArgs")),
        std::pair(" -> (", ArrayRef<ValueId>(op.results))})
    if (!values.empty()) {
      (out << opening).types(values);
      out << ")";
    }
  out.space().region(op.regions[0], /*showsEntryArguments=*/false);
}

static bool takesClauses(const OpSpec &spec, const FormatElement &directive) {
  SmallVector<StringRef> members = directive.variables();
  return !members.empty() && all_of(members, [&](StringRef member) {
    return spec.clauseOf(member);
  });
}

/// Whether the directive takes this many operand groups, and then attributes.
template <unsigned Groups, unsigned Attributes>
static bool takes(const OpSpec &spec, const FormatElement &directive) {
  SmallVector<StringRef> members = directive.variables();
  return members.size() == Groups + Attributes &&
         all_of(enumerate(members), [&](auto member) {
           return member.index() < Groups
                      ? spec.operandIndex(member.value()).has_value()
                      : spec.attribute(member.value()) != nullptr;
         });
}

static bool takesEnum(const OpSpec &spec, const FormatElement &directive) {
  return takes<0, 1>(spec, directive) &&
         spec.attribute(directive.variables()[0])->kind.definition;
}

static bool takesLoop(const OpSpec &spec, const FormatElement &directive) {
  return spec.regions.size() == 1 &&
         directive.variables() == SmallVector<StringRef>{spec.regions[0].name,
                                                         "lowerbound",
                                                         "upperbound", "step"};
}

std::vector<DirectiveRule> accDirectiveRules() {
  return {
      {"DeviceTypeOperandsWithKeywordOnly",
       spellKeywordClause,
       {},
       takesClauses},
      {"WaitClause", spellKeywordClause, {"devnum"}, takesClauses},
      {"GangClause",
       spellKeywordClause,
       {"num", "dim", "static"},
       takesClauses},
      {"RoutineGangClause", spellKeywordClause, {"dim"}, takesClauses},
      {"DeviceTypeArrayAttr", spellKeywordClause, {}, takesClauses},
      {"DeviceTypeOperands", spellArguments, {}, takesClauses},
      {"DeviceTypeOperandsWithSegment", spellArguments, {}, takesClauses},
      {"NumGangs", spellArguments, {}, takesClauses},
      {"BindName", spellArguments, {}, takesClauses},
      {"OperandWithKeywordOnly", spellKeywordOrOperands, {}, takes<1, 1>},
      {"OperandsWithKeywordOnly", spellKeywordOrOperands, {}, takes<1, 1>},
      {"Var", spellVar, {"var", "varPtr"}, takes<1, 0>},
      {"AccVar", spellAccVar, {"accVar", "accPtr"}, takes<1, 0>},
      {"VarPtrType", spellVarPtrType, {"varType"}, takes<1, 1>},
      {"RecipeSym", spellAttribute, {}, takes<0, 1>},
      {"ArrayAttr", spellAttribute, {}, takes<0, 1>},
      {"DenseBoolArrayAttr", spellAttribute, {}, takes<0, 1>},
      {"SourceLocation", spellAttribute, {}, takes<0, 1>},
      {"SymOperandList", spellSymbolOperands, {}, takes<1, 1>},
      {"CombinedConstructsLoop",
       spellCombined,
       {"kernels", "parallel", "serial"},
       takesEnum},
      {"acc.compute_region",
       spellComputeRegion,
       {"stream", "launch", "ins"},
       [](const OpSpec &spec, const FormatElement &) {
         return spec.regions.size() == 1;
       }},
      {"LoopControl", spellLoopControl, {"control", "to", "step"}, takesLoop},
  };
}

} // namespace accfuzz
