#include "compilers/tool/Batch.h"

#include "compilers/tool/Tool.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

constexpr double maxModulesInChunk = 48;
/// For each chunk with an error, the tool scans its whole input again.
constexpr size_t maxChunksInProcess = 256;
constexpr size_t maxNestedBytes = 1 << 16;
constexpr StringRef marker = "// accfuzz: next chunk";
/// After each marker. It pushes a chunk's output out of the tool's buffer, so
/// the output says how far the tool came before a crash.
constexpr size_t paddingBytes = 8192;

static bool startsModule(StringRef text) {
  return text.starts_with("\"builtin.module\"(") || text.starts_with("module ");
}

/// Aliases, resources and a module's name belong to the top level.
static bool canNest(StringRef text) {
  return text.size() < maxNestedBytes && !text.contains("\n#") &&
         !text.contains("\n!") && !text.contains("{-#") &&
         (text.starts_with("func.func ") ||
          (text.starts_with("\"") && !startsModule(text)) ||
          text.starts_with("\"builtin.module\"() ({") ||
          text.starts_with("module {") ||
          text.starts_with("module attributes"));
}

static bool needsOwnProcess(StringRef text) {
  return text.starts_with("ML\xefR") || text.contains(marker.drop_back(2));
}

/// The modules that were printed inside a common one.
static std::vector<std::string> unnest(StringRef output) {
  std::vector<std::string> modules;
  for (StringRef line :
       split(output.trim().split('\n').second.rsplit('\n').first, '\n')) {
    if ((line.consume_front("  ") && startsModule(line)) || modules.empty())
      modules.emplace_back();
    (modules.back() += line) += '\n';
  }
  return modules;
}

/// The errors in a tool's diagnostics. One with no place in the input has line
/// zero.
static std::vector<Diagnostic> parseErrors(StringRef text) {
  std::vector<Diagnostic> errors;
  for (StringRef line : split(text, '\n')) {
    auto [place, message] =
        line.starts_with("error: ") ? line.split(' ') : line.split(": error: ");
    if (message.empty())
      continue;
    Diagnostic &error = errors.emplace_back(Diagnostic::of(message.str()));
    // Before LLVM 22, lines are counted from the start of the chunk.
    unsigned start = 1;
    bool isRelative = place.consume_front("within split at <stdin>:") &&
                      !place.consumeInteger(10, start) &&
                      place.consume_front(" offset :");
    if ((isRelative || place.consume_front("<stdin>:")) &&
        !place.consumeInteger(10, error.line) && place.consume_front(":") &&
        !place.consumeInteger(10, error.column) && error.line > 0)
      error.line += start - 1;
  }
  return errors;
}

/// The same for every run that ends the same way: addresses keep only their
/// offset in a page.
static std::string crashKey(const ProgramRun &run) {
  std::string key = itostr(run.signal);
  for (StringRef rest = StringRef(run.errors).rsplit("Stack dump").second;
       !(rest = rest.split(" 0x").second).empty();)
    key += rest.take_while(isHexDigit).take_back(3);
  return key;
}

Batch::Batch(Tool &tool, const Job &job, RequestQueue &queue)
    : tool(tool), job(job), queue(queue) {}

std::vector<std::string> Batch::command(const Job &step) const {
  // With a local scope there are no aliases, so nested modules stand alone.
  std::vector<std::string> words{
      tool.path, "--mlir-disable-threading", "--allow-unregistered-dialect",
      "--mlir-print-op-on-diagnostic=false", "--mlir-print-local-scope"};
  append_range(words, step.flags);
  return words;
}

void Batch::reply(Request &request, Reply answer) {
  ++queue.asked;
  queue.failed += answer.output.empty();
  request.second = std::move(answer);
}

void Batch::enqueue(ArrayRef<Request *> requests, size_t perChunk) {
  for (; !requests.empty();
       requests = requests.drop_front(std::min(perChunk, requests.size())))
    backlog.push_back({requests.take_front(perChunk).vec()});
}

void Batch::run() {
  std::vector<Request *> nested;
  for (Request *request : std::exchange(queue.waiting, {}))
    if (job.nests && canNest(request->first))
      nested.push_back(request);
    else
      backlog.push_back({{request}});
  // About two chunks in three should pass. Each process costs more than a
  // few dozen chunks, though, so a few modules are not worth a second one.
  double perChunk =
      std::clamp(0.4 * queue.asked / queue.failed, 1.0, maxModulesInChunk);
  if (job.rereads)
    perChunk = 16 * maxModulesInChunk;
  else if (nested.size() < maxModulesInChunk)
    perChunk = 1;
  enqueue(nested, perChunk);
  // The past fades, since a campaign learns to step around what fails.
  queue.asked = queue.asked / 2 + 1;
  queue.failed = queue.failed / 2 + 0.01;

  while (!backlog.empty()) {
    std::vector<Chunk> together;
    for (Chunk &chunk : std::exchange(backlog, {}))
      if (!tool.whyBroken.empty())
        for (Request *request : chunk.requests)
          reply(*request, {});
      else if (job.rereads || needsOwnProcess(chunk.requests[0]->first))
        runAlone(chunk);
      else
        (together.size() < maxChunksInProcess ? together : backlog)
            .push_back(std::move(chunk));
    if (together.size() == 1)
      runAlone(together[0]);
    else if (!together.empty())
      runChunks(std::move(together));
  }
}

