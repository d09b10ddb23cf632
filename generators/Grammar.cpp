#include "generators/Grammar.h"

#include "generators/TypePool.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/JSON.h"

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

static std::string text(const json::Object &object, StringRef key) {
  return object.getString(key).value_or("").str();
}

/// Converts each object of the array at `key`.
template <typename Convert>
static auto mapObjects(const json::Object &object, StringRef key,
                       Convert convert) {
  std::vector<decltype(convert(object))> result;
  if (const json::Array *array = object.getArray(key))
    for (const json::Value &element : *array)
      result.push_back(convert(*element.getAsObject()));
  return result;
}

static std::vector<std::string> strings(const json::Object &object,
                                        StringRef key) {
  std::vector<std::string> result;
  if (const json::Array *array = object.getArray(key))
    for (const json::Value &element : *array)
      result.emplace_back(*element.getAsString());
  return result;
}

static AttrKind loadKind(const json::Object &object) {
  AttrKind kind;
  kind.tag = static_cast<AttrKind::Tag>(*object.getInteger("tag"));
  kind.type = text(object, "type");
  kind.className = text(object, "class");
  kind.enumeration.separator = text(object, "separator");
  kind.enumeration.enumerants =
      mapObjects(object, "enumerants", [](const json::Object &enumerant) {
        return EnumSpec::Enumerant{text(enumerant, "keyword"),
                                   *enumerant.getInteger("value")};
      });
  kind.min = object.getInteger("min");
  kind.max = object.getInteger("max");
  kind.condition = text(object, "condition");
  kind.element = mapObjects(object, "element", loadKind);
  return kind;
}

static AttrSpec loadAttribute(const json::Object &object) {
  return {text(object, "name"), loadKind(*object.getObject("kind")),
          *object.getBoolean("optional")};
}

static AttrDefinition loadDefinition(const json::Object &object) {
  return {text(object, "class"),
          text(object, "dialect"),
          text(object, "mnemonic"),
          mapObjects(object, "parameters", loadAttribute),
          parseFormat(text(object, "format")),
          object.getBoolean("hasVerifier").value_or(false)};
}

/// Every type predicate below `value`, each once.
static void collectConditions(const json::Value &value,
                              SetVector<StringRef> &conditions) {
  if (const json::Array *array = value.getAsArray())
    for (const json::Value &element : *array)
      collectConditions(element, conditions);
  const json::Object *object = value.getAsObject();
  if (!object)
    return;
  if (std::optional<StringRef> condition = object->getString("condition"))
    conditions.insert(*condition);
  for (StringRef key : {"operands", "results", "attributes", "kind"})
    if (const json::Value *member = object->get(key))
      collectConditions(*member, conditions);
}

static OpSpec loadOp(const json::Object &object,
                     const StringMap<TypeConstraint> &constraints) {
  auto loadValues = [&](const json::Object &group) {
    return ValueSpec{constraints.lookup(text(group, "condition")),
                     text(group, "name"),
                     static_cast<Arity>(*group.getInteger("arity")),
                     text(group, "segments")};
  };
  auto loadRegion = [](const json::Object &region) {
    return RegionSpec{text(region, "name"), *region.getBoolean("singleBlock"),
                      *region.getBoolean("mayBeEmpty"),
                      *region.getBoolean("isVariadic")};
  };
  auto loadSuccessor = [](const json::Object &successor) {
    return SuccessorSpec{text(successor, "name"),
                         *successor.getBoolean("isVariadic")};
  };
  auto loadRelation = [](const json::Object &relation) {
    return TypeRelation{
        static_cast<TypeRelation::Kind>(*relation.getInteger("kind")),
        static_cast<unsigned>(*relation.getInteger("from")),
        static_cast<unsigned>(*relation.getInteger("to"))};
  };
  return {.name = text(object, "name"),
          .className = text(object, "class"),
          .operands = mapObjects(object, "operands", loadValues),
          .results = mapObjects(object, "results", loadValues),
          .attributes = mapObjects(object, "attributes", loadAttribute),
          .nativeProperties = mapObjects(object, "properties", loadAttribute),
          .regions = mapObjects(object, "regions", loadRegion),
          .successors = mapObjects(object, "successors", loadSuccessor),
          .relations = mapObjects(object, "relations", loadRelation),
          .traits = strings(object, "traits"),
          .parents = strings(object, "parents"),
          .terminator = text(object, "terminator"),
          .methods = strings(object, "methods"),
          .format = parseFormat(text(object, "format")),
          .hasVerifier = *object.getBoolean("hasVerifier")};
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

Expected<std::unique_ptr<Grammar>> Grammar::load(StringRef json,
                                                 const Rules &rules) {
  Expected<json::Value> parsed = json::parse(json);
  if (!parsed)
    return parsed.takeError();
  const json::Object &root = *parsed->getAsObject();

  auto grammar = std::make_unique<Grammar>();
  grammar->dialect = text(root, "dialect");
  grammar->rules = &rules;
  grammar->hasRangeLocations = *root.getBoolean("rangeLocations");
  grammar->attributes = mapObjects(root, "attributes", loadDefinition);
  auto resolveParameters = [&](AttrDefinition &definition) {
    for (AttrSpec &parameter : definition.parameters)
      grammar->resolve(parameter.kind);
  };
  // Types hold attributes and attributes hold types, so the latter come twice.
  for_each(grammar->attributes, resolveParameters);
  auto definitions = mapObjects(root, "types", [&](const json::Object &type) {
    TypeDefinition definition{loadDefinition(type), strings(type, "classes"),
                              strings(type, "examples")};
    resolveParameters(definition.syntax);
    return definition;
  });
  SetVector<StringRef> conditions;
  collectConditions(*root.get("ops"), conditions);
  grammar->types =
      makeTypePool(*grammar, definitions, conditions.getArrayRef());
  for (const TypeInfo &type : grammar->types)
    grammar->typesByText[type.text] = &type;
  for_each(grammar->attributes, resolveParameters);

  StringMap<TypeConstraint> constraints;
  for (StringRef condition : conditions)
    constraints[condition] =
        TypeConstraint::evaluate(condition, grammar->types);
  grammar->ops = mapObjects(root, "ops", [&](const json::Object &op) {
    return loadOp(op, constraints);
  });
  for (OpSpec &spec : grammar->ops) {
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
