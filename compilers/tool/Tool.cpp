#include "compilers/tool/Tool.h"

#include "compilers/tool/Fibers.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <deque>

using namespace llvm;

namespace accfuzz {

Error Tool::open(StringRef name, Limits itsLimits) {
  ErrorOr<std::string> found = sys::findProgramByName(name);
  if (name.empty() || !found || !sys::fs::can_execute(*found))
    return createStringError("cannot run " + name + ": no such program");
  SmallString<128> whole(*found);
  if (std::error_code error = sys::fs::make_absolute(whole))
    return createFileError(name, error);
  sys::path::remove_dots(whole);
  optCommand = path = whole.str();
  limits = itsLimits;
  // A batch costs some twenty processes, whatever its size.
  batchSize = 4096;

  ProgramRun run = runProgram({path, "--version"}, "", {});
  SmallVector<StringRef> groups;
  if (!Regex("LLVM version ([^ \n]+)").match(run.output, &groups))
    return createStringError(
        name + " is not like mlir-opt: --version names no LLVM version" +
        (run.errors.empty() ? "" : ": ") +
        StringRef(run.errors).split('\n').first);
  label = version = groups[1];
  hasAssertions = StringRef(run.output).contains("with assertions");

  // Two, so that the flags for batches are tried as well.
  std::string problem;
  askTogether(2, [&](size_t i) {
    const Reply &reply =
        ask({.flags = Job::print(Form::Generic).flags, .nests = false},
            "func.func private @f" + std::to_string(i) + "()\n");
    if (!StringRef(reply.output).contains("\"func.func\""))
      problem = !whyBroken.empty()            ? whyBroken
                : reply.crash                 ? reply.crash->message
                : reply.error.message.empty() ? "it prints something else"
                                              : reply.error.message;
  });
  if (problem.empty())
    return Error::success();
  return createStringError(
      name + " cannot read a function as mlir-opt 19 and later do: " + problem);
}

ProgramRun Tool::run(ArrayRef<std::string> command, StringRef input,
                     bool symbolizes) {
  if (!whyBroken.empty())
    return {};
  ProgramRun result = runProgram(command, input, limits, symbolizes);
  std::string why = result.whyNotRun();
  // A failure with neither a place in the input nor a stack is the input's
  // doing only if the tool still reads an empty module.
  StringRef errors = result.errors;
  if (why.empty() &&
      (result.status || result.signal || result.output.empty()) &&
      !errors.contains("<stdin>:") && !errors.contains("Stack dump")) {
    ProgramRun probe =
        runProgram({path, "--mlir-print-op-generic"}, "module {}", {});
    if (probe.status || probe.signal ||
        !StringRef(probe.output).contains("builtin.module"))
      why = ("it no longer reads an empty module: " +
             StringRef(probe.errors).split('\n').first)
                .str();
  }
  if (why.empty())
    return result;
  whyBroken = "cannot run " + path + ": " + StringRef(why).rtrim(": ").str();
  return {};
}

/// One for each queue in which requests wait, the oldest first. They are of all
/// tools, since a case may ask several.
static std::deque<std::function<void()>> dueBatches;

static void runOldestBatch() {
  dueBatches.front()();
  dueBatches.pop_front();
}

const Reply &Tool::ask(const Job &job, const std::string &module) {
  auto &[ownJob, queue] = *queues.try_emplace(job).first;
  auto [entry, isNew] = queue.replies.try_emplace(module);
  Request &request = *entry;
  if (isNew && queue.waiting.empty())
    dueBatches.emplace_back([&, this] { Batch(*this, ownJob, queue).run(); });
  if (isNew)
    queue.waiting.push_back(&request);
  waitInFiber([&] { return request.second.has_value(); });
  while (!request.second)
    runOldestBatch();
  return *request.second;
}

void Tool::askTogether(size_t count, function_ref<void(size_t)> work) {
  for (auto &[job, queue] : queues)
    queue.replies.clear();
  origins.clear();
  runFibers(count, work, runOldestBatch);
}

void Tool::forEachCase(Session &session, size_t count, Limits itsLimits,
                       function_ref<void(size_t)> work) {
  limits = itsLimits;
  session.reserveCases(count);
  askTogether(count, work);
}

} // namespace accfuzz
