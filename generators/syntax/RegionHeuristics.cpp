/// Heuristics for regions: their arguments, terminators and what they yield.

#include "generators/case/Tokens.h"
#include "generators/syntax/Heuristics.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

using Types = std::vector<std::string>;

StringRef terminatorFor(const Grammar &grammar, const OpSpec &owner,
                        unsigned region, Choices &choices) {
  if (!owner.terminator.empty())
    return owner.terminator;
  SmallVector<const OpSpec *> own, general;
  for (const OpSpec &spec : grammar.ops) {
    if (!spec.successors.empty() || !spec.hasTrait("IsTerminator"))
      continue;
    if (is_contained(spec.parents, owner.name))
      own.push_back(&spec);
    else if (spec.parents.empty() && spec.regions.empty())
      general.push_back(&spec);
  }
  // Of several, the most specific ends the first region.
  std::ranges::sort(own, {}, [](const OpSpec *spec) {
    return std::pair(spec->parents.size(), spec);
  });
  if (!own.empty())
    return own[std::min<size_t>(region, own.size() - 1)]->name;
  if (general.empty())
    return {};
  if (!owner.hasNoRules())
    return general.back()->name;
  auto *returns = find_if(
      general, [](const OpSpec *spec) { return spec->hasTrait("ReturnLike"); });
  return returns == general.end() || choices.oneIn(4)
             ? choices.pick(general)->name
             : (*returns)->name;
}

namespace {

struct Signature {
  Types arguments, yields;
};

} // namespace

/// An induction variable for each dimension, then the loop-carried values.
static Signature loopSignature(const Case &source, const Op &loop) {
  Signature signature;
  for (const NamedAttr &property : loop.properties)
    if (StringRef(property.name).starts_with("static"))
      signature.arguments.assign(listElements(property.text).size(), "index");
  for (auto [group, values] : zip(loop.spec->operands, loop.operands))
    if (isCarried(group))
      append_range(signature.yields, source.typesOf(values));
    else if (isLoopBound(group) && signature.arguments.empty())
      signature.arguments = source.typesOf(values);

  // A terminator with regions combines the values there, outside the body.
  const OpSpec *last = source.grammar->op(loop.spec->terminator);
  if (!last || last->regions.empty())
    append_range(signature.arguments, signature.yields);
  return signature;
}

/// For an op whose traits give no hint. One with no results that names a type
/// most often makes or combines values of it.
static Signature guessSignature(const Case &source, const Draft &draft,
                                Choices &choices) {
  const Op &op = draft.op;
  Signature signature{{}, *draft.resultTypes};
  const TypeInfo *declared = declaredType(*source.grammar, op);
  if (declared && signature.yields.empty())
    signature.yields = {declared->text};
  if (!op.spec->hasVerifier || op.spec->hasTrait("NoRegionArguments"))
    return signature;
  Types operands;
  for (const Values &group : op.operands)
    append_range(operands, source.typesOf(group));
  if (signature.yields.size() == 1 && choices.oneIn(2))
    signature.arguments.assign(choices.between(1, 2), signature.yields[0]);
  else if (operands.empty() || choices.oneIn(3))
    return signature;
  else if (choices.oneIn(2))
    signature.arguments = source.typesOf(op.operands.back());
  else
    signature.arguments.assign(choices.between(1, 3) * operands.size(),
                               operands[0]);
  return signature;
}

static Signature signatureOf(const Case &source, const Draft &draft,
                             Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  if (spec.hasTrait("LoopLikeOpInterface"))
    return loopSignature(source, draft.op);
  const TypeInfo *function = declaredType(*source.grammar, draft.op);
  if (function && spec.hasTrait("FunctionOpInterface"))
    return {function->inputs,
            Types(!function->element.empty(), function->element)};
  if (spec.hasTrait("RegionBranchOpInterface") && spec.operands.size() < 2)
    return {{}, *draft.resultTypes};
  return guessSignature(source, draft, choices);
}

void fillRegionsHeuristically(Generator &generator, Draft &draft,
                              Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  if (spec.regions.empty())
    return;
  // A terminator's regions each combine two values, one for each operand.
  if (spec.regions[0].isVariadic && spec.hasTrait("IsTerminator") &&
      spec.operands.size() == 1) {
    Types types = generator.result.typesOf(draft.op.operands[0]);
    draft.op.regions.resize(types.size());
    for (auto [index, type] : enumerate(types))
      generator.fillRegion(draft, index, Types(2, type), type, choices);
    return;
  }

  Signature signature = signatureOf(generator.result, draft, choices);
  // A symbol with nothing in its region is a declaration.
  unsigned emptyOdds = spec.hasTrait("SymbolOpInterface") &&
                               !spec.hasTrait("FunctionOpInterface")
                           ? 3
                           : 16;
  for (auto [index, region] : enumerate(spec.regions))
    if (!region.mayBeEmpty || region.isVariadic || !draft.descendants.empty() ||
        !choices.oneIn(emptyOdds))
      generator.fillRegion(draft, index, signature.arguments, signature.yields,
                           choices);
}

} // namespace accfuzz
