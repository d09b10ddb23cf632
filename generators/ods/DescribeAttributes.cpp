#include "generators/Grammar.h"
#include "generators/ods/Describe.h"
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

static json::Object kindOf(AttrKind::Tag tag) {
  return json::Object{{"tag", static_cast<int>(tag)}};
}

static json::Object arrayOf(json::Object element) {
  json::Object kind = kindOf(AttrKind::Array);
  kind["element"] = json::Array{std::move(element)};
  return kind;
}

static bool isEnum(const Record &record) {
  return record.isSubClassOf("EnumInfo") || record.isSubClassOf("EnumAttrInfo");
}

static json::Object describeEnum(const Record &record, AttrKind::Tag tag) {
  ods::EnumInfo info(record);
  json::Array enumerants;
  for (const ods::EnumCase &enumerant : info.getAllCases())
    enumerants.push_back(json::Object{{"keyword", enumerant.getStr().str()},
                                      {"value", enumerant.getValue()}});
  if (enumerants.empty())
    return kindOf(AttrKind::Unknown);
  json::Object kind = kindOf(tag);
  kind["enumerants"] = std::move(enumerants);
  if (record.getValue("separator"))
    kind["separator"] = record.getValueAsString("separator").str();
  return kind;
}

/// Describes an attribute or parameter by the C++ type that stores it.
static json::Object describeStorage(StringRef cppType,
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
      !dense.empty()) {
    json::Object kind = kindOf(AttrKind::DenseArray);
    kind["type"] = dense == "Bool" ? "i1" : StringRef(dense).lower();
    return kind;
  }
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
  json::Object kind = kindOf(tag);
  kind["class"] = name;
  return kind;
}