/// Appends a chunk's text, and returns its `lines`.
static std::vector<unsigned> writeChunk(std::string &input, unsigned &line,
                                        ArrayRef<StringRef> modules) {
  std::vector<unsigned> lines;
  for (StringRef module : modules) {
    bool wraps = modules.size() > 1 && !startsModule(module);
    lines.push_back(line);
    ((input += wraps ? "module {" : "") += module) += wraps ? "\n}\n" : "\n";
    line += module.count('\n') + 1 + wraps;
  }
  lines.push_back(line);
  return lines;
}

static SmallVector<StringRef> modulesOf(const auto &chunk) {
  return map_to_vector(chunk.requests,
                       [](auto *request) { return StringRef(request->first); });
}

void Batch::runChunks(std::vector<Chunk> chunks) {
  std::string input;
  unsigned line = 1;
  for (Chunk &chunk : chunks) {
    if (!input.empty()) {
      (input += marker) += '\n';
      ++line;
    }
    chunk.lines = writeChunk(input, line, modulesOf(chunk));
  }
  std::string separator = marker.str() + std::string(paddingBytes, ' ');
  std::vector<std::string> words = command(job);
  words.push_back("--split-input-file=" + marker.str());
  words.push_back("--output-split-marker=" + separator);
  ProgramRun run = tool.run(words, input);

  SmallVector<StringRef> outputs;
  StringRef(run.output).split(outputs, marker);
  std::vector<Diagnostic> errors = parseErrors(run.errors);
  size_t finished =
      outputs.size() - (outputs.size() < chunks.size() || crashOf(run));
  for (auto [index, chunk] : enumerate(chunks))
    if (index < finished)
      settle(chunk, outputs[index].ltrim(), errors);
    else if (index == finished)
      blameCrash(chunk, run);
    else
      backlog.push_back(std::move(chunk));
}

void Batch::settle(const Chunk &chunk, StringRef output,
                   ArrayRef<Diagnostic> errors) {
  auto errorIn = [&](size_t i) {
    return find_if(errors, [&](const Diagnostic &error) {
      return error.line >= chunk.lines[i] && error.line < chunk.lines[i + 1];
    });
  };
  size_t count = chunk.requests.size();
  if (count == 1) {
    Reply answer{.output = output.str()};
    if (const Diagnostic *error = errorIn(0); error != errors.end()) {
      answer.error = *error;
      answer.error.line -= chunk.lines[0] - 1;
    } else if (output.empty()) {
      return runAlone(chunk);
    }
    return reply(*chunk.requests[0], std::move(answer));
  }

  if (std::vector<std::string> modules = unnest(output);
      modules.size() == count) {
    for (auto [request, module] : zip(chunk.requests, modules))
      reply(*request, {.output = std::move(module)});
    return;
  }
  std::vector<Request *> others;
  for (auto [index, request] : enumerate(chunk.requests))
    if (errorIn(index) != errors.end())
      backlog.push_back({{request}});
    else
      others.push_back(request);
  // Smaller chunks end the search in a few more processes.
  enqueue(others, divideCeil(count, job.rereads ? 2 : 4));
}

void Batch::blameCrash(const Chunk &chunk, const ProgramRun &run) {
  if (chunk.requests.size() > 1)
    return enqueue(chunk.requests, 1);
  reply(*chunk.requests[0], nameCrash(chunk.requests[0]->first, run));
}

Reply Batch::nameCrash(const std::string &input, const ProgramRun &run) const {
  std::string key = crashKey(run);
  if (auto known = tool.crashes.find(key);
      known != tool.crashes.end() && !run.limit)
    return {.crash = known->second};
  Reply named = runOnce(input, /*symbolizes=*/true);
  // With no dump, one crash cannot be told from another.
  if (named.crash && !run.limit && key.size() > 8)
    tool.crashes.try_emplace(key, *named.crash);
  return named;
}

Reply Batch::runOnce(const std::string &input, bool symbolizes) const {
  ProgramRun run = tool.run(command(job), input, symbolizes);
  bool failedToWrite = job.rereads && (run.status || run.signal);
  if (job.rereads && !failedToWrite)
    run = tool.run(command(Job::print(Form::Generic)), run.output, symbolizes);
  Reply answer{.crash = crashOf(run), .failedToWrite = failedToWrite};
  if (std::vector<Diagnostic> errors = parseErrors(run.errors); !errors.empty())
    answer.error = errors[0];
  else if (run.status)
    answer.error.message = StringRef(run.errors).split('\n').first;
  if (!answer.crash && !run.status)
    answer.output = std::move(run.output);
  return answer.crash && !symbolizes ? nameCrash(input, run) : answer;
}

void Batch::runAlone(const Chunk &chunk) {
  if (chunk.requests.size() == 1)
    return reply(*chunk.requests[0], runOnce(chunk.requests[0]->first));
  std::string input;
  unsigned line = 1;
  Chunk placed{chunk.requests, writeChunk(input, line, modulesOf(chunk))};
  Reply answer = runOnce(input);
  if (answer.crash && !job.rereads)
    return enqueue(chunk.requests, 1);
  settle(placed, answer.output, answer.error);
}

} // namespace accfuzz
