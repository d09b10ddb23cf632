#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

constexpr int maxJsonNesting = 256;

Expected<json::Value> parseJson(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  bool isInString = false;
  int depth = 0;
  for (size_t i = 0; i < text.size() && depth <= maxJsonNesting; ++i) {
    char c = text[i];
    i += c == '\\';
    isInString ^= c == '"';
    if (!isInString)
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  if (depth > maxJsonNesting)
    return createStringError("nests deeper than the limit of " +
                             Twine(maxJsonNesting));
  return json::parse(text);
}

std::string prettyJson(const json::Value &value) {
  return formatv("{0:2}\n", value);
}

std::string asUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

json::Value jsonTexts(const std::map<std::string, std::string> &texts) {
  json::Object object;
  for (const auto &[key, text] : texts)
    object[asUtf8(key)] = asUtf8(text);
  return object;
}

std::string shellQuoted(StringRef text) {
  if (!text.empty() && all_of(text, [](char c) {
        return isAlnum(c) || StringRef("_-+./=:,").contains(c);
      }))
    return text.str();
  return "'" + absl::StrReplaceAll(text.str(), {{"'", "'\\''"}}) + "'";
}

std::string requoted(StringRef line) {
  std::string words;
  while (!(line = line.ltrim()).empty()) {
    std::string word;
    while (!line.empty() && !isSpace(line[0])) {
      bool isQuoted = line.consume_front("'");
      if (!isQuoted)
        line.consume_front("\\");
      StringRef part = line.take_front(isQuoted ? line.find('\'') : 1);
      word += part;
      line = line.substr(part.size() + isQuoted);
    }
    words += " " + shellQuoted(word);
  }
  return words;
}

std::string forTerminal(StringRef text, StringRef margin) {
  std::string result = margin.str();
  for (char c : text.rtrim()) {
    bool isControl = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    result +=
        c == '\n' ? "\n" + margin.str() : std::string(1, isControl ? '?' : c);
  }
  return result;
}

} // namespace accfuzz