/// Reads the limits that a predicate sets on `getter`'s value.
static void describeLimits(json::Object &kind, StringRef condition,
                           const std::string &getter) {
  for (auto [key, relation] : {std::pair("min", ">"), std::pair("max", "<")})
    if (int64_t limit = 0;
        to_integer(capture(getter + "\\(\\) [=" + relation + "]= (-?[0-9]+)",
                           condition),
                   limit))
      kind[key] = limit;
  if (getter != "size" && !kind.get("min")) {
    if (condition.contains("StrictlyPositive") ||
        condition.contains("PowerOf2"))
      kind["min"] = 1;
    else if (condition.contains("isNegative"))
      kind["min"] = 0;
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

static json::Object describeKind(const ods::Attribute &wrapped) {
  ods::Attribute attribute = wrapped.getBaseAttr();
  const Record &record = attribute.getDef();
  if (record.getName() == "SymbolNameAttr")
    return kindOf(AttrKind::SymbolName);
  json::Object kind =
      record.isSubClassOf("TypedArrayAttrBase")
          ? arrayOf(describeKind(
                ods::Attribute(record.getValueAsDef("elementAttr"))))
      : isEnum(record)
          ? describeEnum(record, AttrKind::Integer)
          : describeStorage(attribute.getStorageType(), record.getRecords());

  std::string condition = wrapped.getConditionTemplate();
  switch (*kind.getInteger("tag")) {
  case AttrKind::Integer:
    kind["type"] = isEnum(record) && record.getValue("bitwidth")
                       ? "i" + itostr(record.getValueAsInt("bitwidth"))
                       : integerTypeIn(condition);
    describeLimits(kind, condition, "getInt");
    break;
  case AttrKind::Elements:
    kind["type"] = integerTypeIn(condition);
    break;
  case AttrKind::Unknown:
    // It is any attribute that has some trait or interface.
    if (!capture("(hasTrait|isa<)", condition).empty() &&
        !StringRef(condition).contains("TypedAttr") &&
        !StringRef(condition).contains("::Attribute>"))
      return kindOf(AttrKind::Unknown);
    break;
  case AttrKind::Float:
    kind["type"] = StringRef(condition).contains("isF32") ? "f32" : "f64";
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
    kind["condition"] = condition;
    break;
  }
  default:
    break;
  }
  return kind;
}

/// As the attribute that generic form has for it.
static json::Object describeProperty(const ods::Property &property) {
  const Record &record = property.getDef();
  if (record.getValue("attrForm"))
    return describeKind(ods::Attribute(record.getValueAsDef("attrForm")));
  if (record.getName().starts_with("UnitProp"))
    return kindOf(AttrKind::Unit);
  const Record *values =
      record.getValue("enum") ? record.getValueAsDef("enum") : nullptr;
  json::Object kind =
      values ? describeEnum(*values, AttrKind::Integer)
             : describeStorage(property.getStorageType(), record.getRecords());
  std::optional<int64_t> tag = kind.getInteger("tag");
  if (tag == AttrKind::Integer)
    kind["type"] =
        values || property.getStorageType().contains("32") ? "i32" : "i64";
  // Others convert to attributes in ways that only their C++ knows.
  else if (tag != AttrKind::Bool && tag != AttrKind::String)
    return kindOf(AttrKind::Unknown);
  return kind;
}

static json::Object member(StringRef name, json::Object kind, bool optional) {
  return json::Object{
      {"name", name.str()}, {"kind", std::move(kind)}, {"optional", optional}};
}

json::Array describeAttributes(const ods::Operator &op) {
  json::Array all;
  for (const auto &[name, attribute] : op.getAttributes())
    if (!attribute.isDerivedAttr())
      all.push_back(
          member(name, describeKind(attribute),
                 attribute.isOptional() || attribute.hasDefaultValue()));
  return all;
}

json::Array describeProperties(const ods::Operator &op) {
  json::Array all;
  for (const auto &[name, property] : op.getProperties())
    all.push_back(
        member(name, describeProperty(property), property.hasDefaultValue()));
  return all;
}

static json::Object describeDefinition(const ods::AttrOrTypeDef &definition) {
  const Record &record = *definition.getDef();
  json::Array parameters;
  for (const ods::AttrOrTypeParameter &parameter : definition.getParameters()) {
    if (isa<ods::AttributeSelfTypeParameter>(parameter))
      continue;
    json::Object kind =
        record.isSubClassOf("EnumAttr")
            ? describeEnum(*record.getValueAsDef("enum"), AttrKind::Enum)
            : describeStorage(parameter.getCppType(), record.getRecords());
    // ODS does not say what a hand-written parser reads, except for an enum.
    if (parameter.getParser() && kind.getInteger("tag") != AttrKind::Enum &&
        kind.getInteger("tag") != AttrKind::Array)
      kind = kindOf(AttrKind::Unknown);
    parameters.push_back(
        member(parameter.getName(), std::move(kind), parameter.isOptional()));
  }
  return json::Object{
      {"class", definition.getCppClassName().str()},
      {"dialect", definition.getDialect().getName().str()},
      {"mnemonic", definition.getMnemonic()->str()},
      {"parameters", std::move(parameters)},
      {"hasVerifier", definition.genVerifyDecl()},
      {"format", definition.getAssemblyFormat().value_or("").str()}};
}

json::Array describeAttributes(const RecordKeeper &records) {
  json::Array all;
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

json::Array describeTypes(const RecordKeeper &records, StringRef dialect) {
  json::Array all;
  auto examples = findExamples(records, dialect);
  for (const Record *record :
       records.getAllDerivedDefinitionsIfDefined("TypeDef")) {
    ods::TypeDef type(record);
    if (type.getDialect().getName() != dialect || !type.getMnemonic())
      continue;
    json::Array classes{type.getCppClassName().str(),
                        unqualified(type.getCppBaseClassName())};
    for (const Record *trait : record->getValueAsListOfDefs("traits"))
      for (StringRef field : {"cppInterfaceName", "trait"})
        if (trait->getValue(field))
          classes.push_back(unqualified(trait->getValueAsString(field)));
    json::Object described = describeDefinition(type);
    described["classes"] = std::move(classes);
    all.push_back(std::move(described));
    examples.erase(lettersOf(type.getCppClassName()));
  }

  // A type that is written in C++ alone has its class in a predicate.
  for (const Record *record :
       records.getAllDerivedDefinitionsIfDefined("DialectType")) {
    std::string name = unqualified(capture(
        "isa<([^<>,]*)>", ods::TypeConstraint(record).getConditionTemplate()));
    if (auto found = examples.extract(lettersOf(name)))
      all.push_back(json::Object{{"classes", json::Array{name}},
                                 {"examples", json::Array(found.mapped())}});
  }
  return all;
}

} // namespace accfuzz
