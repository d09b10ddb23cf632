#include "tests/Fixtures.h"

#include "generators/acc/AccRules.h"
#include "generators/omp/OmpRules.h"
#include "support/Program.h"
#include "triage/store/Finding.h"
#include "llvm/Config/llvm-config.h"

std::string accfuzz::test::inLinkedSyntax(const std::string &text) {
  if (LLVM_VERSION_MAJOR == 22)
    return text;
  ProgramRun run =
      runProgram({"/usr/lib/llvm-22/bin/mlir-opt",
                  "--allow-unregistered-dialect", "--mlir-print-op-generic"},
                 text, {});
  Finding fixture{
      .files = {{"reproducer.mlir", run.output.empty() ? text : run.output}}};
  for (const Grammar *grammar : {&accGrammar(), &ompGrammar()})
    fixture.files["reproducer.mlir"] = fixture.reproducerFor(*grammar).text;
  return fixture.reproducer();
}
