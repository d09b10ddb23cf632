#include "generators/grammar/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

void FormatElement::walk(
    function_ref<void(const FormatElement &)> visit) const {
  visit(*this);
  for (const FormatElement &child : children)
    child.walk(visit);
}

SmallVector<StringRef> FormatElement::variables() const {
  SmallVector<StringRef> names;
  walk([&](const FormatElement &element) {
    if (element.kind == Variable && !is_contained(names, element.text))
      names.push_back(element.text);
  });
  return names;
}

const FormatElement *
FormatElement::customDirectiveOf(StringRef variable) const {
  const FormatElement *found = nullptr;
  walk([&](const FormatElement &element) {
    if (!found && element.kind == Custom &&
        is_contained(element.variables(), variable))
      found = &element;
  });
  return found;
}

namespace {

class FormatParser {
public:
  explicit FormatParser(StringRef source) : rest(source) {}

  /// Reads up to a closing bracket, a `|` or the end.
  FormatElement sequence() {
    FormatElement result;
    for (;;) {
      rest = rest.ltrim(" \t\r\n,");
      if (rest.empty() || rest[0] == ')' || rest[0] == '|')
        return result;
      result.children.push_back(element());
      result.children.back().isAnchor = eat("^");
    }
  }

private:
  bool eat(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  std::string takeUntil(char end) {
    auto [taken, after] = rest.split(end);
    rest = after;
    return taken.str();
  }

  std::string word() {
    size_t length = rest.find_if_not(
        [](char c) { return isAlnum(c) || c == '_' || c == '-'; });
    StringRef taken = rest.take_front(std::max<size_t>(length, 1));
    rest = rest.drop_front(taken.size());
    return taken.str();
  }

  FormatElement closedSequence() {
    FormatElement result = sequence();
    eat(")");
    return result;
  }

  FormatElement optionalGroup() {
    FormatElement group{FormatElement::Optional, "", {closedSequence()}};
    if (eat(":") && eat("("))
      group.children.push_back(closedSequence());
    eat("?");
    return group;
  }

  FormatElement oilist() {
    FormatElement list{FormatElement::Oilist, "", {}};
    eat("(");
    do
      list.children.push_back(sequence());
    while (eat("|"));
    eat(")");
    return list;
  }

  FormatElement element() {
    if (eat("`"))
      return {FormatElement::Literal, takeUntil('`'), {}};
    if (eat("\""))
      return {FormatElement::Directive, takeUntil('"'), {}};
    if (eat("$"))
      return {FormatElement::Variable, word(), {}};
    if (eat("("))
      return optionalGroup();

    FormatElement directive{FormatElement::Directive, word(), {}};
    if (directive.text == "oilist")
      return oilist();
    if (directive.text == "custom" && eat("<"))
      directive = {FormatElement::Custom, takeUntil('>'), {}};
    // After `attr-dict`, a bracket opens an optional group instead.
    bool takesArguments = directive.kind == FormatElement::Custom ||
                          is_contained({"type", "functional-type", "qualified",
                                        "ref", "struct", "enum"},
                                       directive.text);
    if (takesArguments && eat("("))
      directive.children = closedSequence().children;
    return directive;
  }

  StringRef rest;
};

} // namespace

Format parseFormat(StringRef source) { return FormatParser(source).sequence(); }

} // namespace accfuzz
