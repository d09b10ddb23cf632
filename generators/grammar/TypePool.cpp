#include "generators/grammar/Grammar.h"

#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static bool isType(const AttrSpec &parameter) {
  return parameter.kind.tag == AttrKind::Type;
}

static bool isShape(const AttrSpec &parameter) {
  return parameter.kind.tag == AttrKind::Array &&
         parameter.kind.element[0].tag == AttrKind::Integer;
}

/// A C++ type that ODS does not define is most often an alias of an integer.
static bool isNumber(const AttrSpec &parameter) {
  const AttrKind &kind = parameter.kind;
  return kind.tag == AttrKind::Integer ||
         (kind.tag == AttrKind::Unknown &&
          !StringRef(kind.className).ends_with("Attr"));
}

/// What a hand-written parser most likely reads: `<4 x type, 1, name>`, with
/// flags and attributes left out.
static std::string conventionalParameters(const AttrDefinition &syntax,
                                          StringRef element, StringRef number) {
  std::string text;
  for (const AttrSpec &parameter : syntax.parameters) {
    std::string part = isType(parameter)     ? element.str()
                       : isShape(parameter)  ? (number + "x").str()
                       : isNumber(parameter) ? number.str()
                       : parameter.kind.tag == AttrKind::String ? "name"
                                                                : "";
    if (part.empty() || parameter.optional)
      continue;
    text += text.empty() || text.back() == 'x' ? part : ", " + part;
  }
  return text.empty() ? "" : "<" + text + ">";
}

/// The type with `element` for each type parameter and `number` for each
/// integer.
static TypeInfo instantiate(const Grammar &grammar,
                            const TypeDefinition &definition, StringRef element,
                            unsigned number) {
  const AttrDefinition &syntax = definition.syntax;
  Choices simplest = Choices::fromSeed(0);
  auto textOf = [&](const AttrSpec &parameter) {
    const AttrKind &kind = parameter.kind.tag == AttrKind::Array
                               ? parameter.kind.element[0]
                               : parameter.kind;
    return kind.tag == AttrKind::Type ? element.str()
           : kind.tag == AttrKind::Integer
               ? utostr(number)
               : generateAttribute(grammar, kind, simplest);
  };
  std::optional<std::string> body;
  if (!syntax.format.children.empty())
    body = spellParameters(syntax, simplest, textOf);
  bool isGuessed = !body;
  if (isGuessed)
    body = conventionalParameters(syntax, element, utostr(number));

  TypeInfo type{"!" + syntax.wrap(*body).substr(1), definition.classes};
  if (any_of(syntax.parameters, isType))
    type.element = element;
  if (any_of(syntax.parameters, isShape))
    type.shape = {{number}};
  // Dialects differ in what separates a number from a type.
  type.isRare =
      isGuessed && !type.element.empty() && any_of(syntax.parameters, isNumber);
  return type;
}

static void addType(std::vector<TypeInfo> &pool, TypeInfo type) {
  if (none_of(pool, [&](auto &old) { return old.text == type.text; }))
    pool.push_back(std::move(type));
}

/// The scalar that a type such as `!x.matrix<4x4xf32, "a">` is made of.
static std::string elementIn(StringRef example) {
  StringRef first = example.split('<').second.take_until(
      [](char c) { return c == ',' || c == '>'; });
  return first.substr(first.rfind('x') + 1).trim().str();
}

static void addOwnTypes(std::vector<TypeInfo> &pool, const Grammar &grammar,
                        ArrayRef<TypeDefinition> definitions) {
  size_t first = pool.size();
  for (const TypeDefinition &definition : definitions) {
    for (const std::string &example : definition.examples)
      addType(pool, {example, definition.classes, elementIn(example)});
    if (definition.examples.empty())
      for (auto [element, number] : {std::pair("f32", 1), std::pair("i32", 4)})
        addType(pool, instantiate(grammar, definition, element, number));
  }

  // One inside another. Only an array inside is likely to be allowed.
  std::vector<TypeInfo> inner(pool.begin() + first, pool.end());
  for (const TypeDefinition &definition : definitions)
    for (const TypeInfo &element : inner) {
      if (none_of(definition.syntax.parameters, isType) || element.isRare ||
          element.element == "i32" || element.classes == definition.classes)
        continue;
      TypeInfo nested = instantiate(grammar, definition, element.text, 1);
      nested.isRare |= !element.shape;
      addType(pool, std::move(nested));
    }
}

static void attachInterfaces(std::vector<TypeInfo> &types, const Rules &rules) {
  for (TypeInfo &type : types)
    for (const TypeInterfaceRule &rule : rules.typeInterfaces)
      if (type.is(rule.implementer))
        type.classes.emplace_back(rule.interface);
}

std::vector<TypeInfo> makeTypePool(const Grammar &grammar,
                                   ArrayRef<TypeDefinition> definitions,
                                   ArrayRef<StringRef> conditions) {
  std::vector<TypeInfo> all = commonTypes();
  addOwnTypes(all, grammar, definitions);
  size_t common = all.size();
  for (TypeInfo &extra : extraTypes())
    addType(all, std::move(extra));
  attachInterfaces(all, *grammar.rules);

  std::vector<TypeInfo> pool(all.begin(), all.begin() + common);
  for (StringRef condition : conditions) {
    TypeConstraint allowed = TypeConstraint::evaluate(condition, all);
    auto isCommon = [&](const TypeInfo *type) {
      return type < all.data() + common;
    };
    if (count_if(allowed.types, isCommon) < 3)
      for (const TypeInfo *type : allowed.types)
        addType(pool, *type);
  }
  // Every element type must be in the pool too.
  for (const TypeInfo &type : all)
    if (any_of(pool, [&](auto &each) { return each.element == type.text; }))
      addType(pool, type);
  return pool;
}

} // namespace accfuzz
