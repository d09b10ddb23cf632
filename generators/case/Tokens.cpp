#include "generators/case/Tokens.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static bool isWordCharacter(char c) {
  return isAlnum(c) || c == '_' || c == '.' || c == '$';
}

bool isBareIdentifier(StringRef name) {
  return !name.empty() && (isAlpha(name[0]) || name[0] == '_') &&
         all_of(name, isWordCharacter);
}

static size_t tokenLength(StringRef text) {
  if (text.starts_with("//"))
    return text.find_first_of("\r\n");
  if (text.starts_with("->") || text.starts_with(">=") ||
      text.starts_with("<="))
    return 2;
  if (text[0] == '"') {
    size_t end = 1;
    while (end < text.size() && text[end] != '"' && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  if (isWordCharacter(text[0]) || StringRef("%^#!@").contains(text[0]))
    return text.find_if_not(isWordCharacter, 1);
  return 1;
}

StringRef takeToken(StringRef &text) {
  StringRef rest = text.substr(tokenLength(text)).ltrim();
  StringRef token = text.drop_back(rest.size());
  text = rest;
  return token;
}

std::vector<StringRef> tokenize(StringRef text) {
  std::vector<StringRef> tokens;
  while (!text.empty())
    tokens.push_back(takeToken(text));
  return tokens;
}

int bracketStep(StringRef token) {
  if (token.size() > 1 && token[1] == '=')
    return 0;
  switch (token[0]) {
  case '(':
  case '[':
  case '{':
  case '<':
    return 1;
  case ')':
  case ']':
  case '}':
  case '>':
    return -1;
  default:
    return 0;
  }
}

size_t endOfGroup(ArrayRef<StringRef> tokens, size_t start) {
  int depth = 0;
  for (size_t i = start; i < tokens.size(); ++i) {
    depth += bracketStep(tokens[i]);
    if (depth <= 0)
      return i + 1;
  }
  return start + 1;
}

StringRef leadingGroup(StringRef text) {
  StringRef rest = text;
  int depth = 0;
  while (!rest.empty()) {
    depth += bracketStep(takeToken(rest));
    if (depth <= 0)
      break;
  }
  return text.drop_back(rest.size()).rtrim();
}

unsigned nestingDepth(StringRef text) {
  int depth = 0, deepest = 0;
  while (!text.empty()) {
    depth = std::max(0, depth + bracketStep(takeToken(text)));
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

SmallVector<StringRef> listElements(StringRef list) {
  StringRef rest =
      list.starts_with("[") ? list.drop_front() : list.split(':').second;
  rest = rest.substr(0, rest.size() - 1).trim();
  SmallVector<StringRef> elements;
  int depth = 0;
  for (StringRef start = rest; !rest.empty();) {
    StringRef token = takeToken(rest);
    depth += bracketStep(token);
    if (depth == 0 && token[0] == ',') {
      elements.push_back(start.drop_back(rest.size() + token.size()));
      start = rest;
    } else if (rest.empty()) {
      elements.push_back(start);
    }
  }
  return elements;
}

std::string listText(ArrayRef<std::string> elements, StringRef open,
                     StringRef close) {
  return elements.empty() ? "" : (open + join(elements, ", ") + close).str();
}

std::string withElements(StringRef list, ArrayRef<StringRef> elements) {
  if (list.starts_with("["))
    return "[" + join(elements, ", ") + "]";
  std::string head = list.take_front(list.find_first_of(":>")).str();
  return head + (elements.empty() ? "" : ": ") + join(elements, ", ") + ">";
}

std::string denseI32Array(ArrayRef<int32_t> numbers) {
  std::string list = join(map_range(numbers, itostr), ", ");
  return "array<i32" + (list.empty() ? "" : ": " + list) + ">";
}

} // namespace accfuzz
