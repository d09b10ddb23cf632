/// Fills in one op's clauses, operands, properties and results.

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "generators/syntax/Heuristics.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

void Draft::setGroup(StringRef name, Values values) {
  op.setGroup(name, std::move(values));
  decided.push_back(name);
}

void Draft::setProperty(StringRef name, std::string text) {
  if (op.spec->attribute(name) || name.ends_with("SegmentSizes"))
    op.setProperty(name, std::move(text));
  decided.push_back(name);
}

void Draft::setKeyword(StringRef name, StringRef keyword) {
  setProperty(
      name,
      keyword.empty()
          ? ""
          : enumAttribute(*op.spec->attribute(name)->kind.definition, keyword));
}

bool Draft::isDecided(StringRef name) const {
  return is_contained(decided, name);
}

OpRule needsEither(StringRef opName, StringRef one, StringRef other) {
  auto adjust = [=](Generator &generator, Draft &draft, Choices &choices) {
    if (StringRef group = choices.pick({one, other});
        draft.op.group(one).empty() && draft.op.group(other).empty())
      draft.setGroup(group, {generator.valueFor(draft, group, choices)});
  };
  return {.ops = {opName}, .needs = {one.str(), other.str()}, .adjust = adjust};
}

ValueId Generator::valueFor(const Draft &draft, StringRef group,
                            Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  std::optional<unsigned> index = spec.operandIndex(group);
  return valueOf(index ? typeFor(draft, *index, choices) : "i32", choices);
}

void Generator::fillClause(Draft &draft, Clause &clause, Choices choices) {
  const ClauseRule &rule = *clause.rule;
  if (!choices.oneIn(draft.isStatement ? 3 : 6))
    return;
  size_t count = choices.oneIn(32) ? grammar.devices.size()
                                   : choices.pick({1, 1, 2, 2, 3});
  SmallVector<StringRef> devices(grammar.devices.begin(),
                                 grammar.devices.end());
  // Most real clauses name no device type, which comes first.
  bool keepsDefault = !choices.oneIn(2);
  MutableArrayRef<StringRef> others =
      MutableArrayRef(devices).drop_front(keepsDefault);
  choices.shuffle(others);
  devices.truncate(std::min(count, devices.size()));
  choices.shuffle(devices);

  for (StringRef device : devices) {
    ClauseEntry &entry = clause.entries.emplace_back(ClauseEntry{device.str()});
    if (rule.deviceTypes.empty() ||
        (!rule.keywordOnly.empty() && !choices.oneIn(2)))
      continue;
    // `device_type(a, b) clause(x)` gives both the same arguments.
    if (const ClauseEntry &first = clause.entries[0];
        !first.isKeywordOnly() && choices.oneIn(4)) {
      entry = first;
      entry.device = device;
      continue;
    }
    if (!rule.values.empty()) {
      const AttrKind &array = draft.op.spec->attribute(rule.values)->kind;
      entry.value = generateAttribute(grammar, array.element[0], choices);
      continue;
    }
    size_t size = rule.segments.empty() ? 1 : choices.between(1, 3);
    if (!rule.argumentKinds.empty()) {
      const AttrKind &array =
          draft.op.spec->attribute(rule.argumentKinds)->kind;
      const AttrKind &kind = array.element[0].definition->parameters[0].kind;
      for (const EnumSpec::Enumerant &enumerant : kind.enumeration.enumerants)
        entry.kinds.push_back(enumerant.keyword);
      choices.shuffle(entry.kinds);
      size = std::min(size, entry.kinds.size());
      entry.kinds.resize(size);
    }
    entry.devnum = !rule.devnum.empty() && choices.oneIn(2);
    while (entry.operands.size() < size)
      entry.operands.push_back(valueFor(draft, rule.operands, choices));
  }
}

/// The odds against each member that may be left out. A verifier that no rule
/// describes rejects most combinations, so it gets about one at a time.
static unsigned oddsFor(const OpSpec &spec) {
  if (!spec.mayFailVerifier())
    return 3;
  auto isOptional = [](const ValueSpec &each) {
    return each.arity != Arity::One;
  };
  size_t optional =
      count_if(spec.operands, isOptional) + count_if(spec.results, isOptional) +
      count_if(spec.attributes, [](auto &each) { return each.optional; });
  return std::min<size_t>(3 + 2 * optional, 200);
}

static unsigned countFor(const OpSpec &spec, const ValueSpec &group,
                         Choices &choices) {
  if (group.arity == Arity::One)
    return 1;
  // A variadic group that is the op's only one is seldom meant to be empty.
  bool isOnlyList = spec.mayFailVerifier() && spec.operands.size() == 1 &&
                    &group == spec.operands.data();
  if (!choices.oneIn(isOnlyList ? 2 : oddsFor(spec)))
    return 0;
  return group.arity == Arity::Optional ? 1 : choices.between(1, 3);
}

