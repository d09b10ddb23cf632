#include "fuzzers/Target.h"

#include "generators/Clauses.h"
#include "generators/Generator.h"
#include "generators/NearMiss.h"
#include "generators/Writer.h"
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
      {"symmetry",
       InputKind::NearMiss,
       {"symmetry", "generic", "bytecode", "spelling"},
       2},
      {"spelling", InputKind::Valid, {"spelling"}, 1},
      {"generic", InputKind::Valid, {"generic"}, 1},
      {"bytecode", InputKind::Valid, {"bytecode"}, 1}};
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

namespace {

/// The first record steers the target, and each of the others is a statement.
struct Input {
  explicit Input(ArrayRef<uint8_t> bytes) : statements(bytes) {
    Choices header = statements.takeRecord();
    variant = header.takePart().below(256);
    keepsKnownShapes = header.takePart().oneIn(16);
    damage = header;
  }

  Case generate(const Grammar &grammar, InputKind kind,
                const StringSet<> &rareShapes) const {
    Case source = generateCase(grammar, statements);
    if (!keepsKnownShapes && !rareShapes.empty())
      removeShapes(source, rareShapes);
    if (kind == InputKind::NearMiss)
      breakOneRule(source, damage);
    return source;
  }

  Choices statements;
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
  return writeGeneric(Input(bytes).generate(grammar, kind, rareShapes));
}

std::string decodeInput(const Grammar &grammar, InputKind kind,
                        ArrayRef<uint8_t> bytes) {
  return textFor(grammar, kind, bytes, {});
}

TargetRunner::TargetRunner(Session &session, const Target &target)
    : session(session), target(target), tally(session.grammar),
      plan(Plan::of(target.oracles)) {}

std::string TargetRunner::textOf(ArrayRef<uint8_t> bytes) const {
  return textFor(session.grammar, target.input, bytes, rareShapes);
}

Verdict TargetRunner::run(ArrayRef<uint8_t> bytes) {
  Verdict verdict;
  if (target.input == InputKind::Text) {
    plan.variant = 0;
    verdict = judge(session, textOf(bytes), plan);
  } else {
    Input input(bytes);
    plan.variant = input.variant;
    Case source = input.generate(session.grammar, target.input, rareShapes);
    if (target.input == InputKind::NearMiss) {
      // Through text, so that what the oracles take it to mean is what MLIR
      // read.
      verdict = judge(session, writeGeneric(source), plan);
    } else {
      tally.noteCase(source);
      verdict = judge(session, std::move(source), plan);
    }
  }
  tally.noteVerdict(verdict);
  return verdict;
}

void TargetRunner::stepAround(const Verdict &verdict) {
  rareShapes.insert_range(verdict.blockingShapes);
}

} // namespace accfuzz
