/// A pass returns, reports an error only if it fails, and leaves IR that
/// verifies, round-trips and computes the same. A pass that declines is right.

#include "oracles/Passes.h"

#include "generators/Clauses.h"
#include "generators/Writer.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/OperationSupport.h"
#include "oracles/Blame.h"
#include "oracles/Oracle.h"
#include "oracles/Runs.h"
#include "oracles/tool/Remote.h"
#include "support/Guard.h"
#include "support/Quarantine.h"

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
  if (const PassRules *rules = session.dialect.passRules)
    contract = rules->contractOf(pass, before);
  if (!contract.excuse.empty())
    return notCompared(contract.excuse);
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

/// A tool's programs run in the linked MLIR, where that reads them and knows
/// what the pass promises.
static Verdict compareAnyRuns(Session &session, StringRef pass,
                              mlir::Operation *input, mlir::Operation *output,
                              unsigned variant) {
  Session *linked = session.forRunning();
  if (linked == &session)
    return compareRuns(session, pass, input, output, variant);
  std::array<OwnedOp, 2> copies;
  if (linked && findPassError(*linked, pass).empty()) {
    linked->beginCase();
    for (auto [copy, module] : zip(copies, std::array{input, output}))
      if (guarded([&] {
            copy = linked->parse(session.print(module, Form::Generic));
            if (copy && !linked->verify(copy.get()))
              copy = nullptr;
          }))
        std::ignore = copy.release();
  }
  if (!copies[0] || !copies[1])
    return notCompared(
        "the linked MLIR lacks the pass, or cannot read the program");
  return compareRuns(*linked, pass, copies[0].get(), copies[1].get(), variant);
}

static StringRef firstDefect(const Subject &subject) {
  for (auto [op, built] : subject.ops)
    if (SmallVector<StringRef> defects = defectsOf(subject.source, *op);
        !defects.empty())
      return defects[0];
  return {};
}

bool usesErasedValue(mlir::Operation *module) {
  DenseSet<mlir::Value> defined;
  module->walk([&](mlir::Operation *op) {
    defined.insert_range(op->getResults());
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region)
        defined.insert_range(block.getArguments());
  });
  auto isDefined = [&](mlir::Value value) { return defined.contains(value); };
  return module
      ->walk([&](mlir::Operation *op) {
        return all_of(op->getOperands(), isDefined)
                   ? mlir::WalkResult::advance()
                   : mlir::WalkResult::interrupt();
      })
      .wasInterrupted();
}

/// A pass that trips over what it has itself made malformed has the same fault
/// as when it gets to the end. Any other crash is named by its stack.
static Verdict blameCrash(Session &session, StringRef pass, const Crash &crash,
                          mlir::Operation *module) {
  Verdict verdict = verdictOf(crash, Action::RunPass);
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
  fault.crashed = true;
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
            session.remote()
                ? session.remote()->runPass(pass, input.module.get(), module)
                : runPass(session, pass, module);
      }))
    return blameCrash(session, pass, *crash, module);
  if (!hasRun && session.remote())
    EraseOperation()(module);
  if (!hasRun)
    return Verdict::skipped("passes: " + passName(pass).str() + " declines");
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
    if (session.remote())
      EraseOperation()(module);
    Fault fault =
        passFault(pass, Severity::Invalid, "makes invalid IR",
                  crash ? "the verifier then crashes: " + crash->message
                        : session.diagnostic.message);
    fault.crashed = crash.has_value();
    return Verdict::of(std::move(fault));
  }
  quarantine.reset();
  OwnedOp owned(module);
  if (!error.empty())
    return Verdict::of(
        passFault(pass, Severity::Invalid, errorWithSuccess.str(), error));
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
    for (Fault &fault : own.faults) {
      // The first pass that goes wrong is shown alone, on what it was given.
      fault.pass = pass;
      fault.input = input == &subject ? "" : writeGeneric(input->source);
      fault.isProvisional =
          fault.culprit == passName(pass) && fault.symptom != errorWithSuccess;
    }
    addRequired(verdict, std::move(own));
    if (!verdict.faults.empty() || isWaitingForTool())
      return verdict;
    if (output.module) {
      latest = std::move(output);
      input = &latest;
    }
  }

  // This does not depend on the device, so one variant does it.
  if (latest.module && variant == 0) {
    Verdict reprinted = checkCustomRoundTrip(latest);
    for (Fault &fault : reprinted.faults) {
      fault.oracle = "custom";
      fault.input = writeGeneric(latest.source);
    }
    verdict.add(std::move(reprinted));
  }
  return verdict;
}

std::vector<Fault> possibleNames(const Fault &fault, const Case &input,
                                 const PassRules *rules) {
  std::vector<StringRef> passes{fault.pass}, traits;
  if (rules) {
    append_range(passes, rules->builtOn(fault.pass));
    traits = rules->traitsOf(input);
    if (rules->foremostTraitOf && fault.severity == Severity::WrongResult)
      if (auto foremost = find(traits, rules->foremostTraitOf(fault.pass));
          foremost != traits.end())
        std::rotate(traits.begin(), foremost, foremost + 1);
  }
  std::vector<Fault> names;
  auto add = [&](const std::string &symptom, StringRef trait = {}) {
    for (StringRef pass : passes)
      names.push_back(
          {.severity = fault.severity,
           .culprit =
               passName(trait.empty() ? pass : rules->handlerOf(pass, trait))
                   .str(),
           .symptom = symptom});
  };
  // One cause may make invalid IR of one input and miscompile the next.
  for (StringRef trait : traits)
    add("mishandles " + trait.str(), trait);
  // Failing that, the op that the rest is most likely there to hold. Ops with
  // clauses or results are in most inputs, so another comes first.
  SmallVector<std::tuple<int, int, StringRef>> ops;
  auto collect = [&](auto &self, const Op &op, int depth) -> void {
    if (op.spec && !op.spec->hasTrait("IsTerminator"))
      ops.emplace_back(2 * !op.clauses.empty() + !op.results.empty(), -depth,
                       op.name);
    for (const Region &region : op.regions)
      for (const Block &block : region)
        for (const Op &inner : block.ops)
          self(self, inner, depth + 1);
  };
  collect(collect, input.module, 0);
  sort(ops);
  for (auto [isCommon, depth, name] : ops)
    add(fault.symptom + " for " + name.str());
  add(fault.symptom);
  return names;
}

} // namespace accfuzz
