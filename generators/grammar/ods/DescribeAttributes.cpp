#include "generators/grammar/ods/Describe.h"
#include "mlir/TableGen/AttrOrTypeDef.h"
#include "mlir/TableGen/EnumInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"
#include <map>
#include <set>

using namespace llvm;
namespace ods = mlir::tblgen;

namespace accfuzz {

static AttrKind arrayOf(AttrKind element) {
  return {.tag = AttrKind::Array, .element = {std::move(element)}};
}

static bool isEnum(const Record &record) {
  return record.isSubClassOf("EnumInfo") || record.isSubClassOf("EnumAttrInfo");
}

static AttrKind describeEnum(const Record &record, AttrKind::Tag tag) {
  ods::EnumInfo info(record);
  AttrKind kind{.tag = tag};
  for (const ods::EnumCase &enumerant : info.getAllCases())
    kind.enumeration.enumerants.push_back(
        {enumerant.getStr().str(), enumerant.getValue()});
  if (kind.enumeration.enumerants.empty())
    return {};
  if (record.getValue("separator"))
    kind.enumeration.separator = record.getValueAsString("separator");
  return kind;
}

/// Describes an attribute or parameter by the C++ type that stores it.
static AttrKind describeStorage(StringRef cppType,
                                const RecordKeeper &records) {
  if (cppType.contains("ArrayRef<"))
    return arrayOf(
        describeStorage(cppType.split('<').second.rsplit('>').first, records));
  if (std::string inner = capture("optional<(.*)>", cppType); !inner.empty())
    return describeStorage(inner, records);
  std::string name = unqualified(cppType);
  if (name == "ArrayAttr")
    return arrayOf(describeStorage("Attribute", records));
  if (std::string dense = capture("^Dense(I[0-9]+|Bool)ArrayAttr$", name);
      !dense.empty())
    return {.tag = AttrKind::DenseArray,
            .type = dense == "Bool" ? "i1" : StringRef(dense).lower()};
  AttrKind::Tag tag =
      StringSwitch<AttrKind::Tag>(name)
          .Case("UnitAttr", AttrKind::Unit)
          .Cases({"BoolAttr", "bool"}, AttrKind::Bool)
          .Cases({"IntegerAttr", "int", "unsigned", "int32_t", "uint32_t",
                  "int64_t", "uint64_t", "size_t", "uint8_t", "uint16_t"},
                 AttrKind::Integer)
          .Cases({"FloatAttr", "APFloat", "float", "double"}, AttrKind::Float)
          .Cases({"StringAttr", "StringRef", "string"}, AttrKind::String)
          .Cases({"SymbolRefAttr", "FlatSymbolRefAttr"}, AttrKind::SymbolRef)
          .Cases({"TypeAttr", "Type"}, AttrKind::Type)
          .Case("AffineMapAttr", AttrKind::AffineMap)
          .Case("DictionaryAttr", AttrKind::Dictionary)
          .Cases({"ElementsAttr", "DenseElementsAttr", "DenseIntElementsAttr"},
                 AttrKind::Elements)
          .Cases({"Attribute", "TypedAttr"}, AttrKind::Unknown)
          .Default(AttrKind::Defined);
  if (tag == AttrKind::Defined && !StringRef(name).ends_with("Attr"))
    for (StringRef family : {"EnumInfo", "EnumAttrInfo"})
      for (const Record *record :
           records.getAllDerivedDefinitionsIfDefined(family))
        if (record->getValueAsString("className") == name)
          return describeEnum(*record, AttrKind::Enum);
  return {.tag = tag, .className = name};
}

/// Reads the limits that a predicate sets on `getter`'s value.
static void describeLimits(AttrKind &kind, StringRef condition,
                           const std::string &getter) {
  for (auto [bound, relation] :
       {std::pair(&kind.min, ">"), std::pair(&kind.max, "<")})
    if (int64_t limit = 0;
        to_integer(capture(getter + "\\(\\) [=" + relation + "]= (-?[0-9]+)",
                           condition),
                   limit))
      *bound = limit;
  if (getter != "size" && !kind.min) {
    if (condition.contains("StrictlyPositive") ||
        condition.contains("PowerOf2"))
      kind.min = 1;
    else if (condition.contains("isNegative"))
      kind.min = 0;
  }
}

static std::string integerTypeIn(StringRef condition) {
  if (condition.contains("IndexType") || condition.contains("isIndex"))
    return "index";
  std::string width = capture("Integer\\(([0-9]+)\\)", condition);
  return (condition.contains("isUnsignedInteger") ? "ui"
          : condition.contains("isSignedInteger") ? "si"
                                                  : "i") +
         (width.empty() ? "64" : width);
}

static AttrKind describeKind(const ods::Attribute &wrapped) {
  ods::Attribute attribute = wrapped.getBaseAttr();
  const Record &record = attribute.getDef();
  if (record.getName() == "SymbolNameAttr")
    return {.tag = AttrKind::SymbolName};
  AttrKind kind =
      record.isSubClassOf("TypedArrayAttrBase")
          ? arrayOf(describeKind(
                ods::Attribute(record.getValueAsDef("elementAttr"))))
      : isEnum(record)
          ? describeEnum(record, AttrKind::Integer)
          : describeStorage(attribute.getStorageType(), record.getRecords());

  std::string condition = wrapped.getConditionTemplate();
  switch (kind.tag) {
  case AttrKind::Integer:
    kind.type = isEnum(record) && record.getValue("bitwidth")
                    ? "i" + itostr(record.getValueAsInt("bitwidth"))
                    : integerTypeIn(condition);
    describeLimits(kind, condition, "getInt");
    break;
  case AttrKind::Elements:
    kind.type = integerTypeIn(condition);
    break;
  case AttrKind::Unknown:
    // It is any attribute that has some trait or interface.
    if (!capture("(hasTrait|isa<)", condition).empty() &&
        !StringRef(condition).contains("TypedAttr") &&
        !StringRef(condition).contains("::Attribute>"))
      return {};
    break;
  case AttrKind::Float:
    kind.type = StringRef(condition).contains("isF32") ? "f32" : "f64";
    break;
  case AttrKind::Array:
  case AttrKind::DenseArray:
    describeLimits(kind, condition, "size");
    break;
  case AttrKind::Type: {
    // The same tests, on the type itself.
    Regex held("(::llvm::cast<::mlir::TypeAttr>\\(\\$_self\\).getValue\\(\\))");
    while (held.match(condition))
      condition = held.sub("$_self", condition);
    Regex trivial("::llvm::isa<(::mlir::)?Type(Attr)?>\\(\\$_self\\)");
    while (trivial.match(condition))
      condition = trivial.sub("true", condition);
    kind.condition = condition;
    break;
  }
  default:
    break;
  }
  return kind;
}

/// As the attribute that generic form has for it.
static AttrKind describeProperty(const ods::Property &property) {
  const Record &record = property.getDef();
  if (record.getValue("attrForm"))
    return describeKind(ods::Attribute(record.getValueAsDef("attrForm")));
  if (record.getName().starts_with("UnitProp"))
    return {.tag = AttrKind::Unit};
  const Record *values =
      record.getValue("enum") ? record.getValueAsDef("enum") : nullptr;
  AttrKind kind =
      values ? describeEnum(*values, AttrKind::Integer)
             : describeStorage(property.getStorageType(), record.getRecords());
  if (kind.tag == AttrKind::Integer)
    kind.type =
        values || property.getStorageType().contains("32") ? "i32" : "i64";
  // Others convert to attributes in ways that only their C++ knows.
  else if (kind.tag != AttrKind::Bool && kind.tag != AttrKind::String)
    return {};
  return kind;
}

std::vector<AttrSpec> describeAttributes(const ods::Operator &op) {
  std::vector<AttrSpec> all;
  for (const auto &[name, attribute] : op.getAttributes())
    if (!attribute.isDerivedAttr())
      all.push_back({name.str(), describeKind(attribute),
                     attribute.isOptional() || attribute.hasDefaultValue()});
  return all;
}

std::vector<AttrSpec> describeProperties(const ods::Operator &op) {
  std::vector<AttrSpec> all;
  for (const auto &[name, property] : op.getProperties())
    all.push_back(
        {name.str(), describeProperty(property), property.hasDefaultValue()});
  return all;
}

static AttrDefinition describeDefinition(const ods::AttrOrTypeDef &definition) {
  const Record &record = *definition.getDef();
  std::vector<AttrSpec> parameters;
  for (const ods::AttrOrTypeParameter &parameter : definition.getParameters()) {
    if (isa<ods::AttributeSelfTypeParameter>(parameter))
      continue;
    AttrKind kind =
        record.isSubClassOf("EnumAttr")
            ? describeEnum(*record.getValueAsDef("enum"), AttrKind::Enum)
            : describeStorage(parameter.getCppType(), record.getRecords());
    // In a `struct`, such a parameter is its keyword alone.
    if (const auto *def = dyn_cast<DefInit>(parameter.getDef());
        def && def->getDef()->isSubClassOf("EnumAttrParameter") &&
        definition.getAssemblyFormat().value_or("").contains("struct("))
      kind = describeEnum(
          *def->getDef()->getValueAsDef("attr")->getValueAsDef("enum"),
          AttrKind::Enum);
    // ODS does not say what a hand-written parser reads, except for an enum.
    if (parameter.getParser() && kind.tag != AttrKind::Enum &&
        kind.tag != AttrKind::Array)
      kind = {};
    parameters.push_back(
        {parameter.getName().str(), std::move(kind), parameter.isOptional()});
  }
  return {.className = definition.getCppClassName().str(),
          .dialect = definition.getDialect().getName().str(),
          .mnemonic = definition.getMnemonic()->str(),
          .parameters = std::move(parameters),
          .formatText = definition.getAssemblyFormat().value_or("").str(),
          .hasVerifier = definition.genVerifyDecl()};
}

std::vector<AttrDefinition> describeAttributes(const RecordKeeper &records) {
  std::vector<AttrDefinition> all;
  for (const Record *record :
       records.getAllDerivedDefinitionsIfDefined("AttrDef"))
    if (ods::AttrDef definition(record); definition.getMnemonic())
      all.push_back(describeDefinition(definition));
  return all;
}

/// `async.token` and `AsyncTokenType` both give `asynctoken`.
static std::string lettersOf(StringRef name) {
  name.consume_back("Type");
  std::string letters = name.lower();
  erase_if(letters, [](char c) { return !isAlnum(c); });
  return letters;
}

/// The dialect's types in the descriptions of its ops, by `lettersOf`.
static std::map<std::string, std::set<std::string>>
findExamples(const RecordKeeper &records, StringRef dialect) {
  std::map<std::string, std::set<std::string>> examples;
  std::string prefix = ("!" + dialect + ".").str();
  for (const Record *op : records.getAllDerivedDefinitions("Op"))
    for (StringRef rest : drop_begin(
             split(op->getValueAsOptionalString("description").value_or(""),
                   prefix))) {
      StringRef name = rest.take_while([](char c) {
                             return isAlnum(c) || c == '_' || c == '.';
                           })
                           .rtrim('.');
      StringRef after = rest.substr(name.size());
      std::string body =
          capture("^(<[^<>.!]*>)", after.take_front(after.find('\n')));
      if (!body.empty() || !after.starts_with("<"))
        examples[lettersOf(name)].insert(prefix + name.str() + body);
    }
  // Prose names a type without its parameters.
  for (auto &[letters, texts] : examples)
    if (texts.size() > 1 && !StringRef(*texts.begin()).ends_with(">"))
      texts.erase(texts.begin());
  return examples;
}

std::vector<TypeDefinition> describeTypes(const RecordKeeper &records,
                                          StringRef dialect) {
  std::vector<TypeDefinition> all;
  auto examples = findExamples(records, dialect);
  for (const Record *record :
       records.getAllDerivedDefinitionsIfDefined("TypeDef")) {
    ods::TypeDef type(record);
    if (type.getDialect().getName() != dialect || !type.getMnemonic())
      continue;
    std::vector<std::string> classes{type.getCppClassName().str(),
                                     unqualified(type.getCppBaseClassName())};
    for (const Record *trait : record->getValueAsListOfDefs("traits"))
      for (StringRef field : {"cppInterfaceName", "trait"})
        if (trait->getValue(field))
          classes.push_back(unqualified(trait->getValueAsString(field)));
    all.push_back({describeDefinition(type), std::move(classes), {}});
    examples.erase(lettersOf(type.getCppClassName()));
  }

  // A type that is written in C++ alone has its class in a predicate.
  for (const Record *record :
       records.getAllDerivedDefinitionsIfDefined("DialectType")) {
    std::string name = unqualified(capture(
        "isa<([^<>,]*)>", ods::TypeConstraint(record).getConditionTemplate()));
    if (auto found = examples.extract(lettersOf(name)))
      all.push_back(
          {{}, {name}, {found.mapped().begin(), found.mapped().end()}});
  }
  return all;
}

} // namespace accfuzz
