/// The generator's structure: statements, scopes, values and regions.

#include "generators/Generator.h"

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "generators/syntax/Heuristics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace accfuzz {

constexpr unsigned maxDepth = 8;

Case generateCase(const Grammar &grammar, Choices choices) {
  return Generator(grammar, choices).run();
}

Case generateCase(const Grammar &grammar, uint64_t seed) {
  std::vector<uint8_t> bytes = Choices::randomBytes(seed, 1 + seed % 4);
  return generateCase(grammar, Choices(bytes));
}

Generator::Generator(const Grammar &grammar, Choices input)
    : grammar(grammar), result{.grammar = &grammar}, input(input) {}

Case Generator::run() {
  result.module = {.name = "builtin.module", .regions = {Region(1)}};
  Op function{
      .name = "func.func",
      .properties = {{"sym_name", "\"f\""}, {"function_type", "() -> ()"}},
      .regions = {Region(1)}};
  scope.entry = &function.regions[0][0];
  enter(function, *scope.entry);
  while (input.hasBytes() && statementsLeft > 0)
    statement();
  append({.name = "func.return"});
  result.retypeFunction(function);
  result.module.regions[0][0].ops.push_back(std::move(function));
  return std::move(result);
}

Draft Generator::draft(StringRef opName) const {
  static const OpSpec missing;
  const OpSpec *spec = grammar.op(opName);
  Op op = Op::blank(spec ? *spec : missing);
  op.name = opName;
  return {std::move(op)};
}

const Op &Generator::emit(Draft draft, Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  std::optional<SaveAndRestore<Scope>> outer;
  bool isInPlace = !spec.parents.empty() && !scope.ancestors.empty() &&
                   is_contained(spec.parents, scope.ancestors.back());
  if ((spec.hasTrait("SymbolOpInterface") && !isInPlace) ||
      any_of(spec.rules, [](const OpRule *rule) { return rule->topLevel; }))
    outer.emplace(scope, Scope{.block = &result.module.regions[0][0]});

  auto apply = [&](OpRule::Hook OpRule::*hook) {
    Choices part = choices.takePart();
    bool applied = false;
    for (const OpRule *rule : spec.rules) {
      if (rule->*hook) {
        (rule->*hook)(*this, draft, part);
        applied = true;
      }
    }
    return applied;
  };
  apply(&OpRule::prepare);
  if (spec.hasNoRules()) {
    Choices part = choices.takePart();
    prepareHeuristically(*this, draft, part);
  }
  fillMembers(draft, choices);
  apply(&OpRule::adjust);
  for (Clause &clause : draft.op.clauses)
    if (!clause.entries.empty())
      encodeClause(grammar, draft.op, clause);
  if (!apply(&OpRule::regions)) {
    Choices part = choices.takePart();
    if (spec.hasNoRules())
      fillRegionsHeuristically(*this, draft, part);
    else
      for (unsigned region = 0; region < spec.regions.size(); ++region)
        fillRegion(draft, region, {}, {}, part);
  }
  for (std::string &type : *draft.resultTypes)
    draft.op.results.push_back(result.addValue(std::move(type)));
  decorate(draft.op, choices.takePart());

  const Op &placed = append(std::move(draft.op));
  Choices part = choices.takePart();
  for (const OpRule *rule : spec.rules)
    if (rule->follow)
      rule->follow(*this, placed, part);
  return placed;
}

const Op &Generator::append(Op op) {
  const Op &placed = scope.block->ops.emplace_back(std::move(op));
  definingOps.resize(result.values.size());
  for (ValueId value : placed.results) {
    definingOps[value] = &placed;
    scope.visible.push_back(value);
  }
  return placed;
}

const Op *Generator::definingOp(ValueId value) const {
  return value < definingOps.size() ? definingOps[value] : nullptr;
}

const Op &Generator::symbol(StringRef opName, Choices &choices,
                            function_ref<bool(const Op &)> fits,
                            function_ref<void(Draft &)> decide) {
  SmallVector<const Op *> existing;
  for (const Op &op : result.module.regions[0][0].ops)
    if (op.name == opName && (!fits || fits(op)))
      existing.push_back(&op);
  if (!existing.empty() && !choices.oneIn(3))
    return *choices.pick(existing);
  Draft fresh = draft(opName);
  if (decide)
    decide(fresh);
  return emit(std::move(fresh), choices);
}

std::string referenceTo(const Op &symbol) {
  return symbolReference(symbol.property("sym_name"));
}

ValueId Generator::valueOf(const std::string &type, Choices &choices) {
  SmallVector<ValueId> candidates;
  auto consider = [&](ArrayRef<ValueId> values) {
    for (ValueId value : values)
      if (result.typeOf(value) == type)
        candidates.push_back(value);
  };
  if (scope.entry)
    consider(scope.entry->arguments);
  consider(scope.visible);
  // Distinct values let an oracle see operands that changed places.
  if (candidates.empty() || choices.oneIn(1 + candidates.size()))
    return freshValue(type, choices);
  return choices.pick(candidates);
}

Values Generator::valuesOf(ArrayRef<std::string> types, Choices &choices) {
  Values values;
  for (const std::string &type : types)
    values.push_back(valueOf(type, choices));
  return values;
}

