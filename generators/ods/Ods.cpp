#include "generators/ods/Ods.h"

#include "generators/Grammar.h"
#include "mlir/TableGen/AttrOrTypeDef.h"
#include "mlir/TableGen/EnumInfo.h"
#include "mlir/TableGen/Operator.h"
#include "mlir/TableGen/Trait.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Parser.h"
#include "llvm/TableGen/Record.h"
#include <deque>
#include <set>

using namespace llvm;
namespace ods = mlir::tblgen;

namespace accfuzz {

static std::string unqualified(StringRef name) {
  return name.substr(name.rfind(':') + 1).trim().str();
}

/// The first group that `pattern` captures in `text`, or nothing.
static std::string capture(StringRef pattern, StringRef text) {
  SmallVector<StringRef> groups;
  return Regex(pattern).match(text, &groups) ? groups[1].str() : "";
}

static json::Object describeEnum(const Record &record, AttrKind::Class shape) {
  ods::EnumInfo info(record);
  json::Array enumerants;
  for (const ods::EnumCase &enumerant : info.getAllCases())
    enumerants.push_back(json::Object{{"keyword", enumerant.getStr().str()},
                                      {"value", enumerant.getValue()}});
  return json::Object{
      {"shape", static_cast<int>(shape)},
      {"enumerants", std::move(enumerants)},
      {"separator",
       info.isBitEnum() ? record.getValueAsString("separator").str() : ""}};
}

/// Describes an attribute or parameter by the C++ type that stores it.
static json::Object describeStorage(StringRef cppType) {
  if (std::string element = capture("ArrayRef<(.*)>", cppType);
      !element.empty())
    return json::Object{{"shape", static_cast<int>(AttrKind::Array)},
                        {"element", json::Array{describeStorage(element)}}};
  std::string name = unqualified(cppType);
  std::string dense = capture("^Dense(I[0-9]+|Bool)ArrayAttr$", name);
  if (!dense.empty())
    return json::Object{
        {"shape", static_cast<int>(AttrKind::DenseArray)},
        {"type", dense == "Bool" ? "i1" : StringRef(dense).lower()}};
  AttrKind::Class shape =
      StringSwitch<AttrKind::Class>(name)
          .Case("UnitAttr", AttrKind::Unit)
          .Cases({"BoolAttr", "bool"}, AttrKind::Bool)
          .Cases({"IntegerAttr", "int", "unsigned", "int32_t", "uint32_t",
                  "int64_t", "uint64_t"},
                 AttrKind::Integer)
          .Cases({"StringAttr", "StringRef"}, AttrKind::String)
          .Cases({"SymbolRefAttr", "FlatSymbolRefAttr"}, AttrKind::SymbolRef)
          .Cases({"TypeAttr", "Type"}, AttrKind::Type)
          .Default(AttrKind::Defined);
  return json::Object{{"shape", static_cast<int>(shape)}, {"class", name}};
}

static json::Object describeKind(const ods::Attribute &wrapped) {
  ods::Attribute attribute = wrapped.getBaseAttr();
  const Record &record = attribute.getDef();
  if (record.getName() == "SymbolNameAttr")
    return json::Object{{"shape", static_cast<int>(AttrKind::SymbolName)}};
  if (record.isSubClassOf("TypedArrayAttrBase")) {
    ods::Attribute element(record.getValueAsDef("elementAttr"));
    return json::Object{{"shape", static_cast<int>(AttrKind::Array)},
                        {"element", json::Array{describeKind(element)}}};
  }
  json::Object kind = record.isSubClassOf("EnumInfo")
                          ? describeEnum(record, AttrKind::Integer)
                          : describeStorage(attribute.getStorageType());
  if (kind.getInteger("shape") == AttrKind::Integer) {
    std::string condition = attribute.getConditionTemplate();
    std::string width = capture("Integer\\(([0-9]+)\\)", condition);
    kind["type"] = StringRef(condition).contains("IndexType") ? "index"
                   : width.empty()                            ? "i64"
                                                              : "i" + width;
  }
  return kind;
}

static json::Object describeDefinition(const ods::AttrDef &definition) {
  json::Array parameters;
  for (const ods::AttrOrTypeParameter &parameter : definition.getParameters()) {
    const Record &record = *definition.getDef();
    parameters.push_back(
        json::Object{{"name", parameter.getName().str()},
                     {"optional", parameter.isOptional()},
                     {"kind", record.isSubClassOf("EnumAttr")
                                  ? describeEnum(*record.getValueAsDef("enum"),
                                                 AttrKind::Enum)
                                  : describeStorage(parameter.getCppType())}});
  }
  return json::Object{
      {"class", definition.getCppClassName().str()},
      {"dialect", definition.getDialect().getName().str()},
      {"mnemonic", definition.getMnemonic()->str()},
      {"parameters", std::move(parameters)},
      {"format", definition.getAssemblyFormat().value_or("").str()}};
}

static json::Array describeValues(ods::Operator::const_value_range groups) {
  json::Array result;
  for (const ods::NamedTypeConstraint &group : groups) {
    Arity arity = group.isOptional()   ? Arity::Optional
                  : group.isVariadic() ? Arity::Many
                                       : Arity::One;
    result.push_back(
        json::Object{{"name", group.name.str()},
                     {"arity", static_cast<int>(arity)},
                     {"condition", group.constraint.getConditionTemplate()}});
  }
  return result;
}

/// The names of the functions that C++ class members `code` declare.
static json::Array declaredMethods(StringRef code) {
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
  return json::Array(names);
}

static json::Object describeOp(const ods::Operator &op,
                               const StringMap<std::string> &namesByClass) {
  json::Array attributes, regions, traits, parents;
  for (const ods::NamedAttribute &named : op.getAttributes())
    if (!named.attr.isDerivedAttr())
      attributes.push_back(
          json::Object{{"name", named.name.str()},
                       {"kind", describeKind(named.attr)},
                       {"optional", named.attr.isOptional() ||
                                        named.attr.hasDefaultValue()}});

  std::string terminator;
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
        parents.push_back(named.empty() ? argument.str() : named);
      else if (name == "SingleBlockImplicitTerminator")
        terminator = named;
    }
    traits.push_back(std::move(name));
  }
  for (const ods::NamedRegion &region : op.getRegions())
    regions.push_back(json::Object{
        {"name", region.name.str()},
        {"singleBlock", singleBlock || region.constraint.getDef().isSubClassOf(
                                           "SizedRegion")}});

  return json::Object{
      {"name", op.getOperationName()},
      {"class", op.getQualCppClassName()},
      {"operands", describeValues(op.getOperands())},
      {"results", describeValues(op.getResults())},
      {"attributes", std::move(attributes)},
      {"regions", std::move(regions)},
      {"successors", op.getNumSuccessors()},
      {"traits", std::move(traits)},
      {"parents", std::move(parents)},
      {"terminator", terminator},
      {"methods", declaredMethods(op.getExtraClassDeclaration())},
      {"format", op.hasAssemblyFormat() ? op.getAssemblyFormat().str() : ""}};
}

