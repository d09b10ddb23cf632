#include "generators/grammar/ods/Describe.h"
#include "mlir/TableGen/Trait.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;
namespace ods = mlir::tblgen;

namespace accfuzz {

std::string unqualified(StringRef name) {
  return name.substr(name.rfind(':') + 1).trim().str();
}

std::string capture(StringRef pattern, StringRef text) {
  SmallVector<StringRef> groups;
  return Regex(pattern).match(text, &groups) ? groups[1].str() : "";
}

static std::vector<ValueSpec>
describeValues(ods::Operator::const_value_range groups) {
  std::vector<ValueSpec> result;
  for (const ods::NamedTypeConstraint &group : groups) {
    Arity arity = group.isOptional()   ? Arity::Optional
                  : group.isVariadic() ? Arity::Many
                                       : Arity::One;
    StringRef segments =
        group.isVariadicOfVariadic()
            ? group.constraint.getVariadicOfVariadicSegmentSizeAttr()
            : "";
    result.push_back({{},
                      group.name.str(),
                      arity,
                      segments.str(),
                      group.constraint.getConditionTemplate()});
  }
  return result;
}

/// The names of the functions that C++ class members `code` declare.
static std::vector<std::string> declaredMethods(StringRef code) {
  std::set<std::string> names;
  int depth = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code.substr(i).starts_with("//")) {
      i = std::min(code.find('\n', i), code.size());
      continue;
    }
    if (code[i] == '(' && depth == 0)
      names.insert(capture("([A-Za-z_0-9]*) *$", code.take_front(i)));
    depth += (code[i] == '(' || code[i] == '{');
    depth -= (code[i] == ')' || code[i] == '}');
  }
  return {names.begin(), names.end()};
}

/// What a trait such as `AllTypesMatch` or `SameTypeOperands` has in common.
static std::optional<TypeRelation::Kind> sharedBy(StringRef trait) {
  if (trait.contains("ElementType"))
    return TypeRelation::SameElement;
  if (trait.contains("Shape") || trait.contains("Rank") ||
      trait.contains("ElementCount") || trait == "Elementwise")
    return TypeRelation::SameShape;
  return trait.contains("Type") ? std::optional(TypeRelation::Same)
                                : std::nullopt;
}

/// What the C++ of a `TypesMatchWith` makes of a type.
static std::optional<TypeRelation::Kind> madeBy(StringRef transformer) {
  transformer = transformer.trim();
  if (transformer == "$_self")
    return TypeRelation::Same;
  if (transformer.contains("I1"))
    return TypeRelation::BoolOf;
  if (!capture("(getElementType|EleTy|get(Pointee|Value)Type)[A-Za-z]*\\([$_a-"
               "z]*\\)$",
               transformer)
           .empty())
    return TypeRelation::ElementOf;
  return std::nullopt;
}

/// The two groups whose types a predicate such as `TCresVTEtIsSameAsOp`
/// compares.
static SmallVector<unsigned> comparedGroups(const ods::Operator &op,
                                            StringRef code) {
  SmallVector<StringRef> found;
  if (!Regex(R"re(get(Result|Operand)\(([0-9])\)(\)|\.getType\(\)) == )re"
             R"re([^&|]*get(Operand)\(([0-9])\))re")
           .match(code, &found))
    return {};
  SmallVector<unsigned> groups;
  for (unsigned part : {1, 4}) {
    bool isResult = found[part] == "Result";
    auto list = isResult ? op.getResults() : op.getOperands();
    // A position names a group only if no list comes before it.
    unsigned position = found[part + 1][0] - '0';
    if (position >= size(list) ||
        any_of(make_range(list.begin(), list.begin() + position),
               [](auto &group) { return group.isVariableLength(); }))
      return {};
    groups.push_back(position + (isResult ? op.getNumOperands() : 0));
  }
  return groups;
}