ValueId Generator::freshValue(const std::string &type, Choices &choices) {
  // The dialect's own types come from its own ops.
  for (const OpSpec &spec : grammar.ops)
    if (type[0] == '!' && spec.results.size() == 1 &&
        spec.results[0].types.size() == 1 &&
        spec.results[0].types[0]->text == type &&
        spec.results[0].arity == Arity::One && !spec.mayFailVerifier() &&
        spec.parents.empty() && !scope.ancestors.empty() &&
        scope.ancestors.size() < maxDepth && !choices.oneIn(8)) {
      // Counted as nesting, since an op may need a value of the type it makes.
      scope.ancestors.push_back(scope.ancestors.back());
      ValueId value = emit({Op::blank(spec)}, choices).results[0];
      scope.ancestors.pop_back();
      return value;
    }

  ValueId value = result.addValue(type);
  bool isConstant = type[0] == 'i' && (!scope.entry || choices.oneIn(4));
  if (isConstant) {
    std::string text = generateAttribute(
        grammar, {.tag = AttrKind::Integer, .type = type}, choices);
    append({.name = "arith.constant",
            .results = {value},
            .properties = {{"value", std::move(text)}}});
  } else if (scope.entry) {
    result.values[value].location =
        generateLocation(choices, grammar.hasRangeLocations);
    scope.entry->arguments.push_back(value);
  } else {
    append({.name = "builtin.unrealized_conversion_cast", .results = {value}});
  }
  return value;
}

void Generator::enter(const Op &owner, Block &block) {
  scope.block = &block;
  scope.ancestors.push_back(owner.name);
  if (owner.spec && owner.spec->hasTrait("IsIsolatedFromAbove")) {
    scope.entry = nullptr;
    scope.visible.clear();
  }
  append_range(scope.visible, block.arguments);
}

void Generator::addBlock(Op &owner, unsigned region,
                         ArrayRef<std::string> argumentTypes,
                         function_ref<void(ArrayRef<ValueId>)> fill) {
  Block &block = owner.regions[region].emplace_back();
  for (const std::string &type : argumentTypes)
    block.arguments.push_back(result.addValue(type));
  SaveAndRestore outer(scope);
  enter(owner, block);
  fill(Values(block.arguments));
}

/// Ends block `from` with a jump to the next block, and perhaps to any other.
void Generator::branch(unsigned from, Region &region, Choices &choices) {
  Op jump{.name = "cf.br", .operands = {{}}, .successors = {from + 1}};
  if (choices.oneIn(2)) {
    jump.name = "cf.cond_br";
    jump.operands[0].push_back(valueOf("i1", choices));
    jump.successors.push_back(choices.between(1, region.size() - 1));
  }
  SmallVector<int32_t> sizes{1};
  for (unsigned successor : jump.successors) {
    auto types = result.typesOf(region[successor].arguments);
    append_range(jump.operands[0], valuesOf(types, choices));
    sizes.push_back(types.size());
  }
  if (jump.successors.size() == 2)
    jump.setProperty("operandSegmentSizes", denseI32Array(sizes));
  append(std::move(jump));
}

void Generator::terminate(StringRef terminator,
                          ArrayRef<std::string> yieldTypes, Choices &choices) {
  if (terminator.empty()) {
    append({.name = "llvm.unreachable"});
    return;
  }
  Draft last = draft(terminator);
  ArrayRef<ValueSpec> groups = last.op.spec->operands;
  const ValueSpec *group =
      find_if(groups, [](auto &each) { return each.arity != Arity::One; });
  if (group == groups.end() && yieldTypes.size() == 1)
    group = groups.begin();
  if (group != groups.end() && !last.op.spec->hasTrait("LoopLikeOpInterface"))
    last.setGroup(group->name, valuesOf(yieldTypes, choices));
  emit(std::move(last), choices);
}

void Generator::fillRegion(Draft &owner, unsigned index,
                           ArrayRef<std::string> argumentTypes,
                           ArrayRef<std::string> yieldTypes, Choices &choices) {
  const OpSpec &spec = *owner.op.spec;
  unsigned statements = owner.isStatement ? choices.below(3) : 0;
  const RegionSpec &regionSpec =
      spec.regions[std::min<size_t>(index, spec.regions.size() - 1)];
  bool isSingle = regionSpec.singleBlock || spec.hasTrait("NoTerminator") ||
                  !choices.oneIn(6);
  Region &region = owner.op.regions[index];
  region.resize(isSingle ? 1 : choices.between(2, 3));
  for (const std::string &type : argumentTypes) {
    region[0].arguments.push_back(result.addValue(type));
    result.values.back().location =
        generateLocation(choices, grammar.hasRangeLocations);
  }
  for (Block &block : drop_begin(region))
    if (choices.oneIn(3))
      block.arguments.push_back(result.addValue("i32"));

  SaveAndRestore outer(scope);
  enter(owner.op, region[0]);
  if (index == 0 && !owner.descendants.empty()) {
    Draft child{.op = Op::blank(*owner.descendants[0]), .isStatement = true};
    append_range(child.descendants, drop_begin(owner.descendants));
    emit(std::move(child), choices);
  }
  size_t dominating = 0;
  for (auto [position, block] : enumerate(region)) {
    if (position > 0) {
      // Only the entry block is sure to dominate this one.
      scope.block = &block;
      scope.visible.truncate(dominating);
      append_range(scope.visible, block.arguments);
    }
    for (unsigned i = 0;
         i < statements && input.hasBytes() && statementsLeft > 0 &&
         scope.ancestors.size() < maxDepth;
         ++i)
      statement();
    if (position + 1 < region.size())
      branch(position, region, choices);
    else if (!spec.hasTrait("NoTerminator"))
      terminate(terminatorFor(grammar, spec, index, choices), yieldTypes,
                choices);
    if (position == 0)
      dominating = scope.visible.size();
  }
}

} // namespace accfuzz
