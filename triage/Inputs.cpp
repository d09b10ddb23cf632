#include "triage/Inputs.h"

#include "generators/Tokens.h"
#include "triage/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

bool isBytecode(StringRef contents) { return contents.starts_with("ML\xefR"); }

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

Expected<std::vector<Chunk>> splitIntoChunks(StringRef path,
                                             StringRef contents) {
  if (isBytecode(contents))
    return std::vector{Chunk{contents.str()}};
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
      chunks.push_back({.lineOffset = lineCount});
      continue;
    }
    (chunks.back().contents += line) += '\n';
    chunks.back().expectsError |=
        line.split("//").second.contains("expected-error");
  }
  for (const Chunk &chunk : chunks)
    if (nestingDepth(chunk.contents) > maxInputNesting)
      return refuse(path, formatv("brackets nest deeper than the limit of {0}",
                                  maxInputNesting));
  return chunks;
}

Limits scaledFor(size_t inputBytes, Limits limits) {
  size_t megabytes = inputBytes >> 20;
  limits.seconds *= 1 + megabytes;
  limits.megabytes += 200 * megabytes;
  return limits;
}

} // namespace accfuzz
