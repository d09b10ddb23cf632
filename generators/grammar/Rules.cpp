#include "generators/Rules.h"

#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

SmallVector<StringRef> ClauseRule::members() const {
  SmallVector<StringRef> named;
  for (StringRef member : {keywordOnly, operands, values, deviceTypes, segments,
                           argumentKinds, devnum})
    if (!member.empty())
      named.push_back(member);
  return named;
}

StringRef ClauseRule::roleOf(StringRef member) const {
  if (member.empty())
    return "";
  if (member == keywordOnly)
    return "the keyword-only device types";
  if (member == operands || member == values)
    return "the arguments";
  if (member == deviceTypes)
    return "the arguments' device types";
  if (member == segments)
    return "the segments";
  if (member == argumentKinds)
    return "the argument kinds";
  return member == devnum ? "the devnum flags" : "";
}

const DirectiveRule *Rules::directive(StringRef name) const {
  for (const DirectiveRule &rule : directives)
    if (rule.name == name)
      return &rule;
  return nullptr;
}

bool Rules::isDefault(StringRef property, StringRef text) const {
  return any_of(defaults, [&](const DefaultRule &rule) {
    if (rule.property != property)
      return false;
    if (text.starts_with("#"))
      return text.rtrim(">)").ends_with(rule.text);
    if (!text.starts_with("array<") && !text.starts_with("["))
      return text == rule.text;
    return all_of(listElements(text),
                  [&](StringRef element) { return element == rule.text; });
  });
}

} // namespace accfuzz
