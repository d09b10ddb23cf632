#include "generators/case/Tokens.h"
#include "triage/reduce/Reducer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    lines.push_back(
        text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

void reduceTokens(std::string text, StillFails stillFails,
                  function_ref<bool()> hasTime) {
  std::vector<StringRef> (*divide)(StringRef) = nullptr;
  std::vector<StringRef> pieces;
  auto remove = [&](size_t start, size_t length) {
    std::string candidate(text.c_str(), pieces[start].begin());
    // Neighbours must not run together into one token.
    if (!candidate.empty() && isAlnum(candidate.back()) &&
        isAlnum(*pieces[start + length - 1].end()))
      candidate += ' ';
    candidate.append(pieces[start + length - 1].end(),
                     text.c_str() + text.size());
    if (candidate.size() >= text.size() || !stillFails(candidate))
      return false;
    text = std::move(candidate);
    pieces = divide(text);
    return true;
  };
  auto size = [&] { return pieces.size(); };

  for (size_t before = SIZE_MAX; text.size() < before && hasTime();) {
    before = text.size();
    pieces = (divide = linesOf)(text);
    removeRuns(size, remove, hasTime);
    // A clause is a word and its group; the group may also go alone.
    pieces = (divide = tokenize)(text);
    for (size_t i = pieces.size(); i-- > 0 && hasTime();) {
      size_t end = i < pieces.size() ? endOfGroup(pieces, i) : 0;
      if (end > i + 1 && !(i > 0 && remove(i - 1, end - i + 1)))
        remove(i, end - i);
    }
    removeRuns(size, remove, hasTime);
    // Runs that the halving steps over, such as `%0 =` and `, %1 : i32`.
    for (size_t length : {2, 3, 4, 5})
      for (size_t i = 0; i + length <= pieces.size() && hasTime(); ++i)
        remove(i, length);
  }
  // An empty file stands for an empty module, and does not look like one.
  StringRef rest = StringRef(text).trim();
  stillFails(rest.empty() ? "module {}\n" : rest.str() + "\n");
}

} // namespace accfuzz
