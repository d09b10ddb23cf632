#include "cli/Command.h"
#include "cli/Reader.h"
#include "triage/Files.h"
#include "triage/Inputs.h"
#include "triage/Reducer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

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
      cl::desc("Stop with what there is after this long (default: 60s)"));
  OracleFlags oracleFlags(command);
  ExaminerFlags examinerFlags(command);
  command.parse();

  double seconds = parseDuration("--time", time);
  std::string contents = orFail(readInput(file));
  Reader reader(examinerFlags.examiner());
  Reading reading = orFail(reader.readIr(file, contents));
  const std::vector<Chunk> &chunks = reading.chunks;
  const Examiner &examiner = reading.judges[0];
  Plan plan = oracleFlags.plan(examiner);
  if (std::string error = findPlanError(examiner, plan); !error.empty())
    fail("--pass: " + error);
  SmallVector<Examiner::Item> items;
  for (const Chunk &chunk : chunks)
    items.push_back({&chunk.contents, plan});

  std::optional<Fault> worst;
  const std::string *input = nullptr;
  std::string problem;
  examiner.judgeEach(items, [&](size_t i, Expected<Verdict> result) {
    Verdict verdict = orFail(std::move(result));
    if (problem.empty() && !chunks[i].expectsError)
      problem = verdict.rejection;
    // Whoever names a pass is after that pass's fault.
    if (!plan.passes.empty())
      erase_if(verdict.faults,
               [](const Fault &fault) { return fault.pass.empty(); });
    for (const Fault &fault : verdict.faults)
      if (StringRef(fault.signature()).contains(wanted) &&
          (!worst || fault.severity < worst->severity)) {
        worst = fault;
        input = items[i].input;
      }
  });
  if (!worst)
    fail(file + ": nothing to reduce: " +
         (!problem.empty() ? "MLIR rejects it: " + problem
          : wanted.empty() ? "it shows no fault"
                           : "no fault has that signature"));

  std::string reduced = reduce(examiner, *input, *worst, seconds).input;
  if (output == "-")
    outs() << reduced;
  else
    orFail(writeFile(output, reduced));
  warn(
      formatv("{0} lines to {1}, keeping: {2}",
              StringRef(*input).rtrim().count('\n') + 1,
              StringRef(reduced).count('\n'), worst->signature()) +
      (worst->pass.empty() ? "" : ", with --pass " + shellQuoted(worst->pass)));
  return Found;
}

} // namespace accfuzz
