#include "fuzzers/Target.h"

#include "generators/Clauses.h"
#include "generators/Generator.h"
#include "generators/NearMiss.h"
#include "generators/Writer.h"
#include "generators/program/Program.h"
#include "oracles/Passes.h"
#include "oracles/tool/Tool.h"
#include "support/Guard.h"
#include "triage/Naming.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

ArrayRef<Target> allTargets() {
  static const Target targets[] = {
      {"roundtrip", InputKind::Valid, {"custom"}, 3},
      {"verifier", InputKind::NearMiss, {"custom", "accessors"}, 5},
      {"text", InputKind::Text, {"custom"}, 4},
      {"accessors", InputKind::Valid, {"accessors", "queries"}, 1},
      {"builders", InputKind::Valid, {"builders"}, 2},
      {"nearmiss", InputKind::NearMiss, {"generic", "bytecode", "spelling"}, 1},
      {"symmetry", InputKind::DeviceClash, {"symmetry"}, 2},
      {"spelling", InputKind::Valid, {"spelling"}, 1},
      {"generic", InputKind::Valid, {"generic"}, 1},
      {"bytecode", InputKind::Valid, {"bytecode"}, 1},
      {"passes", InputKind::Program, {"passes"}, 8},
      {"syntaxpasses", InputKind::Valid, {"passes"}, 4},
      {"execution", InputKind::Program, {"execution"}, 1},
      {"agreement", InputKind::Valid, {"agreement"}, 1, /*isDefault=*/false},
      {"flang", InputKind::Valid, {"flang"}, 1, /*isDefault=*/false},
      {"offload", InputKind::Program, {"offload"}, 1, /*isDefault=*/false}};
  return targets;
}

const Target *findTarget(StringRef name) {
  for (const Target &target : allTargets())
    if (target.name == name)
      return &target;
  return nullptr;
}

size_t Target::maxInputSize() const {
  return input == InputKind::Text ? 2048 : 6 * Choices::recordSize;
}

std::string Target::rowName(const LinkedDialect &dialect) const {
  return name.str() +
         (dialect.otherTools.empty() ? "" : " " + dialect.tool->label);
}

static StringRef whyUnfit(StringRef oracle, const LinkedDialect &dialect) {
  if (oracle == "flang" && dialect.grammar->dialect != "acc")
    return "only acc cases are written as Fortran";
  if ((oracle == "accessors" && !dialect.callAccessors) ||
      (oracle == "builders" && !dialect.callBuilders))
    return "no calls into the dialect's C++ API are linked";
  if (oracle == "symmetry" && !dialect.grammar->deviceType)
    return "the dialect has no device types";
  if (oracle == "agreement" && dialect.otherTools.empty())
    return "it takes several tools";
  if (dialect.tool && is_contained({"execution", "offload", "flang"}, oracle))
    return "it takes the linked MLIR";
  return {};
}

StringRef Target::whyUnfit(Session &session) const {
  if (StringRef why = accfuzz::whyUnfit(oracles[0], session.dialect);
      !why.empty())
    return why;
  if (input != InputKind::Program)
    return {};
  if (!session.grammar.deviceType)
    return "programs are acc";
  if (!session.dialect.tool)
    return {};
  std::array<bool, 16> isRead = {};
  runTogether(isRead.size(), [&](size_t i) {
    std::string text = decodeInput(session.grammar, input,
                                   randomInput(session.grammar, input, i));
    isRead[i] = judge(session, text, {}).wasAccepted();
  });
  return count(isRead, true) < 4 ? "the tool cannot read the programs" : "";
}

namespace {

/// The first record steers the target, and each of the others is a statement.
struct Input {
  explicit Input(ArrayRef<uint8_t> bytes) : statements(bytes) {
    Choices header = statements.takeRecord();
    variant = header.takePart().below(256);
    keepsKnownShapes = header.takePart().oneIn(16);
    passes = header.takePart();
    damage = header;
  }

  Case generate(const Grammar &grammar, InputKind kind,
                const StringSet<> &rareShapes) const {
    Case source = generateCase(grammar, statements);
    if (!keepsKnownShapes && !rareShapes.empty())
      removeShapes(source, rareShapes);
    if (kind == InputKind::NearMiss)
      breakOneRule(source, damage);
    if (kind == InputKind::DeviceClash)
      repeatOneDevice(source, damage);
    return source;
  }

  Choices statements;
  Choices passes = Choices::fromSeed(0);
  Choices damage = Choices::fromSeed(0);
  unsigned variant = 0;
  bool keepsKnownShapes = false;
};

} // namespace

std::vector<uint8_t> randomInput(const Grammar &grammar, InputKind kind,
                                 uint64_t seed) {
  std::vector<uint8_t> bytes = Choices::randomBytes(seed, 2 + seed % 3);
  if (kind != InputKind::Text)
    return bytes;
  Case source = generateCase(
      grammar, Choices(ArrayRef(bytes).take_front(Choices::recordSize)));
  std::string text =
      seed % 8 ? writeCustom(source, seed) : writeGeneric(source);
  return {text.begin(), text.end()};
}

static std::string textFor(const Grammar &grammar, InputKind kind,
                           ArrayRef<uint8_t> bytes,
                           const StringSet<> &rareShapes) {
  if (kind == InputKind::Text)
    return toStringRef(bytes).str();
  if (Input input(bytes); kind == InputKind::Program)
    return generateProgram(input.statements);
  return writeGeneric(Input(bytes).generate(grammar, kind, rareShapes));
}

