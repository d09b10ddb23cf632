#include "generators/mutate/Mutations.h"

#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include <set>

using namespace llvm;

namespace accfuzz {

std::vector<std::string> makeDictionary(const Grammar &grammar) {
  std::set<std::string> words{"(",  ")",  "[",  "]",  "{",     "}",         "<",
                              ">",  "()", "[]", "{}", ",",     ":",         "=",
                              "->", "%0", "@f", "1",  "\"a\"", "attributes"};
  for (const OpSpec &op : grammar.ops) {
    words.insert(op.name);
    for (const AttrSpec &attribute : op.attributes)
      words.insert(attribute.name);
    op.format.walk([&](const FormatElement &element) {
      if (element.kind == FormatElement::Literal &&
          isBareIdentifier(element.text))
        words.insert(element.text);
    });
  }
  for (const DirectiveRule &directive : grammar.rules->directives)
    for (StringRef keyword : directive.keywords)
      words.insert(keyword.str());
  for (const TypeInfo &type : grammar.types)
    words.insert(type.text);
  for (const AttrDefinition &definition : grammar.attributes) {
    if (definition.dialect != grammar.dialect)
      continue;
    Choices simplest = Choices::fromSeed(0);
    words.insert(generateAttribute(grammar, definition, simplest));
    for (const AttrSpec &parameter : definition.parameters)
      for (const auto &enumerant : parameter.kind.enumeration.enumerants)
        words.insert(enumerant.keyword);
  }
  words.erase("");
  return {words.begin(), words.end()};
}

/// One token, a bracketed group, a word with its group, or the rest of a line.
static StringRef pickSpan(ArrayRef<StringRef> tokens, Choices &choices) {
  size_t start = choices.below(tokens.size()), end = start + 1;
  switch (choices.below(8)) {
  case 0:
  case 1:
    break;
  case 2:
    while (end < tokens.size() && !tokens[end - 1].contains('\n'))
      ++end;
    break;
  default:
    end = endOfGroup(tokens, start);
    if (end == start + 1 && end < tokens.size() && bracketStep(tokens[end]) > 0)
      end = endOfGroup(tokens, end);
  }
  return {tokens[start].begin(),
          static_cast<size_t>(tokens[end - 1].end() - tokens[start].begin())};
}

std::string mutateTokens(StringRef text, ArrayRef<std::string> dictionary,
                         Choices &choices) {
  std::vector<StringRef> tokens = tokenize(text);
  if (tokens.empty())
    return choices.pick(dictionary);
  StringRef span = pickSpan(tokens, choices);
  std::string replacement;
  switch (choices.below(7)) {
  case 0:
  case 1:
    break;
  case 2:
    replacement = (span + (choices.oneIn(2) ? ", " : " ") + span).str();
    break;
  case 3:
    replacement = pickSpan(tokens, choices).str();
    break;
  case 4:
    replacement = (pickSpan(tokens, choices) + " " + span).str();
    break;
  case 5:
    replacement = choices.pick(dictionary) + " ";
    break;
  default:
    replacement = choices.pick(dictionary) + " " + span.str();
  }
  return text.str().replace(span.begin() - text.begin(), span.size(),
                            replacement);
}

} // namespace accfuzz
