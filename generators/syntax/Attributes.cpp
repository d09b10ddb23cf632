#include "generators/syntax/Attributes.h"

#include "generators/case/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace accfuzz {

static std::string generateString(Choices &choices) {
  return choices.pick({R"("a")", R"("b")", R"x("a(1:n)%b")x", R"("")",
                       R"("p->q[0:n]")", R"("say \22a\22")", R"("back\\slash")",
                       R"("two\0Alines")", R"("\C3\A9\00")", R"("<{(")"});
}

static std::string generateNumber(StringRef type, Choices &choices) {
  if (type == "i1")
    return choices.oneIn(2) ? "true" : "false";
  if (!choices.oneIn(8))
    return std::to_string(choices.between(1, 3));
  if (type == "i64")
    return choices.pick(
        {"0", "-1", "9223372036854775807", "-9223372036854775808"});
  return choices.pick({"0", "127"});
}

static int64_t withinLimits(int64_t value, const AttrKind &kind) {
  return std::min(std::max(value, kind.min.value_or(value)),
                  kind.max.value_or(INT64_MAX));
}

static std::string generateInteger(const AttrKind &kind, Choices &choices) {
  std::string number;
  if (!kind.enumeration.enumerants.empty())
    number = itostr(choices.pick(kind.enumeration.enumerants).value);
  else if (kind.min || kind.max)
    number = itostr(withinLimits(choices.pick({1, 2, 4, 0, 64}), kind));
  else
    number = generateNumber(kind.type, choices);
  return kind.type.empty() || kind.type == "i1" ? number
                                                : number + " : " + kind.type;
}

static std::string generateFloat(Choices &choices) {
  return choices.pick({"1.5", "0.0", "-0.0", "1.0e-3"});
}

std::string generateLiteral(const TypeInfo &type, Choices &choices) {
  bool isDense =
      type.is("ValueSemantics") && !StringRef(type.text).contains('?');
  StringRef scalar = isDense ? type.element : type.text;
  std::string number;
  if (scalar.starts_with("f") || scalar.starts_with("bf"))
    number = generateFloat(choices);
  else if (isDense || type.is("isIntOrIndex()"))
    number = generateNumber(scalar, choices);
  else
    return {};
  if (isDense)
    return "dense<" + number + "> : " + type.text;
  return scalar == "i1" ? number : number + " : " + type.text;
}

static std::string generateEnum(const EnumSpec &spec, Choices &choices) {
  const EnumSpec::Enumerant &first = choices.pick(spec.enumerants);
  std::string text = first.keyword;
  // The keyword for no bits cannot be combined with others.
  while (!spec.separator.empty() && first.value && choices.oneIn(3))
    if (const auto &more = choices.pick(spec.enumerants); more.value)
      text += spec.separator + more.keyword;
  return text;
}

static std::string generateList(const Grammar &grammar, const AttrKind &kind,
                                Choices &choices) {
  SmallVector<std::string> elements(withinLimits(choices.between(1, 3), kind));
  for (std::string &element : elements) {
    element = kind.tag == AttrKind::DenseArray
                  ? generateNumber(kind.type, choices)
                  : generateAttribute(grammar, kind.element[0], choices);
    if (element.empty())
      return {};
  }
  return join(elements, ", ");
}

std::string generateAttribute(const Grammar &grammar, const AttrKind &kind,
                              Choices &choices) {
  switch (kind.tag) {
  case AttrKind::Unknown:
    if (kind.className == "LocationAttr") {
      std::string where = generateLocation(choices, grammar.hasRangeLocations);
      return "loc(" + (where.empty() ? R"("a.f90":1:2)" : where) + ")";
    }
    return kind.isAnything() ? choices.pick({"1 : i32", "1 : i64", "\"a\"",
                                             "1.5 : f32", "[]"})
                             : "";
  case AttrKind::Unit:
    return "unit";
  case AttrKind::Bool:
    return generateNumber("i1", choices);
  case AttrKind::Integer:
    return generateInteger(kind, choices);
  case AttrKind::Float:
    return generateFloat(choices) +
           (kind.type.empty() ? "" : " : " + kind.type);
  case AttrKind::AffineMap:
    return choices.pick(
        {"affine_map<(d0) -> (d0)>", "affine_map<(d0, d1) -> (d0, d1)>",
         "affine_map<(d0, d1) -> (d1, d0)>", "affine_map<() -> (1)>",
         "affine_map<(d0)[s0] -> (d0 + s0)>"});
  case AttrKind::Dictionary:
    return choices.pick({"{}", "{a.b = 1 : i32}", "{a.b, a.c = \"d\"}"});
  case AttrKind::Elements:
    return choices.pick({"dense<0> : tensor<1x", "dense<[0, 1]> : tensor<2x",
                         "dense<1> : vector<1x"}) +
           (kind.type.empty() ? "i32" : kind.type) + ">";
  case AttrKind::String:
  case AttrKind::SymbolName:
    return generateString(choices);
  case AttrKind::SymbolRef:
    if (kind.className == "FlatSymbolRefAttr")
      return choices.pick({"@f", "@s0", "@s1", R"(@"odd name")"});
    return choices.pick({"@f", "@s0", "@s1", R"(@"odd name")", "@outer::@f"});
  case AttrKind::Type:
    if (const TypeInfo *type = kind.allowed.pick(choices))
      return type->text;
    return grammar.types.empty() ? "i32" : choices.pick(grammar.types).text;
  case AttrKind::Array:
  case AttrKind::DenseArray: {
    // With an unknown element kind, only the empty array is sure to be valid.
    if (kind.tag == AttrKind::Array && kind.element[0].isAnything() &&
        choices.oneIn(2))
      return "[]";
    std::string list = generateList(grammar, kind, choices);
    if (list.empty())
      return {};
    return kind.tag == AttrKind::Array
               ? "[" + list + "]"
               : "array<" + kind.type + ": " + list + ">";
  }
  case AttrKind::Enum:
    return generateEnum(kind.enumeration, choices);
  case AttrKind::Defined:
    return generateAttribute(grammar, *kind.definition, choices);
  }
  llvm_unreachable("unknown tag");
}

/// A parameter as the attribute's own parser reads it.
static std::string generateParameter(const Grammar &grammar,
                                     const AttrKind &kind, Choices &choices) {
  if (kind.tag == AttrKind::Array)
    return generateList(grammar, kind, choices);
  return generateAttribute(grammar, kind, choices);
}

namespace {

/// Follows the format of an attribute or type. Each method returns false if
/// something that is needed cannot be made.
struct ParameterSpeller {
  const AttrDefinition &definition;
  Choices &choices;
  function_ref<std::string(const AttrSpec &)> textOf;
  std::string text = {};

  /// A variable, `params`, or a `struct` of either.
  bool spellList(const FormatElement &element, bool isStruct) {
    SmallVector<StringRef> named = element.variables();
    SmallVector<std::string> fields;
    for (const AttrSpec &parameter : definition.parameters) {
      if (!named.empty() && !is_contained(named, parameter.name))
        continue;
      if (isStruct && parameter.optional && !choices.oneIn(2))
        continue;
      std::string value = textOf(parameter);
      if (!value.empty())
        fields.push_back(isStruct ? parameter.name + " = " + value : value);
      else if (!isStruct || !parameter.optional)
        return false;
    }
    // Only as the last field may a list go without brackets.
    if (isStruct && definition.parameters.back().kind.tag != AttrKind::Array)
      choices.shuffle(fields);
    text += join(fields, ", ");
    return true;
  }

  bool spellOptional(const FormatElement &group) {
    // The group that has the anchor is the one with parameters in it.
    bool isSecond = group.children.size() > 1 &&
                    any_of(group.children[1].children,
                           [](auto &child) { return child.isAnchor; });
    size_t size = text.size();
    if (choices.oneIn(2) && spell(group.children[isSecond]))
      return true;
    text.resize(size);
    return group.children.size() == 1 || spell(group.children[!isSecond]);
  }

  bool spell(const FormatElement &element) {
    if (!text.empty() && isAlnum(text.back()) &&
        (element.kind != FormatElement::Literal ||
         isBareIdentifier(element.text)))
      text += ' ';
    switch (element.kind) {
    case FormatElement::Literal:
      if (element.text != "\\n")
        text += element.text == "," ? ", " : element.text;
      return true;
    case FormatElement::Variable:
    case FormatElement::Directive:
      return spellList(element, element.text == "struct" &&
                                    element.kind == FormatElement::Directive);
    case FormatElement::Optional:
      return spellOptional(element);
    case FormatElement::Sequence:
      return all_of(element.children,
                    [&](const FormatElement &child) { return spell(child); });
    default:
      return false;
    }
  }
};

} // namespace

std::optional<std::string>
spellParameters(const AttrDefinition &definition, Choices &choices,
                function_ref<std::string(const AttrSpec &)> textOf) {
  ParameterSpeller speller{definition, choices, textOf};
  if (!speller.spell(definition.format))
    return std::nullopt;
  return std::move(speller.text);
}

std::string generateAttribute(const Grammar &grammar,
                              const AttrDefinition &definition,
                              Choices &choices) {
  if (definition.rule)
    return definition.wrap(definition.rule->generate(choices));
  // An attribute may hold others of its own kind, so the depth is limited.
  static thread_local unsigned depth = 0;
  SaveAndRestore deeper(depth, depth + 1);
  if (depth > 4 ||
      (definition.format.children.empty() && !definition.parameters.empty()))
    return {};
  std::optional<std::string> body =
      spellParameters(definition, choices, [&](const AttrSpec &parameter) {
        return generateParameter(grammar, parameter.kind, choices);
      });
  return body ? definition.wrap(*body) : "";
}

std::string generateLocation(Choices &choices, bool hasRanges) {
  if (!choices.oneIn(8))
    return {};
  StringRef location = choices.pick(
      {R"("a.f90":3:7)", R"("a.f90":3:7 to 5:1)", R"("a.c":9:2 to :14)",
       R"("name")", R"("name"("b \22c\22.f90":1:1))",
       R"(callsite("inner" at "a.f90":8:1))", R"(fused["a.f90":1:1, "name"])",
       R"(fused<"pass">["a.f90":1:1])"});
  return (hasRanges ? location : location.split(" to ").first).str();
}

std::string symbolReference(StringRef quotedName) {
  StringRef name = quotedName.slice(1, quotedName.size() - 1);
  return ("@" + (isBareIdentifier(name) ? name : quotedName)).str();
}

} // namespace accfuzz
