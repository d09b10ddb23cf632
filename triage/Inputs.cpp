#include "triage/Inputs.h"

#include "generators/case/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace accfuzz {

bool isBytecode(StringRef contents) { return contents.starts_with("ML\xefR"); }

bool isFortranFile(StringRef path) {
  return is_contained({".f", ".for", ".f90", ".f95", ".f03", ".f08"},
                      sys::path::extension(path).lower());
}

bool usesFir(StringRef text) {
  if (!text.contains("fir."))
    return false;
  for (text = text.ltrim(); !text.empty();) {
    StringRef token = takeToken(text);
    // An attribute's name, such as `fir.bindc_name`, needs no dialect.
    if (StringRef name = token.ltrim("!#\"");
        (name.starts_with("fir.") || name.starts_with("hlfir.")) &&
        (name != token || !StringRef("=,}").contains(text.take_front(1))))
      return true;
  }
  return false;
}

static Error refuse(StringRef path, const Twine &why) {
  return createFileError(path, createStringError(why));
}

Expected<std::string> readInput(StringRef path) {
  Expected<sys::fs::file_t> file = path == "-"
                                       ? sys::fs::getStdinHandle()
                                       : sys::fs::openNativeFileForRead(path);
  if (!file)
    return createFileError(path, file.takeError());
  // Piece by piece, since a pipe or device may never end.
  std::string contents;
  char piece[1 << 16];
  Expected<size_t> size = 1;
  while (size && *size > 0 && contents.size() <= maxInputBytes) {
    size = sys::fs::readNativeFile(*file, piece);
    if (size)
      contents.append(piece, *size);
  }
  if (path != "-")
    std::ignore = sys::fs::closeFile(*file);
  if (!size)
    return createFileError(path, size.takeError());
  if (contents.size() > maxInputBytes)
    return refuse(
        path, formatv("larger than the limit of {0} MiB", maxInputBytes >> 20));
  return contents;
}

static bool holdsOnlyComments(StringRef text) {
  for (text = text.ltrim(); !text.empty();)
    if (!takeToken(text).starts_with("//"))
      return false;
  return true;
}

/// In an `expected-error-re` comment, each `{{…}}` is a regular expression.
static std::string patternFor(StringRef expected) {
  std::string pattern;
  while (!expected.empty()) {
    auto [literal, rest] = expected.split("{{");
    auto [expression, after] = rest.split("}}");
    pattern += Regex::escape(literal) +
               (expression.empty() ? "" : "(" + expression.str() + ")");
    expected = after;
  }
  return pattern;
}

bool Chunk::expects(StringRef rejection) const {
  static const Regex comment(
      "//.*expected-error(-re)? *(@([-+][0-9]+|[a-z]+))? *[{][{](.+)[}][}]");
  SmallVector<StringRef> lines, groups;
  StringRef(contents).split(lines, '\n');
  // An error at a location that the input spells out has no line.
  int errorLine = 0;
  StringRef(rejection).consumeInteger(10, errorLine);
  for (auto [index, line] : enumerate(lines)) {
    if (!line.contains("expected-error") || !comment.match(line, &groups))
      continue;
    int offset = 0, step = (groups[3] == "below") - (groups[3] == "above");
    groups[3].ltrim('+').getAsInteger(10, offset);
    size_t meant = index + offset + step;
    while (
        step && meant < lines.size() &&
        (lines[meant].trim().empty() || lines[meant].ltrim().starts_with("//")))
      meant += step;
    if ((errorLine == 0 || std::cmp_equal(meant + 1, errorLine)) &&
        (groups[1].empty() ? rejection.contains(groups[4])
                           : Regex(patternFor(groups[4])).match(rejection)))
      return true;
  }
  return false;
}

std::string Chunk::whyUnchecked(const Plan &plan,
                                const Verdict &verdict) const {
  if (isFromFortran && verdict.contents != Contents::DialectOps)
    return "it has no OpenACC directive";
  if (verdict.contents == Contents::Nothing)
    return "it holds no op";
  for (const Oracle *oracle : plan.named)
    if (auto reason = verdict.unchecked.find(oracle->name.str());
        reason != verdict.unchecked.end())
      return reason->second;
  return {};
}

Error checkNesting(StringRef path, StringRef contents) {
  if (isBytecode(contents) || nestingDepth(contents) <= maxInputNesting)
    return Error::success();
  return refuse(path, formatv("brackets nest deeper than the limit of {0}",
                              maxInputNesting));
}

Expected<std::vector<Chunk>> splitIntoChunks(StringRef path,
                                             StringRef contents) {
  if (isBytecode(contents))
    return std::vector{
        Chunk{.contents = contents.str(), .end = contents.size()}};
  const char *start = contents.begin();
  contents.consume_front("\xEF\xBB\xBF");
  if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF"))
    return refuse(path, "is UTF-16, and MLIR reads only UTF-8");
  if (holdsOnlyComments(contents))
    return refuse(path, contents.trim().empty() ? "is empty"
                                                : "is empty but for comments");

  std::vector<Chunk> chunks(1);
  unsigned lineCount = 0;
  for (StringRef line : split(contents, '\n')) {
    ++lineCount;
    if (line.trim().starts_with("// -----") &&
        line.trim().drop_front(3).ltrim('-').empty()) {
      size_t next = std::min(line.end() + 1, contents.end()) - start;
      chunks.push_back({.lineOffset = lineCount, .begin = next, .end = next});
      continue;
    }
    (chunks.back().contents += line) += '\n';
    chunks.back().end = std::min(line.end() + 1, contents.end()) - start;
  }
  for (const Chunk &chunk : chunks)
    if (Error error = checkNesting(path, chunk.contents))
      return error;
  return chunks;
}

Limits scaledFor(size_t inputBytes, Limits limits) {
  size_t megabytes = inputBytes >> 20;
  limits.seconds *= 1 + megabytes;
  limits.megabytes += 200 * megabytes;
  return limits;
}

} // namespace accfuzz
