#include "generators/syntax/Atomics.h"

#include "generators/Generator.h"

using namespace llvm;

namespace accfuzz {

/// Decides the address `x`, and returns the type of the value there.
static std::string decideAddress(Generator &generator, Draft &draft,
                                 Choices &choices) {
  if (!draft.isDecided("x"))
    draft.setGroup("x", {generator.valueFor(draft, "x", choices)});
  const std::string &element =
      generator.grammar.type(generator.result.typeOf(draft.op.group("x")[0]))
          ->element;
  return element.empty() ? choices.pick({"i32", "f64"}) : element;
}

static void prepareRead(Generator &generator, Draft &read, Choices &choices) {
  read.setProperty("element_type", decideAddress(generator, read, choices));
  ValueId into = generator.valueFor(read, "v", choices);
  if (into == read.op.group("x")[0])
    into = generator.freshValue(std::string(generator.result.typeOf(into)),
                                choices);
  read.setGroup("v", {into});
}

static void prepareWrite(Generator &generator, Draft &write, Choices &choices) {
  std::string type = decideAddress(generator, write, choices);
  write.setGroup("expr", {generator.valueOf(type, choices)});
}

static void fillUpdate(Generator &generator, Draft &update, Choices &choices) {
  update.decided.push_back("x");
  std::string type = decideAddress(generator, update, choices);
  generator.addBlock(update.op, 0, type, [&](ArrayRef<ValueId> old) {
    StringRef arithmetic = type[0] == 'i'   ? "arith.addi"
                           : type[0] == 'f' ? "arith.mulf"
                                            : "";
    if (!arithmetic.empty() && choices.oneIn(2))
      generator.append(
          {.name = arithmetic.str(),
           .operands = {{old[0], generator.valueOf(type, choices)}},
           .results = {generator.result.addValue(type)}});
    generator.terminate(update.op.spec->terminator, type, choices);
  });
}

/// Ops inside a capture may have no clauses of their own.
static void decideNoClauses(Draft &draft) {
  for (const ValueSpec &group : draft.op.spec->operands)
    if (group.arity == Arity::Optional)
      draft.setGroup(group.name, {});
  for (const AttrSpec &attribute : draft.op.spec->attributes)
    if (attribute.optional)
      draft.setProperty(attribute.name, "");
}

static void fillCapture(const AtomicOps &ops, Generator &generator,
                        Draft &capture, Choices &choices) {
  using Pair = std::array<StringRef, 2>;
  Pair names =
      choices.pick({Pair{ops.read, ops.write}, Pair{ops.read, ops.update},
                    Pair{ops.update, ops.read}});
  // The region holds the pair alone, so their operands are made out here.
  SmallVector<Draft, 2> pair;
  for (StringRef name : names) {
    Draft &draft = pair.emplace_back(generator.draft(name));
    decideNoClauses(draft);
    if (pair.size() == 2)
      draft.setGroup("x", Values(pair[0].op.group("x")));
    if (name == ops.read)
      prepareRead(generator, draft, choices);
    else if (name == ops.write)
      prepareWrite(generator, draft, choices);
    else
      decideAddress(generator, draft, choices);
  }
  generator.addBlock(capture.op, 0, {}, [&](ArrayRef<ValueId>) {
    for (Draft &draft : pair)
      generator.emit(std::move(draft), choices);
    generator.terminate(capture.op.spec->terminator, {}, choices);
  });
}

/// Prepares an op unless a capture has done so.
static OpRule::Hook unlessInCapture(const OpRule::Hook &prepare) {
  return [=](Generator &generator, Draft &draft, Choices &choices) {
    if (!draft.isDecided("x"))
      prepare(generator, draft, choices);
  };
}

std::vector<OpRule> atomicRules(const AtomicOps &ops) {
  auto addressOf = [](StringRef op) { return op.str() + ":x"; };
  return {
      {.ops = {ops.read},
       .needs = {"x", "v"},
       .prepare = unlessInCapture(prepareRead)},
      {.ops = {ops.write},
       .needs = {"x", "expr"},
       .prepare = unlessInCapture(prepareWrite)},
      {.ops = {ops.update}, .needs = {"x", "region"}, .regions = fillUpdate},
      {.ops = {ops.capture},
       .needs = {"region", addressOf(ops.read), addressOf(ops.write),
                 addressOf(ops.update)},
       .regions = std::bind_front(fillCapture, ops)}};
}

} // namespace accfuzz
