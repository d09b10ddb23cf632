#include "generators/grammar/ods/Ods.h"

#include "generators/grammar/ods/Describe.h"
#include "generators/grammar/ods/LetAppend.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Parser.h"
#include "llvm/TableGen/Record.h"
#include <deque>
#include <set>

using namespace llvm;
namespace ods = mlir::tblgen;

namespace accfuzz {

namespace {

/// A parsed file and the ops of the dialect that was asked for.
struct Records {
  IntrusiveRefCntPtr<vfs::FileSystem> files;
  SourceMgr sources;
  RecordKeeper keeper;
  std::string dialect;
  std::deque<ods::Operator> ops;

  Error read(const OdsSource &source);
};

} // namespace

Error Records::read(const OdsSource &source) {
  // A dialect's build finds the files beside this one, so they are found here.
  std::vector<std::string> folders = source.includeFolders;
  folders.push_back(sys::path::parent_path(source.file).str());
  files = fileSystemForTableGen(folders);
  auto buffer = files->getBufferForFile(source.file);
  if (!buffer)
    return createFileError(source.file, buffer.getError());
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  sources.setIncludeDirs(folders);
  sources.setVirtualFileSystem(files);
  if (TableGenParseFile(sources, keeper))
    return createStringError(source.file + ": TableGen cannot read it");
  applyLetAppends(keeper);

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
  OdsDescription description{records.dialect,
                             hasRangeLocations(records.sources),
                             {},
                             describeAttributes(records.keeper),
                             describeTypes(records.keeper, records.dialect)};
  for (const ods::Operator &op : records.ops)
    description.ops.push_back(describeOp(op, namesByClass));
  return encoded(description);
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