std::string decodeInput(const Grammar &grammar, InputKind kind,
                        ArrayRef<uint8_t> bytes) {
  return textFor(grammar, kind, bytes, {});
}

Plan decodePlan(Session &session, const Target &target,
                ArrayRef<uint8_t> bytes) {
  Input input(bytes);
  Plan plan = Plan::of(target.oracles);
  erase_if(plan.oracles, [&](const Oracle *oracle) {
    return !whyUnfit(oracle->name, session.dialect).empty();
  });
  plan.variant = input.variant;
  if (target.runsPasses())
    plan.passes = generatePipeline(session, input.passes);
  return plan;
}

TargetRunner::TargetRunner(Session &session, const Target &target)
    : session(session), target(target),
      // Programs are written in acc, whichever dialect's passes they are for.
      tally(session.grammar, target.input == InputKind::Program
                                 ? Contents::OtherDialects
                                 : Contents::DialectOps) {}

std::string TargetRunner::textOf(ArrayRef<uint8_t> bytes) const {
  return textFor(session.grammar, target.input, bytes, rareShapes);
}

static bool hasProvisional(const Verdict &verdict) {
  return any_of(verdict.faults,
                [](const Fault &fault) { return fault.isProvisional; });
}

Verdict TargetRunner::run(ArrayRef<uint8_t> bytes) {
  Plan plan = decodePlan(session, target, bytes);
  Verdict verdict;
  if (target.input == InputKind::Valid) {
    Case source =
        Input(bytes).generate(session.grammar, target.input, rareShapes);
    tally.noteCase(source);
    verdict = judge(session, std::move(source), plan);
  } else {
    // Near misses too, so that what the oracles take them to mean is what MLIR
    // read.
    verdict = judge(session, textOf(bytes), plan);
  }
  if (hasProvisional(verdict))
    settleNames(verdict, textOf(bytes));
  tally.noteVerdict(verdict, plan);
  return verdict;
}

void TargetRunner::runAll(
    ArrayRef<std::vector<uint8_t>> inputs,
    function_ref<void(const Verdict &, const std::string &)> receive) {
  struct Trial {
    Plan plan;
    std::optional<Case> source = {};
    std::string text = {};
    Verdict verdict = {};
  };
  std::vector<Trial> trials;
  for (ArrayRef<uint8_t> bytes : inputs) {
    Trial &trial =
        trials.emplace_back(Trial{decodePlan(session, target, bytes)});
    if (is_contained({InputKind::Text, InputKind::Program}, target.input)) {
      trial.text = textOf(bytes);
      continue;
    }
    // An error is traced to its module by its place, so no op may name another.
    trial.source =
        Input(bytes).generate(session.grammar, target.input, rareShapes);
    trial.source->module.walk([](Op &op) { op.location.clear(); });
    trial.text = writeGeneric(*trial.source);
  }
  runTogether(trials.size(), [&](size_t i) {
    trials[i].verdict = judge(session, trials[i].text, trials[i].plan);
  });

  // Each step of a reduction takes a process, so it should start small.
  std::vector<Trial *> order;
  append_range(order, make_pointer_range(trials));
  std::ranges::sort(order, {}, [](Trial *trial) {
    return std::pair(trial->text.size(), trial);
  });
  for (Trial *trial : order) {
    if (target.input == InputKind::Valid)
      tally.noteCase(*trial->source);
    if (hasProvisional(trial->verdict))
      settleNames(trial->verdict, trial->text);
    tally.noteVerdict(trial->verdict, trial->plan);
    receive(trial->verdict, trial->text);
  }
}

static std::string complaintOf(const Fault &fault) {
  std::string complaint = passName(fault.pass).str() + fault.symptom +
                          StringRef(fault.detail).split('\n').first.str();
  erase_if(complaint, isDigit);
  return complaint;
}

bool TargetRunner::hasTimeToName(const std::string &complaint,
                                 bool seemsKnown) const {
  if (!budgetsNaming)
    return !seemsKnown;
  double spent = cpuSeconds();
  if (!seemsKnown)
    return namingSeconds <= 10 + 0.5 * spent;
  // A message that is rare for the pass hints at another cause. Those get much
  // time for as long as naming keeps finding something.
  if (complaints.lookup(complaint) < 2)
    return namingSeconds <=
           std::min(0.3 * spent, 5 + 3 * newNames + 0.02 * spent);
  return namingSeconds <= 0.02 * spent;
}

void TargetRunner::settleNames(Verdict &verdict, const std::string &input) {
  verdict.hasBrokenPass = true;
  for (Fault &fault : std::exchange(verdict.faults, {})) {
    if (!fault.isProvisional) {
      verdict.add(std::move(fault));
      continue;
    }
    bool seemsKnown = mayBeKnown(session, input, fault, known);
    std::string complaint = complaintOf(fault);
    if (!hasTimeToName(complaint, seemsKnown)) {
      verdict.add(
          Verdict::skipped("passes: a fault of " + passName(fault.pass).str() +
                           (seemsKnown ? " was taken for a known one"
                                       : " found no time to be named")));
      continue;
    }
    double start = cpuSeconds();
    Fault named = nameFault({session}, input, fault);
    double taken = cpuSeconds() - start;
    namingSeconds += taken;
    if (known.contains(named.signature()))
      secondsNamingKnown += taken;
    else
      ++newNames;
    ++complaints[complaint];
    verdict.add(std::move(named));
  }
}

void TargetRunner::stepAround(const Verdict &verdict) {
  rareShapes.insert_range(verdict.blockingShapes);
}

} // namespace accfuzz
