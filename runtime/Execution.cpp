#include "runtime/Execution.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace accfuzz {

const char *toString(Execution::Status status) {
  static constexpr std::array names = {"finished", "undefined behaviour",
                                       "unsupported", "step limit"};
  return names[static_cast<size_t>(status)];
}

std::string toString(const TraceEvent &event) {
  static constexpr std::array names = {"allocate", "free",   "to-device",
                                       "to-host",  "launch", "loop",
                                       "call",     "wait",   "configure"};
  return names[static_cast<size_t>(event.kind)] + (" " + event.detail);
}

template <typename Range, typename Show>
static std::optional<std::string>
firstDifference(const std::string &what, const Range &expected,
                const Range &actual, Show show) {
  auto [left, right] = std::mismatch(expected.begin(), expected.end(),
                                     actual.begin(), actual.end());
  if (left == expected.end() && right == actual.end())
    return std::nullopt;
  auto quote = [&](auto position, const Range &range) -> std::string {
    return position == range.end() ? "nothing" : "`" + show(*position) + "`";
  };
  return what + " " + std::to_string(left - expected.begin() + 1) +
         ": expected " + quote(left, expected) + ", got " +
         quote(right, actual);
}

/// Without LLVM, since a bundle's runner compares too.
static std::vector<std::string_view> lines(std::string_view text) {
  std::vector<std::string_view> result;
  for (size_t begin = 0; begin <= text.size();
       begin += result.back().size() + 1)
    result.push_back(text.substr(begin, text.find('\n', begin) - begin));
  return result;
}

std::optional<std::string> compareResults(const Execution &expected,
                                          const Execution &actual) {
  if (expected.status != actual.status)
    return std::string("expected ") + toString(expected.status) + ", got " +
           toString(actual.status) +
           (actual.reason.empty() ? "" : ": " + actual.reason);
  auto text = [](std::string_view value) { return std::string(value); };
  if (auto difference = firstDifference("output line", lines(expected.output),
                                        lines(actual.output), text))
    return difference;
  if (auto difference = firstDifference("returned value", expected.returned,
                                        actual.returned, text))
    return difference;
  return firstDifference("memory", expected.memory, actual.memory,
                         [](const MemoryContents &contents) {
                           return contents.name + " = " + contents.elements;
                         });
}

std::optional<std::string> compareTraces(const Execution &expected,
                                         const Execution &actual) {
  return firstDifference(
      "trace event", expected.trace, actual.trace,
      [](const TraceEvent &event) { return toString(event); });
}

} // namespace accfuzz
