/// Chooses what is under test: a linked dialect, or a dialect in some tools.

#include "cli/Command.h"
#include "compilers/tool/Tool.h"
#include "generators/grammar/ods/Ods.h"
#include "support/Text.h"
#include "support/portable/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

DialectFlags::DialectFlags(const Command &command)
    : command(command),
      name("dialect", cl::sub(command.flags), cl::value_desc("NAME"),
           cl::desc("The dialect under test (default: acc)")),
      toolNames("tool", cl::sub(command.flags), cl::value_desc("PATH"),
                cl::desc("Test this mlir-opt in place of the linked MLIR; "
                         "fuzz and check compare several")),
      odsFiles("ods", cl::sub(command.flags), cl::value_desc("FILE.td"),
               cl::desc("Read the grammar from this file")),
      includes("I", cl::sub(command.flags), cl::Prefix, cl::value_desc("DIR"),
               cl::desc("An include folder for --ods")) {}

DialectFlags::~DialectFlags() = default;

/// In a child process, because TableGen exits on some mistakes.
static std::string readGrammar(const OdsSource &source) {
  Process child(
      [&](Channel &channel) {
        if (Expected<std::string> description = readOds(source))
          channel.send(*description);
        else
          warn(toString(description.takeError()));
      },
      /*keepsOutput=*/true);
  std::optional<std::string> description =
      child.channel.receive<std::string>(-1);
  if (!description)
    fail("cannot read a grammar from " + source.file);
  return *description;
}

static std::string absolute(StringRef path) {
  SmallString<128> whole(path);
  orFail(errorCodeToError(sys::fs::make_absolute(whole)));
  return whole.str().str();
}

/// The `include` folder of an installed tool.
static std::string includeFolderOf(const Tool &tool) {
  SmallString<128> real;
  orFail(errorCodeToError(sys::fs::real_path(tool.path, real)));
  return (sys::path::parent_path(sys::path::parent_path(real)) + "/include")
      .str();
}

/// Only a program that was linked with a dialect's overlay has its coverage and
/// assertions.
static void handOverToOverlay(ArrayRef<char *> arguments, StringRef dialect) {
  std::string own = sys::fs::getMainExecutable(arguments[0], nullptr);
  std::string suffix = "-" + dialect.str();
  if (own.ends_with(suffix))
    return;
  std::vector<char *> words(arguments.begin(), arguments.end());
  words.push_back(nullptr);
  execv((own + suffix).c_str(), words.data());
  warn("there is no " + own + suffix + ", so " + dialect +
       " has no coverage and no assertions");
}

const LinkedDialect *DialectFlags::linkedNamed(StringRef dialect) const {
  for (const LinkedDialect &each : command.dialects)
    if (dialect.empty() || each.grammar->dialect == dialect)
      return &each;
  return nullptr;
}

std::vector<std::string>
DialectFlags::valuesFor(const cl::list<std::string> &flag, size_t tool) const {
  std::vector<std::string> values;
  for (auto [index, value] : enumerate(flag)) {
    size_t owner = 0;
    while (owner + 1 < toolNames.size() &&
           toolNames.getPosition(owner + 1) < flag.getPosition(index))
      ++owner;
    if (owner == tool)
      values.push_back(value);
  }
  return values;
}

LinkedDialect DialectFlags::fromOds(OdsSource source, const Tool *tool) {
  if (tool)
    source.includeFolders.push_back(includeFolderOf(*tool));
  if (!tool || tool->version == LLVM_VERSION_STRING)
    append_range(source.includeFolders, split(ACCFUZZ_MLIR_INCLUDE_DIRS, ':'));
  std::string description = readGrammar(source);
  static const Rules noRules;
  std::unique_ptr<Grammar> &grammar =
      grammars.emplace_back(Grammar::load(description, noRules));
  LinkedDialect dialect{
      .registerDialects = command.dialects[0].registerDialects,
      .registerOtherPasses = command.dialects[0].registerOtherPasses};
  if (const LinkedDialect *found = linkedNamed(grammar->dialect)) {
    dialect = *found;
    // API calls name the built-in ops.
    for (const OpSpec &op : found->grammar->ops)
      if (!tool && !grammar->op(op.name))
        fail(source.file + " does not match the linked MLIR: it lacks " +
             op.name);
    grammar = Grammar::load(description, *found->grammar->rules);
  }
  dialect.grammar = grammar.get();
  return dialect;
}