namespace {

/// A parsed file and the ops of the dialect that was asked for.
struct Records {
  SourceMgr sources;
  RecordKeeper keeper;
  std::string dialect;
  std::deque<ods::Operator> ops;

  Error read(const OdsSource &source);
};

} // namespace

Error Records::read(const OdsSource &source) {
  auto buffer = MemoryBuffer::getFile(source.file);
  if (!buffer)
    return createFileError(source.file, buffer.getError());
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  sources.setIncludeDirs(source.includeFolders);
  sources.setVirtualFileSystem(vfs::getRealFileSystem());
  if (TableGenParseFile(sources, keeper))
    return createStringError(source.file + ": TableGen cannot read it");

  std::set<std::string> dialects;
  for (const Record *record : keeper.getAllDerivedDefinitionsIfDefined("Op")) {
    StringRef owner =
        record->getValueAsDef("opDialect")->getValueAsString("name");
    if (!source.dialect.empty() && owner != source.dialect)
      continue;
    dialects.insert(owner.str());
    ops.emplace_back(record);
  }
  if (dialects.empty())
    return createStringError(
        source.file + ": defines no op" +
        (source.dialect.empty() ? "" : " of dialect " + source.dialect));
  if (dialects.size() > 1)
    return createStringError(source.file + ": defines ops of " +
                             join(dialects, ", ") + "; choose with --dialect");
  dialect = *dialects.begin();
  return Error::success();
}

