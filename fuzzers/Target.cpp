#include "fuzzers/Target.h"

#include "fuzzers/Validity.h"
#include "generators/Generator.h"
#include "generators/case/Clauses.h"
#include "generators/case/Writer.h"
#include "generators/mutate/Mutations.h"
#include "generators/program/Program.h"
#include "oracles/core/PassRules.h"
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
         (dialect.otherCompilers.empty() ? "" : " " + dialect.compiler->label);
}

std::string Target::whyUnfit(Session &session) const {
  if (StringRef why = findOracle(oracles[0])->whyUnfit(session.dialect);
      !why.empty() || input != InputKind::Program)
    return why.str();
  if (!session.grammar.deviceType)
    return "programs are acc";
  return describeRefusals(session, input, {});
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

std::string decodeInput(const Grammar &grammar, InputKind kind,
                        ArrayRef<uint8_t> bytes) {
  if (kind == InputKind::Text)
    return toStringRef(bytes).str();
  if (Input input(bytes); kind == InputKind::Program)
    return generateProgram(input.statements,
                           grammar.dialect == "acc" ? grammar : accGrammar());
  return writeGeneric(Input(bytes).generate(grammar, kind, {}));
}

void takePipeline(MutableArrayRef<uint8_t> bytes, ArrayRef<uint8_t> other) {
  // The third part, as `Input` reads them.
  copy(other.slice(2 * Choices::partSize, Choices::partSize),
       &bytes[2 * Choices::partSize]);
}

Plan decodePlan(Session &session, const Target &target,
                ArrayRef<uint8_t> bytes) {
  Input input(bytes);
  Plan plan = Plan::of(target.oracles);
  erase_if(plan.oracles, [&](const Oracle *oracle) {
    return !oracle->whyUnfit(session.dialect).empty();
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

Case TargetRunner::generate(ArrayRef<uint8_t> bytes) const {
  Case source =
      Input(bytes).generate(session.grammar, target.input, rareShapes);
  // In a batch an error is traced to its module by its place, so no op may name
  // another.
  if (session.compiler.batchSize > 1)
    source.module.walk([](Op &op) { op.location.clear(); });
  return source;
}

std::string TargetRunner::textOf(ArrayRef<uint8_t> bytes) const {
  return target.input == InputKind::Text || target.input == InputKind::Program
             ? decodeInput(session.grammar, target.input, bytes)
             : writeGeneric(generate(bytes));
}

Verdict TargetRunner::run(ArrayRef<uint8_t> bytes) {
  Plan plan = decodePlan(session, target, bytes);
  Tally::Census census;
  Verdict verdict;
  if (target.input == InputKind::Valid) {
    Case source = generate(bytes);
    census = tally.censusOf(source);
    verdict = judge(session, std::move(source), plan);
  } else {
    // Near misses too, so that what the oracles take them to mean is what MLIR
    // read.
    verdict = judge(session, textOf(bytes), plan);
  }
  tally.note(census, plan, verdict);
  return verdict;
}

} // namespace accfuzz
