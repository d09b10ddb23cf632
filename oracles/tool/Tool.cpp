#include "oracles/tool/Tool.h"

#include "oracles/tool/Batch.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

using namespace llvm;

namespace accfuzz {

constexpr unsigned maxRounds = 64;
constexpr const char *genericFlag = "--mlir-print-op-generic";

Job Job::print(Form form) {
  return {
      {form == Form::Generic ? genericFlag : "--mlir-print-assume-verified"}};
}

Job Job::throughBytecode(unsigned version) {
  return {.flags = {"--emit-bytecode",
                    "--emit-bytecode-version=" + std::to_string(version)},
          .rereads = true};
}

Job Job::runPass(StringRef pass) {
  auto [name, options] = pass.split('{');
  options.consume_back("}");
  return {
      .flags = {("--" + name + (options.empty() ? "" : "=") + options).str(),
                "--verify-each=false", genericFlag},
      .nests = false};
}

static std::string brokenTool;

const std::string &whyToolBroke() { return brokenTool; }

ProgramRun Tool::run(ArrayRef<std::string> command, StringRef input,
                     bool symbolizes) {
  if (!brokenTool.empty())
    return {};
  ProgramRun result = runProgram(command, input, limits, symbolizes);
  std::string why = result.whyNotRun();
  // A failure with neither a place in the input nor a stack is the input's
  // doing only if the tool still reads an empty module.
  StringRef errors = result.errors;
  if (why.empty() &&
      (result.status || result.signal || result.output.empty()) &&
      !errors.contains("<stdin>:") && !errors.contains("Stack dump")) {
    ProgramRun probe = runProgram({path, genericFlag}, "module {}", {});
    if (probe.status || probe.signal ||
        !StringRef(probe.output).contains("builtin.module"))
      why = ("it no longer reads an empty module: " +
             StringRef(probe.errors).split('\n').first)
                .str();
  }
  if (why.empty())
    return result;
  brokenTool = "cannot run " + path + ": " + StringRef(why).rtrim(": ").str();
  return {};
}

Expected<std::unique_ptr<Tool>> Tool::open(StringRef name, Limits limits) {
  ErrorOr<std::string> found = sys::findProgramByName(name);
  if (name.empty() || !found || !sys::fs::can_execute(*found))
    return createStringError("cannot run " + name + ": no such program");
  SmallString<128> path(*found);
  if (std::error_code error = sys::fs::make_absolute(path))
    return createFileError(name, error);

  sys::path::remove_dots(path);
  auto tool = std::make_unique<Tool>();
  tool->path = path.str();
  tool->limits = limits;
  ProgramRun run = runProgram({tool->path, "--version"}, "", {});
  SmallVector<StringRef> groups;
  if (!Regex("LLVM version ([^ \n]+)").match(run.output, &groups))
    return createStringError(
        name + " is not like mlir-opt: --version names no LLVM version" +
        (run.errors.empty() ? "" : ": ") +
        StringRef(run.errors).split('\n').first);
  tool->label = tool->version = groups[1];

  // Two, so that the flags for batches are tried as well.
  std::string problem;
  runTogether(2, [&](size_t i) {
    const Reply *reply =
        tool->ask({.flags = {genericFlag}, .nests = false},
                  "func.func private @f" + std::to_string(i) + "()\n");
    if (reply && !StringRef(reply->output).contains("\"func.func\""))
      problem = reply->crash                   ? reply->crash->message
                : reply->error.message.empty() ? "it prints something else"
                                               : reply->error.message;
  });
  if (!whyToolBroke().empty())
    return createStringError(std::exchange(brokenTool, {}));
  if (!problem.empty())
    return createStringError(
        name +
        " cannot read a function as mlir-opt 19 and later do: " + problem);
  return tool;
}

namespace {

struct Gathering {
  SetVector<Tool *> tools;
  bool isWaiting = false;
};

} // namespace

static Gathering *gathering = nullptr;

bool isWaitingForTool() { return gathering && gathering->isWaiting; }

const Reply *Tool::ask(const Job &job, const std::string &module) {
  Desk &desk = desks[job];
  auto [entry, isNew] = desk.replies.try_emplace(module);
  if (isNew)
    desk.waiting.push_back(&*entry);
  if (!entry->second && gathering) {
    gathering->tools.insert(this);
    gathering->isWaiting = true;
    return nullptr;
  }
  if (!entry->second)
    answerAll();
  return &*entry->second;
}

void Tool::answerAll() {
  for (auto &[job, desk] : desks)
    if (!desk.waiting.empty())
      Batch(*this, job, desk).run();
}

void Tool::forget() {
  for (auto &[job, desk] : desks) {
    desk.replies.clear();
    desk.waiting.clear();
  }
}

void restartTools(const LinkedDialect &dialect, Limits limits) {
  for (Tool *tool :
       concat<Tool *const>(ArrayRef(dialect.tool), dialect.otherTools)) {
    tool->forget();
    tool->limits = limits;
  }
}

void runTogether(size_t count, function_ref<void(size_t)> work) {
  Gathering own;
  SaveAndRestore outer(gathering, &own);
  std::vector<size_t> unfinished(count);
  std::iota(unfinished.begin(), unfinished.end(), 0);
  for (unsigned round = 0; !unfinished.empty(); ++round) {
    // Work that asks something new each time would never be finished.
    if (round == maxRounds)
      gathering = nullptr;
    erase_if(unfinished, [&](size_t index) {
      own.isWaiting = false;
      work(index);
      return !own.isWaiting;
    });
    for (Tool *tool : own.tools.takeVector())
      tool->answerAll();
  }
}

} // namespace accfuzz
