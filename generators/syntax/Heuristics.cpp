/// Heuristics for operands and attributes.

#include "generators/syntax/Heuristics.h"

#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

const TypeInfo *declaredType(const Grammar &grammar, const Op &op) {
  for (const AttrSpec &attribute : op.spec->attributes)
    if (attribute.kind.tag == AttrKind::Type)
      return grammar.type(op.property(attribute.name));
  return nullptr;
}

TypeConstraint preferI32OrF32(const TypeConstraint &allowed) {
  TypeConstraint plain = allowed.where([](const TypeInfo &type) {
    StringRef scalar = type.element.empty() ? type.text : type.element;
    return !type.isRare && (scalar == "i32" || scalar == "f32");
  });
  return plain.types.empty() ? allowed : plain;
}

std::string simpleAttribute(const Generator &generator, const Draft &draft,
                            AttrKind kind, Choices &choices) {
  if (choices.oneIn(4))
    return generateAttribute(generator.grammar, kind, choices);
  kind.allowed = preferI32OrF32(kind.allowed);
  if (kind.tag == AttrKind::Type && kind.allowed.types.size() > 4)
    kind.allowed = kind.allowed.where([&](const TypeInfo &type) {
      return type.element.empty() == kind.allowed.types[0]->element.empty();
    });
  bool isList = is_contained({AttrKind::Array, AttrKind::DenseArray}, kind.tag);
  if (isList && !kind.min && !kind.max) {
    // One entry for each dimension of the first operand, or else one.
    const TypeInfo *first = nullptr;
    if (const auto &groups = draft.op.operands;
        !groups.empty() && !groups[0].empty())
      first = generator.grammar.type(generator.result.typeOf(groups[0][0]));
    kind.min = kind.max =
        first && first->shape ? std::max<int64_t>(first->shape->size(), 1) : 1;
  }
  // Zero is in range for a position or a dimension.
  Choices simplest = Choices::fromSeed(0);
  if (kind.tag == AttrKind::Integer && !kind.min && !kind.max &&
      choices.oneIn(3))
    kind.max = 0;
  return generateAttribute(generator.grammar, kind,
                           isList && choices.oneIn(2) ? simplest : choices);
}

bool isLoopBound(const ValueSpec &group) {
  StringRef name = group.name;
  return name.contains_insensitive("bound") ||
         name.contains_insensitive("step");
}

bool isCarried(const ValueSpec &group) {
  return !isLoopBound(group) && (group.arity == Arity::One ||
                                 StringRef(group.name).starts_with("init"));
}

static bool isUndecided(const Draft &draft, const ValueSpec &group) {
  return !draft.isDecided(group.name);
}

/// `static_sizes` holds the entries of a list whose dynamic ones are `sizes`,
/// or `dynamicSizes`. All of them are made static, in lists of one length.
static void decideMixedLists(Draft &draft, size_t length) {
  for (const AttrSpec &attribute : draft.op.spec->attributes) {
    StringRef stem = attribute.name;
    if (attribute.kind.tag != AttrKind::DenseArray ||
        !stem.consume_front("static"))
      continue;
    stem.consume_front("_");
    bool isStart =
        stem.contains_insensitive("offset") || stem.contains_insensitive("low");
    std::vector<StringRef> entries(length, isStart ? "0" : "1");
    draft.setProperty(attribute.name, "array<" + attribute.kind.type +
                                          (length ? ": " : "") +
                                          join(entries, ", ") + ">");
    for (const ValueSpec &group : draft.op.spec->operands)
      if (group.arity == Arity::Many &&
          StringRef(group.name).ends_with_insensitive(stem))
        draft.setGroup(group.name, {});
  }
}

/// Bounds and steps have one type and one count. Each other required operand,
/// and each initial value, is carried through the loop to a result.
static void decideLoop(Generator &generator, Draft &loop, Choices &choices) {
  const OpSpec &spec = *loop.op.spec;
  size_t dimensions = choices.between(1, 2);
  decideMixedLists(loop, dimensions);
  std::string counter;
  std::vector<std::string> carried;
  for (auto [index, group] : enumerate(spec.operands)) {
    if (!isUndecided(loop, group))
      continue;
    std::vector<std::string> types;
    if (isLoopBound(group)) {
      if (counter.empty())
        counter = generator.typeFor(loop, index, choices);
      types.assign(group.arity == Arity::Many ? dimensions : 1, counter);
    } else if (isCarried(group)) {
      types.resize(group.arity == Arity::One ? 1 : choices.below(3));
      for (std::string &type : types)
        type = generator.typeFor(loop, index, choices);
      append_range(carried, types);
    } else if (choices.oneIn(16)) {
      continue;
    }
    loop.setGroup(group.name, generator.valuesOf(types, choices));
  }
  if (spec.results.size() == 1 && spec.results[0].arity == Arity::Many)
    loop.resultTypes = std::move(carried);
}