static std::vector<TypeRelation> describeRelations(const ods::Operator &op) {
  SmallVector<StringRef> groups;
  for (const auto &group : concat<const ods::NamedTypeConstraint>(
           op.getOperands(), op.getResults()))
    groups.push_back(group.name);
  auto indicesOf = [&](ArrayRef<StringRef> names) {
    SmallVector<unsigned> indices;
    for (StringRef name : names)
      if (auto *found = find(groups, name); found != groups.end())
        indices.push_back(found - groups.begin());
    return indices;
  };

  std::vector<TypeRelation> relations;
  auto relate = [&](std::optional<TypeRelation::Kind> kind,
                    ArrayRef<unsigned> related) {
    for (auto [position, from] : enumerate(related))
      // The values of one variadic group are related to each other too.
      for (unsigned to :
           related.drop_front(position + (kind >= TypeRelation::ElementOf)))
        if (kind)
          relations.push_back({*kind, from, to});
  };
  for (const ods::Trait &trait : op.getTraits()) {
    const Record &record = trait.getDef();
    StringRef name = record.getName();
    if (record.isSubClassOf("TypesMatchWith")) {
      relate(madeBy(record.getValueAsString("transformer")),
             indicesOf({record.getValueAsString("lhs"),
                        record.getValueAsString("rhs")}));
    } else if (record.isSubClassOf("AllMatchSameOperatorTrait")) {
      for (StringRef family :
           {"AllTypesMatch", "AllElementTypesMatch", "AllShapesMatch",
            "AllRanksMatch", "AllElementCountsMatch"})
        if (record.isSubClassOf(family))
          relate(sharedBy(family),
                 indicesOf(record.getValueAsListOfStrings("values")));
    } else if (const auto *predicate = dyn_cast<ods::PredTrait>(&trait)) {
      std::string code = predicate->getPredTemplate();
      relate(StringRef(code).contains("getElementType")
                 ? TypeRelation::SameElement
                 : TypeRelation::Same,
             comparedGroups(op, code));
    } else if (name == "Elementwise" || name == "SameTypeOperands" ||
               name.starts_with("SameOperands")) {
      bool hasResults = name == "Elementwise" || name.contains("Result");
      relate(sharedBy(name),
             to_vector(seq<unsigned>(hasResults ? groups.size()
                                                : op.getNumOperands())));
    }
  }
  return relations;
}

/// Whether C++ that the generator cannot read decides what is valid.
static bool hasVerifier(const ods::Operator &op) {
  const Record &record = op.getDef();
  return record.getValueAsBit("hasVerifier") ||
         record.getValueAsBit("hasRegionVerifier") ||
         any_of(op.getTraits(),
                [](const ods::Trait &trait) {
                  const Record &def = trait.getDef();
                  if (def.isSubClassOf("TypesMatchWith"))
                    return !madeBy(def.getValueAsString("transformer"));
                  if (const auto *interface =
                          dyn_cast<ods::InterfaceTrait>(&trait))
                    return StringRef(interface->getFullyQualifiedTraitName())
                        .contains("SymbolUser");
                  return isa<ods::PredTrait>(trait) &&
                         !def.isSubClassOf("AllMatchSameOperatorTrait");
                }) ||
         op.getNumRegions() > 0;
}

OpSpec describeOp(const ods::Operator &op,
                  const StringMap<std::string> &namesByClass) {
  OpSpec spec{.name = op.getOperationName(),
              .className = op.getQualCppClassName(),
              .operands = describeValues(op.getOperands()),
              .results = describeValues(op.getResults()),
              .attributes = describeAttributes(op),
              .nativeProperties = describeProperties(op),
              .relations = describeRelations(op),
              .methods = declaredMethods(op.getExtraClassDeclaration()),
              .formatText =
                  op.hasAssemblyFormat() ? op.getAssemblyFormat().str() : "",
              .hasVerifier = hasVerifier(op)};
  constexpr StringRef strict = "useStrictPropertiesInAssemblyFormat";
  const Record &dialect = *op.getDialect().getDef();
  spec.hasStrictProperties =
      dialect.getValue(strict) && dialect.getValueAsBit(strict);
  bool singleBlock = false;
  for (const ods::Trait &trait : op.getTraits()) {
    std::string full;
    if (const auto *native = dyn_cast<ods::NativeTrait>(&trait))
      full = native->getFullyQualifiedTraitName();
    else if (const auto *interface = dyn_cast<ods::InterfaceTrait>(&trait))
      full =
          StringRef(interface->getFullyQualifiedTraitName()).rsplit("::").first;
    auto [qualified, arguments] = StringRef(full).split('<');
    std::string name = unqualified(qualified);
    singleBlock |= StringRef(name).starts_with("SingleBlock");
    for (StringRef argument : split(arguments.split('>').first, ',')) {
      // An op of another dialect keeps its class name, and matches nothing.
      std::string named = namesByClass.lookup(unqualified(argument));
      if (name == "HasParent")
        spec.parents.push_back(named.empty() ? argument.str() : named);
      else if (name == "SingleBlockImplicitTerminator")
        spec.terminator = named;
    }
    spec.traits.push_back(std::move(name));
  }
  for (const auto &[name, constraint] : op.getRegions())
    spec.regions.push_back(
        {name.str(),
         singleBlock ||
             StringRef(constraint.getConditionTemplate()).contains("NItems"),
         !constraint.getDef().isSubClassOf("SizedRegion") &&
             !constraint.getDef().isSubClassOf("MinSizedRegion"),
         constraint.isVariadic()});
  for (const ods::NamedSuccessor &successor : op.getSuccessors())
    spec.successors.push_back({successor.name.str(), successor.isVariadic()});
  return spec;
}

} // namespace accfuzz