/// Whether the MLIR in the include folders has locations that are ranges.
static bool hasRangeLocations(SourceMgr &sources) {
  std::string path;
  auto file =
      sources.OpenIncludeFile("mlir/IR/BuiltinLocationAttributes.td", path);
  return file && (*file)->getBuffer().contains("FileLineColRange");
}

Expected<std::string> readOds(const OdsSource &source) {
  Records records;
  if (Error error = records.read(source))
    return error;

  StringMap<std::string> namesByClass;
  for (const ods::Operator &op : records.ops)
    namesByClass[op.getCppClassName()] = op.getOperationName();
  json::Array ops, attributes, types;
  for (const ods::Operator &op : records.ops)
    ops.push_back(describeOp(op, namesByClass));
  for (const Record *record :
       records.keeper.getAllDerivedDefinitionsIfDefined("AttrDef"))
    if (ods::AttrDef definition(record); definition.getMnemonic())
      attributes.push_back(describeDefinition(definition));
  for (const Record *record :
       records.keeper.getAllDerivedDefinitionsIfDefined("TypeDef")) {
    ods::TypeDef type(record);
    if (type.getDialect().getName() == records.dialect && type.getMnemonic() &&
        type.getNumParameters() == 0)
      types.push_back(json::Object{
          {"text", "!" + records.dialect + "." + type.getMnemonic()->str()},
          {"class", type.getCppClassName().str()}});
  }
  return formatv("{0}",
                 json::Value(json::Object{
                     {"dialect", records.dialect},
                     {"rangeLocations", hasRangeLocations(records.sources)},
                     {"ops", std::move(ops)},
                     {"attributes", std::move(attributes)},
                     {"types", std::move(types)}}))
      .str();
}

static std::string builderArguments(const ods::Operator &op, bool unwrapped) {
  std::string text = "op->getResultTypes()";
  for (const ods::Argument &argument : op.getArgs()) {
    if (auto *operand = dyn_cast<ods::NamedTypeConstraint *>(argument)) {
      text += ", op." + op.getGetterName(operand->name) + "()";
    } else if (auto *named = dyn_cast<ods::NamedAttribute *>(argument)) {
      const ods::Attribute &attribute = named->attr;
      bool takesValue =
          unwrapped &&
          attribute.getReturnType() != attribute.getStorageType() &&
          !attribute.getConstBuilderTemplate().empty();
      text += ", op." + op.getGetterName(named->name) +
              (takesValue ? "()" : "Attr()");
    }
  }
  return text;
}

/// For each member that may be absent: how to clear it, and how to set it.
static std::string memberEdits(const ods::Operator &op, StringRef macro) {
  std::string text;
  for (auto [index, operand] : enumerate(op.getOperands()))
    if (operand.isVariableLength() && !operand.isVariadicOfVariadic())
      text +=
          formatv("\n  {3}(\"{0}\", built.{1}Mutable().clear(), "
                  "built.{1}Mutable().assign(op.getODSOperands({2})))",
                  operand.name, op.getGetterName(operand.name), index, macro);
  for (const auto &[name, attribute] : op.getAttributes()) {
    if (!attribute.isOptional())
      continue;
    bool isUnit = attribute.getStorageType().ends_with("UnitAttr");
    std::string clear = isUnit ? op.getSetterName(name) + "(false)"
                               : op.getRemoverName(name) + "Attr()";
    text += formatv("\n  {5}(\"{0}\", built.{1}, built.{2}{4}(op.{3}{4}()))",
                    name, clear, op.getSetterName(name), op.getGetterName(name),
                    isUnit ? "" : "Attr", macro);
  }
  return text;
}

Expected<std::string> writeBuilderCalls(const OdsSource &source) {
  Records records;
  if (Error error = records.read(source))
    return error;
  std::string code;
  for (const ods::Operator &op : records.ops)
    if (!op.skipDefaultBuilders())
      code += formatv("ODS_OP({0},\n  (builder, loc, {1}),\n  (builder, loc, "
                      "{2}),{3},{4})\n",
                      op.getQualCppClassName(), builderArguments(op, false),
                      builderArguments(op, true), memberEdits(op, "ODS_EDIT"),
                      memberEdits(op, "ODS_DESCRIBE"));
  return code;
}

} // namespace accfuzz
