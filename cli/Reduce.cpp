#include "cli/Command.h"
#include "cli/Reader.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/Inputs.h"
#include "triage/classify/Naming.h"
#include "triage/reduce/Reducer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

static size_t linesOf(StringRef text) { return text.rtrim().count('\n') + 1; }

/// The input itself, if no shorter text shows the fault.
static Fault reduceAsText(const Examiner &examiner, const std::string &input,
                          Fault named, double seconds) {
  for (Fault &shown : examiner.judgeLike(named, input).faults) {
    if (!shown.input.empty() ||
        !(shown.isProvisional || shown.signature() == named.signature()))
      continue;
    shown.input = input;
    Fault result = reduce(examiner, shown, seconds, /*keepsForm=*/true);
    if (nameFault(examiner, result).signature() == named.signature())
      return result;
  }
  named.input = input;
  return named;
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
  bool isInPlace =
      output != "-" &&
      sys::fs::equivalent(file == "-" ? "/dev/stdin" : file.getValue(), output);
  if (isInPlace && isFortranFile(file))
    fail("-o: the result is MLIR, and would replace the Fortran in " + file);
  const Examiner &examiner = reading.judges[0];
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
  for (auto [each, verdict] : zip(chunks, examiner.judgeEach(items))) {
    if (verdict.failure)
      fail(file + ": " + verdict.failure.message);
    if (problem.empty() && !each.expects(verdict.rejection))
      problem = verdict.rejection;
    for (Fault &fault : verdict.faults) {
      // Whoever names a pass is after that pass's fault.
      if ((worst && fault.severity >= worst->severity) ||
          (!plan.passes.empty() && fault.pass.empty()))
        continue;
      fault.input = fault.inputOr(each.contents);
      fault = nameFault(examiner, fault, deadline - cpuSeconds());
      if (StringRef(fault.signature()).contains(wanted)) {
        worst = fault;
        chunk = &each;
      }
    }
  }
  if (!worst)
    fail(file + ": nothing to reduce: " +
         (!problem.empty() ? "MLIR rejects it: " + problem
          : wanted.empty() ? "it shows no fault"
                           : "no fault has that signature"));

  const std::string &input = chunk->contents;
  Fault result = reduce(examiner, *worst, deadline - cpuSeconds());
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
  if (!result.isReduced)
    warn("the time ran out, so a longer --time may give a smaller result");
  return Found;
}

} // namespace accfuzz
