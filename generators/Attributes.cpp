#include "generators/Attributes.h"

#include "generators/Tokens.h"
#include "llvm/ADT/StringExtras.h"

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
  SmallVector<std::string> elements(choices.between(1, 3));
  for (std::string &element : elements) {
    element = kind.shape == AttrKind::DenseArray
                  ? generateNumber(kind.type, choices)
                  : generateAttribute(grammar, kind.element[0], choices);
    if (element.empty())
      return {};
  }
  return join(elements, ", ");
}

std::string generateAttribute(const Grammar &grammar, const AttrKind &kind,
                              Choices &choices) {
  switch (kind.shape) {
  case AttrKind::Unknown:
    return {};
  case AttrKind::Unit:
    return "unit";
  case AttrKind::Bool:
    return generateNumber("i1", choices);
  case AttrKind::Integer: {
    std::string number =
        kind.enumeration.enumerants.empty()
            ? generateNumber(kind.type, choices)
            : std::to_string(choices.pick(kind.enumeration.enumerants).value);
    return kind.type.empty() || kind.type == "i1" ? number
                                                  : number + " : " + kind.type;
  }
  case AttrKind::String:
  case AttrKind::SymbolName:
    return generateString(choices);
  case AttrKind::SymbolRef:
    return choices.pick({"@f", "@s0", "@s1", R"(@"odd name")", "@outer::@f"});
  case AttrKind::Type:
    return choices.pick(grammar.types).text;
  case AttrKind::Array:
  case AttrKind::DenseArray: {
    std::string list = generateList(grammar, kind, choices);
    if (list.empty())
      return {};
    return kind.shape == AttrKind::Array
               ? "[" + list + "]"
               : "array<" + kind.type + ": " + list + ">";
  }
  case AttrKind::Enum:
    return generateEnum(kind.enumeration, choices);
  case AttrKind::Defined:
    return generateAttribute(grammar, *kind.definition, choices);
  }
  llvm_unreachable("unknown shape");
}

/// A parameter as the attribute's own parser reads it.
static std::string generateParameter(const Grammar &grammar,
                                     const AttrKind &kind, Choices &choices) {
  if (kind.shape == AttrKind::Array)
    return generateList(grammar, kind, choices);
  return generateAttribute(grammar, kind, choices);
}

static std::optional<std::string>
generateStruct(const Grammar &grammar, const AttrDefinition &definition,
               const FormatElement &directive, Choices &choices) {
  SmallVector<StringRef> named = directive.variables();
  SmallVector<std::string> fields;
  for (const AttrSpec &parameter : definition.parameters) {
    if (!named.empty() && !is_contained(named, parameter.name))
      continue;
    if (parameter.optional && !choices.oneIn(2))
      continue;
    std::string value = generateParameter(grammar, parameter.kind, choices);
    if (value.empty())
      return std::nullopt;
    fields.push_back(parameter.name + " = " + value);
  }
  choices.shuffle(fields);
  return join(fields, ", ");
}

std::string generateAttribute(const Grammar &grammar,
                              const AttrDefinition &definition,
                              Choices &choices) {
  if (definition.format.children.empty() && !definition.parameters.empty())
    return {};
  std::string body;
  for (const FormatElement &element : definition.format.children) {
    std::optional<std::string> text;
    if (element.kind == FormatElement::Literal) {
      text = element.text == "," ? ", " : element.text;
    } else if (element.kind == FormatElement::Variable) {
      for (const AttrSpec &parameter : definition.parameters)
        if (parameter.name == element.text)
          text = generateParameter(grammar, parameter.kind, choices);
      if (text == "")
        return {};
    } else if (element.text == "struct") {
      text = generateStruct(grammar, definition, element, choices);
    }
    if (!text)
      return {};
    body += *text;
  }
  return definition.wrap(body);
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