void DialectFlags::choose(size_t index, Tool *tool) {
  std::vector<std::string> files = valuesFor(odsFiles, index);
  if (files.size() > 1)
    fail("--ods: give one file, or one after each --tool");
  OdsSource source{join(files, ""), valuesFor(includes, index), name};
  std::string &flags = flagTexts.emplace_back();
  if (tool)
    flags += " --tool " + shellQuoted(tool->path);
  if (!files.empty())
    flags += " --ods " + shellQuoted(absolute(source.file));
  for (const std::string &folder : source.includeFolders)
    flags += " -I " + shellQuoted(absolute(folder));

  const LinkedDialect *builtIn = linkedNamed(name);
  if (files.empty() && !builtIn)
    fail("the grammar of dialect '" + name +
         "' is not built in; give its .td file with --ods");
  if (files.empty() && tool && tool->version != LLVM_VERSION_STRING) {
    source.dialect = builtIn->grammar->dialect;
    StringRef folder = builtIn->longName;
    source.file = (includeFolderOf(*tool) + "/mlir/Dialect/" + folder + "/" +
                   folder + "Ops.td")
                      .str();
    if (!sys::fs::exists(source.file))
      fail(tool->path + " is MLIR " + tool->version + " and there is no " +
           source.file + "; give its grammar with --ods and -I");
  }
  LinkedDialect dialect =
      source.file.empty() ? *builtIn : fromOds(source, tool);
  const Grammar &grammar = *dialect.grammar;
  if (!name.empty())
    flags += " --dialect " + shellQuoted(grammar.dialect);
  if (!tool) {
    if (linkedNamed(grammar.dialect) > command.dialects.begin())
      handOverToOverlay(command.arguments, grammar.dialect);
    chosen.push_back(dialect);
    return;
  }
  std::string why = tool->findMismatch(grammar);
  if (!tool->whyBroken.empty())
    fail(tool->whyBroken);
  if (!why.empty())
    fail(tool->path + " does not match " +
         (source.file.empty() ? "the built-in grammar" : source.file) + ": " +
         why + ". Give the .td file that it was built from with --ods.");
  chosen.emplace_back(dialect.in(*tool)).twin = linkedNamed(grammar.dialect);
}

ArrayRef<LinkedDialect> DialectFlags::dialects(Limits limits) {
  if (!chosen.empty())
    return chosen;
  for (const std::string &path : toolNames) {
    auto tool = std::make_unique<Tool>();
    if (Error error = tool->open(path, limits))
      fail("--tool: " + toString(std::move(error)));
    for (const std::unique_ptr<Tool> &earlier : tools) {
      if (earlier->path == tool->path)
        fail("--tool: " + path + " is given twice");
      if (earlier->version != tool->version)
        continue;
      earlier->label = earlier->path;
      tool->label = tool->path;
    }
    tools.push_back(std::move(tool));
  }
  if (tools.empty())
    choose(0, nullptr);
  for (auto [index, tool] : enumerate(tools))
    choose(index, tool.get());
  for (LinkedDialect &dialect : chosen) {
    if (dialect.grammar->dialect != chosen[0].grammar->dialect)
      fail("--tool: all must test one dialect, and these have " +
           chosen[0].grammar->dialect + " and " + dialect.grammar->dialect);
    for (const std::unique_ptr<Tool> &tool : tools)
      if (tool.get() != dialect.compiler)
        dialect.otherCompilers.push_back(tool.get());
  }
  return chosen;
}

void DialectFlags::refuseSeveral() const {
  if (toolNames.size() > 1)
    fail("--tool: this command takes only one");
}

const LinkedDialect &DialectFlags::dialect() {
  refuseSeveral();
  return dialects().front();
}

} // namespace accfuzz
