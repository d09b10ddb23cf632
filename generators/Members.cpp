/// Fills in one op's clauses, operands, properties and results.

#include "generators/Attributes.h"
#include "generators/Generator.h"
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

bool Draft::isDecided(StringRef name) const {
  return is_contained(decided, name);
}

const std::string &Generator::typeFor(const ValueSpec &spec,
                                      Choices &choices) const {
  // With a constraint that the palette cannot meet, the verifier decides.
  if (spec.types.empty())
    return choices.pick(grammar.types).text;
  const TypeInfo *type = choices.pick(spec.types);
  if (type->isRare && !choices.oneIn(16))
    type = spec.types[0];
  return type->text;
}

ValueId Generator::valueFor(const Draft &draft, StringRef group,
                            Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  std::optional<unsigned> index = spec.operandIndex(group);
  return valueOf(index ? typeFor(spec.operands[*index], choices) : "i32",
                 choices);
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

static unsigned countFor(Arity arity, Choices &choices) {
  if (arity == Arity::One)
    return 1;
  if (!choices.oneIn(3))
    return 0;
  return arity == Arity::Optional ? 1 : choices.between(1, 3);
}

void Generator::fillMembers(Draft &draft, Choices &choices) {
  Op &op = draft.op;
  const OpSpec &spec = *op.spec;
  for (Clause &clause : op.clauses) {
    Choices part = choices.takePart();
    if (!draft.isDecided(clause.rule->name))
      fillClause(draft, clause, part);
  }

  for (auto [operand, values] : zip(spec.operands, op.operands)) {
    if (spec.clauseOf(operand.name) || draft.isDecided(operand.name))
      continue;
    Choices part = choices.takePart();
    for (unsigned left = countFor(operand.arity, part); left > 0; --left)
      values.push_back(valueOf(typeFor(operand, part), part));
  }

  for (const AttrSpec &attribute : spec.attributes) {
    if (spec.clauseOf(attribute.name) || draft.isDecided(attribute.name))
      continue;
    Choices part = choices.takePart();
    if (attribute.optional && !part.oneIn(3))
      continue;
    std::string text = generateAttribute(grammar, attribute.kind, part);
    if (attribute.kind.shape == AttrKind::SymbolName)
      text = "\"s" + std::to_string(symbolCount++) +
             (part.oneIn(8) ? text.substr(1) : "\"");
    op.setProperty(attribute.name, std::move(text));
  }

  if (draft.resultTypes)
    return;
  draft.resultTypes.emplace();
  Choices part = choices.takePart();
  for (const ValueSpec &group : spec.results)
    for (unsigned left = countFor(group.arity, part); left > 0; --left)
      draft.resultTypes->push_back(typeFor(group, part));
}

/// Any op may carry any of the dialect's attributes, and a location.
void Generator::decorate(Op &op, Choices choices) {
  if (!grammar.attributes.empty() && choices.oneIn(8)) {
    const AttrDefinition &definition = choices.pick(grammar.attributes);
    std::string text = generateAttribute(grammar, definition, choices);
    if (!text.empty() && definition.dialect == grammar.dialect)
      op.attributes.push_back(
          {definition.dialect + "." + definition.mnemonic, std::move(text)});
  }
  op.location = generateLocation(choices, grammar.hasRangeLocations);
}

} // namespace accfuzz