void Generator::fillOperands(Draft &draft, Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  std::optional<unsigned> sharedCount;
  bool sharesCount = spec.hasTrait("SameVariadicOperandSize");
  for (auto [index, operand, values] :
       enumerate(spec.operands, draft.op.operands)) {
    if (!spec.clauseOf(operand.name) && !draft.isDecided(operand.name)) {
      Choices part = choices.takePart();
      unsigned count = countFor(spec, operand, part);
      if (operand.arity != Arity::One && sharesCount)
        count = *(sharedCount = sharedCount.value_or(std::min(count, 1U)));
      while (values.size() < count)
        values.push_back(valueOf(typeFor(draft, index, part), part));
    }
    if (!operand.segments.empty() && !draft.isDecided(operand.segments))
      draft.setProperty(operand.segments, values.empty()
                                              ? denseI32Array({})
                                              : denseI32Array(values.size()));
  }
}

/// Whether ODS says so little that a generated value is likely to be invalid.
static bool isUnderspecified(const AttrKind &kind) {
  return kind.tag == AttrKind::Array
             ? isUnderspecified(kind.element[0])
             : kind.isAnything() || kind.tag > AttrKind::Float;
}

void Generator::fillAttributes(Draft &draft, Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  unsigned odds = oddsFor(spec);
  for (const AttrSpec &attribute :
       concat<const AttrSpec>(spec.attributes, spec.nativeProperties)) {
    if (spec.clauseOf(attribute.name) || draft.isDecided(attribute.name))
      continue;
    Choices part = choices.takePart();
    if (attribute.optional &&
        (!part.oneIn(odds) || (isUnderspecified(attribute.kind) &&
                               !(spec.hasNoRules() && part.oneIn(3)))))
      continue;
    std::string text = spec.mayFailVerifier()
                           ? simpleAttribute(*this, draft, attribute.kind, part)
                           : generateAttribute(grammar, attribute.kind, part);
    if (attribute.kind.tag == AttrKind::SymbolName ||
        (attribute.name == "sym_name" && StringRef(text).starts_with("\"")))
      text = "\"s" + std::to_string(symbolCount++) +
             (part.oneIn(8) ? text.substr(1) : "\"");
    else if (attribute.name == "sym_visibility")
      text = part.pick({"\"private\"", "\"nested\"", "\"public\""});
    draft.op.setProperty(attribute.name, std::move(text));
  }
  // A symbol need not declare its name.
  if (spec.hasNoRules() && spec.hasTrait("SymbolOpInterface") &&
      !spec.attribute("sym_name"))
    draft.op.attributes.push_back(
        {"sym_name", "\"s" + std::to_string(symbolCount++) + "\""});
}

void Generator::fillResults(Draft &draft, Choices choices) {
  const OpSpec &spec = *draft.op.spec;
  std::vector<std::string> all, groupTypes;
  SmallVector<int32_t> sizes;
  for (const ValueSpec &group : spec.results) {
    sizes.push_back(countFor(spec, group, choices));
    for (int32_t i = 0; i < sizes.back(); ++i)
      all.push_back(typeFor(draft, spec.operands.size() + groupTypes.size(),
                            choices, groupTypes));
    groupTypes.push_back(sizes.back() ? all.back() : "");
  }
  draft.resultTypes = std::move(all);
  if (sizes.size() > 1 && spec.hasTrait("AttrSizedResultSegments"))
    draft.setProperty("resultSegmentSizes", denseI32Array(sizes));
}

void Generator::fillMembers(Draft &draft, Choices &choices) {
  for (Clause &clause : draft.op.clauses) {
    Choices part = choices.takePart();
    if (!draft.isDecided(clause.rule->name))
      fillClause(draft, clause, part);
  }
  fillOperands(draft, choices);
  fillAttributes(draft, choices);
  if (!draft.resultTypes)
    fillResults(draft, choices.takePart());
}

/// Any op may carry any of the dialect's attributes, and a location.
void Generator::decorate(Op &op, Choices choices) {
  auto isOwn = [&](const AttrDefinition &each) {
    return each.dialect == grammar.dialect;
  };
  if (const AttrDefinition *definition =
          choices.oneIn(8) ? choices.pickIf(grammar.attributes, isOwn)
                           : nullptr) {
    std::string text = generateAttribute(grammar, *definition, choices);
    if (!text.empty() && (!definition->hasVerifier || choices.oneIn(4)))
      op.attributes.push_back(
          {definition->dialect + "." + definition->mnemonic, std::move(text)});
  }
  op.location = generateLocation(choices, grammar.hasRangeLocations);
}

} // namespace accfuzz
