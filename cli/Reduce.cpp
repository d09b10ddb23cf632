#include "cli/Command.h"
#include "cli/Reader.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/Fortran.h"
#include "triage/Inputs.h"
#include "triage/Reducer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

static size_t linesOf(StringRef text) { return text.rtrim().count('\n') + 1; }

/// The input itself, if no shorter text shows the fault.
static Reduction reduceAsText(const Examiner &examiner,
                              const std::string &input, const Fault &fault,
                              double seconds) {
  Plan plan = Plan::toShow(fault.oracle, fault.pass);
  for (const Fault &shown : examiner.judgeUnnamed(input, plan).faults)
    if (shown.input.empty() &&
        (shown.isProvisional || shown.signature() == fault.signature()))
      if (Reduction result =
              reduce(examiner, input, shown, seconds, /*keepsForm=*/true);
          examiner.confirm(result.input, plan, fault.signature()))
        return result;
  return {input, fault, seconds > 0};
}

ExitStatus runReduce(const Command &command) {
  cl::sub sub(command.flags);
  cl::opt<std::string> file(cl::Positional, cl::Required, sub,
                            cl::desc("FILE"));
  cl::opt<std::string> output(
      "o", sub, cl::init("-"), cl::value_desc("FILE"),
      cl::desc("Where to write the result (default: standard output)"));
  cl::opt<std::string> wanted(
      "signature", sub, cl::value_desc("TEXT"),
      cl::desc(
          "Keep the fault whose signature has this text (default: the worst)"));
  cl::opt<std::string> time(
      "time", sub, cl::init("60s"), cl::value_desc("TIME"),
      cl::desc(
          "Stop with what there is after this much CPU time (default: 60s)"));
  OracleFlags oracleFlags(command);
  ExaminerFlags examinerFlags(command);
  command.parse();

  double seconds = parseDuration("--time", time);
  std::string contents = orFail(readInput(file));
  Reader reader(examinerFlags.examiner());
  Reading reading = orFail(reader.readIr(file, contents));
  const std::vector<Chunk> &chunks = reading.chunks;
  bool isInPlace = output != "-" && sys::fs::equivalent(file, output);
  if (isInPlace && isFortranFile(file))
    fail("-o: the result is MLIR, and would replace the Fortran in " + file);
  Examiner examiner = reading.judges[0];
  examiner.namingSeconds = seconds;
  Plan plan = oracleFlags.plan(examiner);
  if (std::string error = findPlanError(examiner, plan); !error.empty())
    fail("--pass: " + error);
  SmallVector<Examiner::Item> items;
  for (const Chunk &chunk : chunks)
    items.push_back({&chunk.contents, plan});

  std::optional<Fault> worst;
  const Chunk *chunk = nullptr;
  std::string problem;
  double deadline = cpuSeconds() + seconds;
  examiner.judgeEach(items, [&](size_t i, Verdict verdict) {
    if (verdict.failure)
      fail(file + ": " + verdict.failure.message);
    if (problem.empty() && !chunks[i].expects(verdict.rejection))
      problem = verdict.rejection;
    // Whoever names a pass is after that pass's fault.
    if (!plan.passes.empty())
      erase_if(verdict.faults,
               [](const Fault &fault) { return fault.pass.empty(); });
    for (const Fault &fault : verdict.faults)
      if (StringRef(fault.signature()).contains(wanted) &&
          (!worst || fault.severity < worst->severity)) {
        worst = fault;
        chunk = &chunks[i];
      }
  });
  if (!worst)
    fail(file + ": nothing to reduce: " +
         (!problem.empty() ? "MLIR rejects it: " + problem
          : wanted.empty() ? "it shows no fault"
                           : "no fault has that signature"));

  const std::string &input = chunk->contents;
  Reduction result = reduce(examiner, input, *worst, deadline - cpuSeconds());
  // Generic form can be longer than the text that was given.
  if (!isBytecode(input) && linesOf(result.input) > linesOf(input))
    result = reduceAsText(examiner, input, *worst, deadline - cpuSeconds());
  if (output == "-")
    outs() << result.input;
  else
    orFail(writeFile(output, isInPlace ? contents.substr(0, chunk->begin) +
                                             result.input +
                                             contents.substr(chunk->end)
                                       : result.input));
  warn(
      formatv("{0} lines to {1}, keeping: {2}", linesOf(input),
              linesOf(result.input), worst->signature()) +
      (worst->pass.empty() ? "" : ", with --pass " + shellQuoted(worst->pass)));
  if (!result.isComplete)
    warn("the time ran out, so a longer --time may give a smaller result");
  return Found;
}

} // namespace accfuzz
