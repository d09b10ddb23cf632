/// Which op a statement is, and what must surround it.

#include "generators/Generator.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace accfuzz {

bool Generator::fitsHere(const OpSpec &spec) const {
  if (!spec.parents.empty() &&
      !is_contained(spec.parents, scope.ancestors.back()))
    return false;
  return none_of(spec.rules, [&](const OpRule *rule) {
    return (!rule->inside.empty() &&
            !is_contained(scope.ancestors, rule->inside)) ||
           any_of(rule->notInside, [&](StringRef name) {
             return is_contained(scope.ancestors, name);
           });
  });
}

/// Whether the op requires a type or attribute that the generator cannot make.
static bool cannotGenerate(const Grammar &grammar, const OpSpec &spec) {
  auto hasNoType = [](const ValueSpec &group) {
    return group.arity == Arity::One && group.types.empty();
  };
  auto hasNoValue = [&](const AttrSpec &attribute) {
    Choices simplest = Choices::fromSeed(0);
    return !attribute.optional &&
           generateAttribute(grammar, attribute.kind, simplest).empty();
  };
  return spec.hasNoRules() &&
         (any_of(spec.operands, hasNoType) || any_of(spec.results, hasNoType) ||
          any_of(spec.attributes, hasNoValue));
}

/// Emits the op, inside the parents that it asks for, if it can go here.
bool Generator::tryStatement(const OpSpec &spec, Choices &record) {
  SmallVector<const OpSpec *, 2> chain{&spec};
  while (!fitsHere(*chain[0])) {
    const OpSpec &child = *chain[0];
    const OpSpec *parent = child.hasNoRules() && !child.parents.empty()
                               ? grammar.op(child.parents[0])
                               : nullptr;
    if (!parent || !parent->hasNoRules() || parent->hasTrait("IsTerminator") ||
        is_contained(chain, parent))
      return false;
    chain.insert(chain.begin(), parent);
  }
  hasRiskyOp |= spec.mayFailVerifier();

  // An op with no operands or results may belong at module level.
  std::optional<SaveAndRestore<Scope>> outer;
  if (spec.mayFailVerifier() && spec.parents.empty() && spec.operands.empty() &&
      spec.results.empty() && spec.regions.empty() &&
      !record.takePart().oneIn(3))
    outer.emplace(scope, Scope{.block = &result.module.regions[0][0]});

  if (!spec.successors.empty())
    emitJump(spec, record);
  else
    emit({.op = Op::blank(*chain[0]),
          .isStatement = true,
          .descendants = {chain.begin() + 1, chain.end()}},
         record);
  return true;
}

void Generator::statement() {
  --statementsLeft;
  Choices record = input.takeRecord();
  size_t count = grammar.statements.size();
  if (count == 0)
    return;
  Choices part = record.takePart();
  // Either would most likely make the case invalid.
  auto isRisky = [&](const OpSpec &spec) {
    return cannotGenerate(grammar, spec) ||
           (hasRiskyOp && spec.mayFailVerifier());
  };
  size_t first = part.below(count);
  for (unsigned tries = 8; isRisky(*grammar.statements[first]); --tries) {
    if (part.oneIn(24))
      break;
    if (tries == 0)
      return;
    first = part.below(count);
  }
  for (size_t i = 0; i < count; ++i)
    if (tryStatement(*grammar.statements[(first + i) % count], record))
      return;
}

/// An op with successors ends the entry block of a function of its own.
void Generator::emitJump(const OpSpec &spec, Choices &choices) {
  Op function{
      .name = "func.func",
      .properties = {{"sym_name", "\"s" + std::to_string(symbolCount++) + "\""},
                     {"function_type", "() -> ()"}},
      .regions = {Region(1 + spec.successors.size())}};
  Region &blocks = function.regions[0];
  SaveAndRestore outer(scope, Scope{.entry = blocks.data()});
  enter(function, blocks[0]);

  Choices part = choices.takePart();
  Draft jump{Op::blank(spec)};
  for (auto [index, successor] : enumerate(spec.successors)) {
    Block &target = blocks[1 + index];
    target.ops.push_back({.name = "func.return"});
    bool isTaken = !successor.isVariadic || part.oneIn(4);
    if (isTaken)
      jump.op.successors.push_back(1 + index);
    // `trueDest` takes `trueDestOperands`, and `caseDestinations` takes
    // `caseOperands`.
    for (const ValueSpec &group : spec.operands) {
      StringRef stem = group.name;
      if (!stem.consume_back("Operands") || stem.empty() ||
          !StringRef(successor.name).starts_with(stem))
        continue;
      Values passed(isTaken ? part.below(3) : 0);
      for (ValueId &value : passed) {
        value = valueFor(jump, group.name, part);
        target.arguments.push_back(result.addValue(result.typeOf(value)));
      }
      if (!group.segments.empty() && isTaken)
        jump.setProperty(group.segments, denseI32Array(passed.size()));
      jump.setGroup(group.name, std::move(passed));
    }
  }
  emit(std::move(jump), choices);
  result.retypeFunction(function);
  result.module.regions[0][0].ops.push_back(std::move(function));
}

} // namespace accfuzz
