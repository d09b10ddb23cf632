/// A pass returns, reports an error only if it fails, and leaves IR that
/// verifies, round-trips and computes the same. A pass that declines is right.

#include "generators/case/Clauses.h"
#include "generators/case/Port.h"
#include "generators/case/Writer.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/OperationSupport.h"
#include "oracles/core/Checks.h"
#include "oracles/core/PassRules.h"
#include "oracles/core/Runs.h"
#include "support/Guard.h"

using namespace llvm;

namespace accfuzz {

static Fault passFault(StringRef pass, Severity severity, std::string symptom,
                       std::string detail) {
  return {.severity = severity,
          .culprit = passName(pass).str(),
          .symptom = std::move(symptom),
          .detail = std::move(detail),
          .action = Action::RunPass};
}

static Verdict notCompared(const Twine &why) {
  return Verdict::skipped(("passes: results not compared: " + why).str());
}

static Verdict compareRun(Session &session, StringRef pass,
                          mlir::Operation *input, mlir::Operation *output,
                          RunOptions run) {
  Execution before = interpret(input, run);
  if (!before.finished())
    return notCompared(toString(before.status));
  PassContract contract;
  if (const PassRules *rules = session.dialect.passRules;
      rules && rules->contractOf)
    contract = rules->contractOf(pass, before);
  if (!contract.exemption.empty())
    return notCompared(contract.exemption);
  run.singleMemory = contract.hasOneMemory;
  if (run.singleMemory && compareResults(before, interpret(input, run)))
    return notCompared("the result needs two memories");

  Execution after = interpret(output, run);
  // When a program ends, nobody sees its memory.
  if (run.entry == "main" &&
      none_of(before.memory,
              [](const MemoryContents &each) { return each.name[0] != '@'; }))
    after.memory = before.memory;
  if (!after.finished() && after.status != Execution::Status::Undefined)
    return Verdict::skipped("passes: the output of " + passName(pass).str() +
                            " did not run: " + toString(after.status));
  std::optional<std::string> change = compareResults(before, after);
  if (!change)
    return {};
  Fault fault = passFault(pass, Severity::WrongResult, "changes the result",
                          describe(run) + ": " + *change);
  fault.before = describeResults(before);
  fault.after = describeResults(after);
  fault.argument = session.print(output, Form::Generic);
  return Verdict::of(std::move(fault));
}

/// Adds a step without which the whole is unchecked.
static void addRequired(Verdict &verdict, Verdict step) {
  if (verdict.whyUnchecked.empty())
    verdict.whyUnchecked = step.whyUnchecked;
  verdict.add(std::move(step));
}

static Verdict compareRuns(Session &session, StringRef pass,
                           mlir::Operation *input, mlir::Operation *output,
                           unsigned variant) {
  std::vector<std::string> entries = entryPointsOf(input);
  if (entries.empty())
    return notCompared("there is no public function to run");
  Verdict verdict;
  for (const std::string &entry : entries) {
    std::vector<Verdict> runs;
    for (const RunOptions &run : runsOf(input, entry, variant))
      if (!runs.emplace_back(compareRun(session, pass, input, output, run))
               .faults.empty())
        return std::move(runs.back());
    addRequired(verdict, Verdict::ofAny(std::move(runs)));
  }
  return verdict;
}

/// Another compiler's programs are carried to the linked MLIR and run there, if
/// that knows what the pass promises.
static Verdict compareAnyRuns(Session &session, StringRef pass,
                              mlir::Operation *input, mlir::Operation *output,
                              unsigned variant) {
  Session *linked = session.linked();
  if (linked == &session)
    return compareRuns(session, pass, input, output, variant);
  if (!linked || !linked->findPassError(pass).empty())
    return notCompared("the linked MLIR lacks the pass");
  linked->beginCase();
  std::shared_ptr<void> &groups = session.cached("layouts");
  if (!groups)
    groups = std::make_shared<Layouts>(layoutsOf(session.grammar));
  std::array<OwnedOp, 2> copies;
  for (auto [copy, module] : zip(copies, std::array{input, output})) {
    Ported ported =
        port(session.print(module, Form::Generic),
             *static_cast<Layouts *>(groups.get()), linked->grammar);
    if (!ported.loss.empty())
      return notCompared("in the linked MLIR, " + ported.loss);
    if (guarded([&] {
          copy = linked->parse(ported.text);
          if (copy && !linked->verify(copy.get()))
            copy = nullptr;
        }))
      std::ignore = copy.release();
    if (!copy)
      return notCompared("the linked MLIR cannot read the program");
  }
  return compareRuns(*linked, pass, copies[0].get(), copies[1].get(), variant);
}

static StringRef firstDefect(const Subject &subject) {
  for (auto [op, built] : subject.ops)
    if (SmallVector<StringRef> defects = defectsOf(subject.source, *op);
        !defects.empty())
      return defects[0];
  return {};
}

/// A pass that trips over what it has itself made malformed has the same fault
/// as when it gets to the end. Any other crash is named by its stack.
static Verdict blameCrash(Session &session, StringRef pass, const Crash &crash,
                          mlir::Operation *module) {
  // Code that runs past an `llvm_unreachable` leaves no stack to unwind.
  bool isNameless = crash.stack.culprit().empty() && !crash.stack.isForeign();
  Verdict verdict = verdictOf(crash, Action::RunPass, {},
                              isNameless ? passName(pass).str() : "");
  StringRef defect;
  // Halfway through a dialect conversion, sound IR has loose ends too.
  bool isConverting = any_of(crash.stack.frames(), [](const Frame *frame) {
    return frame->function == "mlir::OperationConverter::convert";
  });
  if (!verdict.faults.empty() && !verdict.faults[0].passesLimit() &&
      !isConverting)
    guarded([&] {
      if (usesErasedValue(module)) {
        defect = "a use of an erased value";
        return;
      }
      Subject left = session.lift(OwnedOp(module));
      defect = firstDefect(left);
      std::ignore = left.module.release();
    });
  if (defect.empty())
    return verdict;
  Fault fault = passFault(pass, Severity::Crash, "makes invalid IR",
                          "it makes " + defect.str() +
                              ", and then: " + verdict.faults[0].detail);
  fault.crash = crash.kind;
  fault.locatedFunctions = verdict.faults[0].locatedFunctions;
  return Verdict::of(std::move(fault));
}

/// Gives `output` a module only if the pass changed the input, and rightly.
static Verdict checkOnePass(const Subject &input, StringRef pass,
                            unsigned variant, Subject &output) {
  Session &session = *input.session;
  // Not owned yet: what a failing pass leaves may not be safe to destroy.
  mlir::Operation *module = input.module->clone();
  mlir::OperationFingerPrint unchanged(module);
  bool hasRun = false, isValid = false;
  std::string error;
  std::optional<Quarantine> quarantine(std::in_place);
  if (std::optional<Crash> crash = guarded([&] {
        hasRun =
            session.compiler.runPass(session, pass, input.module.get(), module);
      })) {
    // A pass that follows a wild pointer may have freed one too.
    if (crash->kind != Crash::Assertion && !crash->stack.isForeign())
      Quarantine::leak();
    return blameCrash(session, pass, *crash, module);
  }
  if (!hasRun) {
    Verdict verdict =
        Verdict::skipped("passes: " + passName(pass).str() + " declines");
    verdict.hasDeclined = true;
    return verdict;
  }
  error = session.diagnostic.message;

  bool hasChanged = true;
  std::optional<Crash> crash = guarded([&] {
    if (usesErasedValue(module)) {
      session.diagnostic.message =
          "an op still uses a value that the pass erased";
      return;
    }
    hasChanged = mlir::OperationFingerPrint(module) != unchanged;
    isValid = !hasChanged || session.verify(module);
  });
  if (!isValid) {
    Fault fault =
        passFault(pass, Severity::Invalid, "makes invalid IR",
                  crash ? "the verifier then crashes: " + crash->message
                        : session.diagnostic.message);
    if (crash)
      fault.crash = crash->kind;
    return Verdict::of(std::move(fault));
  }
  quarantine.reset();
  OwnedOp owned(module);
  if (!error.empty()) {
    Fault fault = passFault(pass, Severity::Invalid,
                            "reports an error and succeeds", error);
    fault.succeedsWithError = true;
    return Verdict::of(std::move(fault));
  }
  if (!hasChanged)
    return {};

  Subject result = session.lift(std::move(owned));
  if (StringRef defect = firstDefect(result); !defect.empty()) {
    Fault fault = passFault(pass, Severity::Invalid, "makes invalid IR",
                            "the output, which the verifier accepts, has " +
                                defect.str());
    fault.argument = session.print(module, Form::Generic);
    return Verdict::of(std::move(fault));
  }
  Verdict verdict =
      compareAnyRuns(session, pass, input.module.get(), module, variant);
  if (verdict.faults.empty())
    output = std::move(result);
  return verdict;
}

Verdict checkPasses(const Subject &subject, unsigned variant) {
  if (subject.passes.empty())
    return Verdict::inapplicable("passes: there is no pass to run");
  if (!firstDefect(subject).empty())
    return Verdict::skipped("passes: the input is malformed");

  Verdict verdict;
  Subject latest;
  const Subject *input = &subject;
  for (const std::string &pass : subject.passes) {
    Subject output;
    Verdict own = checkOnePass(*input, pass, variant, output);
    own.hasRunPass = !own.hasDeclined;
    for (Fault &fault : own.faults) {
      // The first pass that goes wrong is shown alone, on what it was given.
      fault.pass = pass;
      fault.input = input == &subject ? "" : writeGeneric(input->source);
      fault.isProvisional =
          fault.culprit == passName(pass) && !fault.succeedsWithError;
      if (fault.isProvisional)
        describeInput(fault, input->source, subject.session->dialect.passRules);
    }
    addRequired(verdict, std::move(own));
    if (!verdict.faults.empty())
      return verdict;
    if (output.module) {
      latest = std::move(output);
      input = &latest;
    }
  }

  // This does not depend on the device, so one variant does it.
  if (latest.module && variant == 0) {
    Verdict reprinted = checkCustom(latest, 0);
    for (Fault &fault : reprinted.faults) {
      fault.oracle = "custom";
      fault.input = writeGeneric(latest.source);
    }
    verdict.add(std::move(reprinted));
  }
  return verdict;
}

} // namespace accfuzz
