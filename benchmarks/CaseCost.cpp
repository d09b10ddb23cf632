/// What a case costs in each target, over MLIR's own verify, print and parse of
/// the same modules. Times are CPU time, from one run.

#include "benchmarks/Bench.h"
#include "fuzzers/Target.h"
#include "oracles/acc/Acc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <ctime>

using namespace accfuzz;
using llvm::formatv;

static unsigned caseCount = 5000;

static double microsecondsEach(llvm::function_ref<void(unsigned)> work) {
  std::clock_t start = std::clock();
  for (unsigned index = 0; index < caseCount; ++index)
    work(index);
  return 1e6 * (std::clock() - start) / CLOCKS_PER_SEC / caseCount;
}

int main(int argc, char **argv) {
  if (argc > 2 ||
      (argc == 2 && (!llvm::to_integer(argv[1], caseCount) || caseCount == 0)))
    bench::fail("usage: accfuzz_case_cost [NUMBER OF CASES]");
  Session session(accDialect());
  describeStacks(false);
  std::vector<std::vector<uint8_t>> inputs;
  inputs.reserve(caseCount);
  for (unsigned seed = 0; seed < caseCount; ++seed)
    inputs.push_back(randomInput(session.grammar, InputKind::Valid, seed));

  double own = 0;
  std::vector<bench::Row> rows{
      {"Target", "µs a case", "Over MLIR's own", "Ops a case"}};
  for (const Target &target : allTargets()) {
    // A pass can hang, so those targets need a campaign's workers around them.
    if (target.input == InputKind::Text || target.input == InputKind::Program ||
        target.runsPasses() || !target.isDefault)
      continue;
    // A first round fills the caches and learns the known faults, as the first
    // second of a campaign does.
    TargetRunner runner(session, target);
    for (const std::vector<uint8_t> &input : inputs)
      runner.stepAround(runner.run(input).blockingShapes);

    if (own == 0) {
      Session plain(accDialect());
      std::vector<OwnedOp> modules;
      modules.reserve(inputs.size());
      for (const std::vector<uint8_t> &input : inputs)
        modules.push_back(plain.parse(runner.textOf(input)));
      own = microsecondsEach([&](unsigned index) {
        plain.verify(modules[index].get());
        plain.parse(plain.print(modules[index].get(), Form::Custom));
      });
      rows.push_back({"MLIR's own", formatv("{0:F0}", own), "1", "-"});
    }
    runner.tally.take(target.name);
    double cost =
        microsecondsEach([&](unsigned index) { runner.run(inputs[index]); });
    double ops = runner.tally.take(target.name).total("ops");
    rows.push_back({bench::codeSpan(target.name), formatv("{0:F0}", cost),
                    formatv("{0:F2}", cost / own),
                    ops > 0 ? formatv("{0:F1}", ops / caseCount).str() : "-"});
  }
  llvm::outs() << bench::markdownTable(rows);
}
