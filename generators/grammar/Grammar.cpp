#include "generators/grammar/Grammar.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace accfuzz {

std::string AttrDefinition::wrap(StringRef body) const {
  if (body.empty() || body.starts_with("<"))
    return ("#" + dialect + "." + mnemonic + body).str();
  return ("#" + dialect + "<" + mnemonic + " " + body + ">").str();
}

StringRef AttrDefinition::unwrap(StringRef attribute) const {
  StringRef rest = attribute.substr(1 + dialect.size());
  if (rest.starts_with("<"))
    rest = rest.drop_back();
  return rest.substr(1 + mnemonic.size()).ltrim();
}

ArrayRef<EnumSpec::Enumerant> AttrDefinition::enumerants() const {
  if (parameters.size() != 1 || parameters[0].kind.tag != AttrKind::Enum ||
      StringRef(formatText).contains("struct("))
    return {};
  return parameters[0].kind.enumeration.enumerants;
}

bool OpSpec::hasTrait(StringRef trait) const {
  return is_contained(traits, trait);
}

bool OpSpec::hasOperandSegments() const {
  return hasTrait("AttrSizedOperandSegments");
}

std::optional<unsigned> OpSpec::operandIndex(StringRef group) const {
  for (auto [index, operand] : enumerate(operands))
    if (operand.name == group)
      return index;
  return std::nullopt;
}

const AttrSpec *OpSpec::attribute(StringRef attributeName) const {
  for (const AttrSpec &spec : attributes)
    if (spec.name == attributeName)
      return &spec;
  return nullptr;
}

StringRef OpSpec::memberOf(ArrayRef<StringRef> names) const {
  for (StringRef member : names)
    if (operandIndex(member) || attribute(member))
      return member;
  return {};
}

const ClauseRule *OpSpec::clause(StringRef clauseName) const {
  for (const ClauseRule *rule : clauses)
    if (rule->name == clauseName)
      return rule;
  return nullptr;
}

const ClauseRule *OpSpec::clauseOf(StringRef member) const {
  for (const ClauseRule *rule : clauses)
    if (!rule->roleOf(member).empty())
      return rule;
  return nullptr;
}

const AttrDefinition *Grammar::attribute(StringRef mnemonic) const {
  for (const AttrDefinition &definition : attributes)
    if (definition.dialect == dialect && definition.mnemonic == mnemonic)
      return &definition;
  return nullptr;
}

void Grammar::resolve(AttrKind &kind) const {
  for (AttrKind &element : kind.element)
    resolve(element);
  if (kind.tag == AttrKind::Type)
    kind.allowed = TypeConstraint::evaluate(
        kind.condition.empty() ? "true" : kind.condition, types);
  if (kind.tag != AttrKind::Defined)
    return;
  for (const AttrDefinition &definition : attributes)
    if (definition.className == kind.className)
      kind.definition = &definition;
  if (!kind.definition)
    kind.tag = AttrKind::Unknown;
}

std::unique_ptr<Grammar> Grammar::load(std::string_view description,
                                       const Rules &rules) {
  auto ods = decoded<OdsDescription>(description);
  auto grammar = std::make_unique<Grammar>();
  grammar->dialect = ods.dialect;
  grammar->rules = &rules;
  grammar->hasRangeLocations = ods.hasRangeLocations;
  grammar->attributes = std::move(ods.attributes);
  grammar->ops = std::move(ods.ops);
  auto resolveDefinition = [&](AttrDefinition &definition) {
    definition.format = parseFormat(definition.formatText);
    for (AttrSpec &parameter : definition.parameters)
      grammar->resolve(parameter.kind);
  };
  // Types hold attributes and attributes hold types, so the latter come twice.
  for_each(grammar->attributes, resolveDefinition);
  for (TypeDefinition &type : ods.types)
    resolveDefinition(type.syntax);
  SetVector<StringRef> conditions;
  for (OpSpec &spec : grammar->ops) {
    for (ValueSpec &group : concat<ValueSpec>(spec.operands, spec.results))
      conditions.insert(group.condition);
    for (AttrSpec &attribute : spec.attributes)
      if (!attribute.kind.condition.empty())
        conditions.insert(attribute.kind.condition);
  }
  grammar->types = makeTypePool(*grammar, ods.types, conditions.getArrayRef());
  for (const TypeInfo &type : grammar->types)
    grammar->typesByText[type.text] = &type;
  for_each(grammar->attributes, resolveDefinition);

  StringMap<TypeConstraint> constraints;
  for (StringRef condition : conditions)
    constraints[condition] =
        TypeConstraint::evaluate(condition, grammar->types);
  for (OpSpec &spec : grammar->ops) {
    spec.format = parseFormat(spec.formatText);
    if (const FormatElement *directive =
            spec.regions.empty()
                ? nullptr
                : spec.format.customDirectiveOf(spec.regions[0].name))
      for (StringRef member : directive->variables())
        if (std::optional<unsigned> group = spec.operandIndex(member))
          spec.groupsOfRegion.push_back(*group);
    for (ValueSpec &group : concat<ValueSpec>(spec.operands, spec.results))
      static_cast<TypeConstraint &>(group) = constraints[group.condition];
    for (AttrSpec &attribute :
         concat<AttrSpec>(spec.attributes, spec.nativeProperties))
      grammar->resolve(attribute.kind);
    grammar->opsByName[spec.name] = &spec;
  }
  grammar->bindRules();
  for (const OpSpec &spec : grammar->ops) {
    if (!spec.hasTrait("IsTerminator") || !spec.successors.empty())
      grammar->statements.insert(grammar->statements.end(),
                                 1 + spec.clauses.size(), &spec);
  }
  std::ranges::sort(grammar->statements, {}, [](const OpSpec *spec) {
    return std::pair(spec->operands.size() + spec->attributes.size() +
                         4 * spec->regions.size(),
                     spec);
  });
  return grammar;
}

} // namespace accfuzz
