/// A program gives the same results and the same trace after print and reparse,
/// and after bytecode.

#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"
#include "oracles/core/Runs.h"

namespace accfuzz {

static Verdict runAgain(const Subject &subject, const RunOptions &run,
                        const Execution &expected, Action action,
                        const std::string &argument) {
  Session &session = *subject.session;
  mlir::Operation *module = subject.module.get();
  OwnedOp copy = action == Action::CustomRoundTrip
                     ? session.parse(session.print(module, Form::Custom))
                     : session.throughBytecode(module, std::stoi(argument))
                           .value_or(nullptr);
  if (!copy || !session.verify(copy.get()))
    return Verdict::skipped("execution: the program does not read back");
  Execution actual = interpret(copy.get(), run);
  std::optional<std::string> change = compareResults(expected, actual);
  if (!change)
    change = compareTraces(expected, actual);
  if (!change)
    return {};

  // A difference in the IR is the cause, and has its signature already.
  std::vector<Difference> differences = compare(session, module, copy.get());
  llvm::erase_if(differences,
                 [](const Difference &each) { return each.isCosmetic(); });
  Verdict verdict =
      blameDifferences(session.grammar, differences, action, argument);
  if (verdict.faults.empty())
    verdict.add({.severity = Severity::WrongResult,
                 .culprit = action == Action::CustomRoundTrip ? "custom form"
                                                              : "bytecode",
                 .symptom = "changes how a program runs",
                 .member = "the program",
                 .before = describeResults(expected),
                 .after = describeResults(actual),
                 .action = action,
                 .argument = argument});
  for (Fault &fault : verdict.faults)
    fault.detail =
        llvm::StringRef(fault.detail + "\n" + describe(run) + ": " + *change)
            .ltrim();
  return verdict;
}

Verdict checkExecution(const Subject &subject, unsigned device) {
  if (!llvm::is_contained(definedFunctions(subject.module.get()), "main"))
    return Verdict::inapplicable("execution: there is no @main");
  std::string newest = std::to_string(Session::bytecodeVersions() - 1);
  std::vector<Verdict> attempts;
  for (const RunOptions &run : runsOf(subject.module.get(), "main", device)) {
    Execution expected = interpret(subject.module.get(), run);
    if (!expected.finished()) {
      attempts.push_back(Verdict::skipped(std::string("execution: ") +
                                          toString(expected.status)));
      continue;
    }
    for (Action action : {Action::CustomRoundTrip, Action::BytecodeRoundTrip})
      attempts.push_back(attempt(action, newest, [&] {
        return runAgain(subject, run, expected, action, newest);
      }));
  }
  return Verdict::ofAny(std::move(attempts));
}

} // namespace accfuzz
