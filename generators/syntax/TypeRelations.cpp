/// Chooses types that agree with each other as an op's traits ask.

#include "generators/syntax/Heuristics.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

static StringRef elementOrSelf(const TypeInfo &type) {
  return type.is("ShapedType") ? type.element : type.text;
}

static bool agree(TypeRelation::Kind kind, const TypeInfo &from,
                  const TypeInfo &to) {
  switch (kind) {
  case TypeRelation::Same:
    return &from == &to;
  case TypeRelation::SameElement:
    return elementOrSelf(from) == elementOrSelf(to);
  case TypeRelation::SameShape:
    // A vector does not mix with a tensor, nor either with a scalar.
    return from.shape == to.shape &&
           from.is("VectorType") == to.is("VectorType") &&
           from.is("TensorType") == to.is("TensorType");
  case TypeRelation::ElementOf:
    return (from.element.empty() ? from.text : from.element) == to.text;
  case TypeRelation::BoolOf:
    if (!from.is("ValueSemantics"))
      return to.text == "i1";
    return to.element == "i1" && agree(TypeRelation::SameShape, from, to);
  }
  llvm_unreachable("unknown relation");
}

static const ValueSpec &groupAt(const OpSpec &spec, unsigned index) {
  return index < spec.operands.size()
             ? spec.operands[index]
             : spec.results[index - spec.operands.size()];
}

/// Whether `type` in `group` suits the other end of `relation`: the type
/// `chosen` there, or else some type that may yet be.
static bool suits(const OpSpec &spec, const TypeRelation &relation,
                  unsigned group, const TypeInfo &type,
                  ArrayRef<const TypeInfo *> chosen) {
  if (relation.from != group && relation.to != group)
    return true;
  unsigned other = relation.from == group ? relation.to : relation.from;
  auto agrees = [&](const TypeInfo *partner) {
    return relation.from == group ? agree(relation.kind, type, *partner)
                                  : agree(relation.kind, *partner, type);
  };
  if (chosen[other])
    return agrees(chosen[other]);
  const ValueSpec &open = groupAt(spec, other);
  return open.arity != Arity::One || any_of(open.types, agrees);
}

/// What a verifier most often asks for beyond ODS: an earlier type again, its
/// element type, or a container of it.
static TypeConstraint relatedTo(const TypeConstraint &allowed,
                                ArrayRef<const TypeInfo *> chosen,
                                Choices &choices) {
  std::array kinds{TypeRelation::Same, TypeRelation::SameElement,
                   TypeRelation::SameShape};
  choices.shuffle(kinds);
  for (TypeRelation::Kind kind : kinds)
    for (const TypeInfo *earlier : chosen) {
      if (!earlier || earlier->text == "index")
        continue;
      TypeConstraint related = allowed.where([&](const TypeInfo &type) {
        if (kind == TypeRelation::Same || &type == earlier)
          return kind == TypeRelation::Same && &type == earlier;
        if (kind == TypeRelation::SameShape)
          return type.element.empty() == earlier->element.empty() &&
                 agree(kind, *earlier, type);
        return type.element == earlier->text || earlier->element == type.text ||
               (!type.element.empty() && type.element == earlier->element);
      });
      if (!related.types.empty())
        return related;
    }
  return preferI32OrF32(allowed);
}

static TypeConstraint otherThan(const TypeConstraint &allowed,
                                const TypeInfo &source) {
  TypeConstraint others =
      allowed.where([&](const TypeInfo &type) { return &type != &source; });
  return others.types.empty() ? allowed : others;
}

std::string Generator::typeFor(const Draft &draft, unsigned group,
                               Choices &choices,
                               ArrayRef<std::string> resultTypes) const {
  const OpSpec &spec = *draft.op.spec;
  const TypeConstraint *allowed = &groupAt(spec, group);
  TypeConstraint narrowed;
  if (!spec.relations.empty() || spec.mayFailVerifier()) {
    SmallVector<const TypeInfo *> chosen;
    for (const Values &values : draft.op.operands)
      chosen.push_back(values.empty() ? nullptr
                                      : grammar.type(result.typeOf(values[0])));
    for (const std::string &type : resultTypes)
      chosen.push_back(grammar.type(type));
    chosen.resize(spec.operands.size() + spec.results.size());

    narrowed = allowed->where([&](const TypeInfo &type) {
      return all_of(spec.relations, [&](const TypeRelation &relation) {
        return suits(spec, relation, group, type, chosen);
      });
    });
    // One value from one other is a conversion, unless a trait says otherwise.
    if (spec.mayFailVerifier() && chosen.size() == 2 && chosen[0] &&
        group == 1 && spec.results.size() == 1 && spec.regions.empty() &&
        !choices.oneIn(8))
      narrowed = otherThan(narrowed, *chosen[0]);
    if (spec.mayFailVerifier() && !choices.oneIn(5))
      narrowed = relatedTo(narrowed, chosen, choices);
    if (!narrowed.types.empty())
      allowed = &narrowed;
  }
  // With a constraint that the pool cannot meet, the verifier decides.
  const TypeInfo *type = allowed->pick(choices);
  return (type ? *type : choices.pick(grammar.types)).text;
}

} // namespace accfuzz