/// A list of indices after a shaped operand has one for each dimension.
static void decideIndices(Generator &generator, Draft &draft,
                          Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  auto isIndexList = [&](const ValueSpec &group) {
    return group.arity == Arity::Many &&
           (StringRef(group.name).ends_with_insensitive("indices") ||
            (group.types.size() == 1 && group.types[0]->text == "index"));
  };
  if (none_of(spec.operands, isIndexList))
    return;
  const TypeInfo *shaped = nullptr;
  for (const ValueSpec &group : spec.operands) {
    if (!isUndecided(draft, group))
      continue;
    if (group.arity == Arity::One) {
      ValueId value = generator.valueFor(draft, group.name, choices);
      draft.setGroup(group.name, {value});
      const TypeInfo *type =
          generator.grammar.type(generator.result.typeOf(value));
      if (type && type->shape) {
        shaped = type;
        decideMixedLists(draft, shaped->shape->size());
      }
    } else if (shaped && isIndexList(group)) {
      std::vector<std::string> types(shaped->shape->size(), "index");
      draft.setGroup(group.name, generator.valuesOf(types, choices));
      shaped = nullptr;
    }
  }
}

/// Emits one of the dialect's symbols, a function if `isCall`, or nothing.
static const Op *emitSymbol(Generator &generator, bool isCall,
                            Choices &choices) {
  auto fits = [&](const OpSpec &spec) {
    return spec.hasTrait("SymbolOpInterface") && spec.parents.empty() &&
           (!isCall || spec.hasTrait("FunctionOpInterface")) &&
           none_of(spec.attributes, [](const AttrSpec &attribute) {
             return attribute.kind.tag == AttrKind::SymbolRef &&
                    (!attribute.optional || attribute.name == "callee");
           });
  };
  const OpSpec *symbol = choices.pickIf(generator.grammar.ops, fits);
  return symbol ? &generator.emit({Op::blank(*symbol)}, choices) : nullptr;
}

/// A verified symbol use gets a definition, and a call its callee's types.
static void decideSymbols(Generator &generator, Draft &draft,
                          Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  bool isCall = spec.hasTrait("CallOpInterface");
  if (!isCall && !spec.hasTrait("SymbolUserOpInterface"))
    return;
  auto reference = find_if(spec.attributes, [&](const AttrSpec &attribute) {
    return attribute.kind.tag == AttrKind::SymbolRef &&
           (isCall || !attribute.optional);
  });
  if (reference == spec.attributes.end() || draft.isDecided(reference->name))
    return;
  const Op *symbol = emitSymbol(generator, isCall, choices);
  if (!symbol || symbol->property("sym_name").empty())
    return;
  draft.setProperty(reference->name, referenceTo(*symbol));
  const TypeInfo *type = declaredType(generator.grammar, *symbol);
  if (!type || spec.results.size() > 1)
    return;
  if (!isCall) {
    if (!spec.results.empty() && is_contained(spec.results[0].types, type))
      draft.resultTypes = {{type->text}};
    return;
  }
  if (!spec.operands.empty() && spec.operands[0].arity == Arity::Many)
    draft.setGroup(spec.operands[0].name,
                   generator.valuesOf(type->inputs, choices));
  draft.resultTypes.emplace(!type->element.empty(), type->element);
}

/// A constant's attribute has the type of its result.
static void decideConstant(Draft &draft, Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  if (!spec.hasTrait("ConstantLike") || spec.results.size() != 1 ||
      spec.attributes.empty() || !spec.attributes[0].kind.isAnything())
    return;
  Choices simplest = Choices::fromSeed(0);
  const TypeInfo *type =
      spec.results[0]
          .where([&](const TypeInfo &candidate) {
            return !generateLiteral(candidate, simplest).empty();
          })
          .pick(choices);
  if (!type)
    return;
  draft.setProperty(spec.attributes[0].name, generateLiteral(*type, choices));
  draft.resultTypes = {{type->text}};
}

void prepareHeuristically(Generator &generator, Draft &draft,
                          Choices &choices) {
  const OpSpec &spec = *draft.op.spec;
  decideConstant(draft, choices);
  decideSymbols(generator, draft, choices);
  if (spec.hasTrait("LoopLikeOpInterface"))
    decideLoop(generator, draft, choices);
  else if (spec.hasVerifier && !choices.oneIn(8))
    decideIndices(generator, draft, choices);
}

} // namespace accfuzz
