#include "triage/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

Expected<std::string> readFile(const Twine &path) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!buffer)
    return createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

// `llvm::writeToOutput` renames before it looks for a write error.
Error writeFile(const Twine &path, StringRef contents) {
  // A device, pipe or link must be written through, not replaced.
  sys::fs::file_type type = sys::fs::get_file_type(path, /*Follow=*/false);
  bool isReplaced =
      type == sys::fs::file_type::regular_file || !sys::fs::exists(path);
  std::string written = (path + (isReplaced ? ".partial" : "")).str();
  std::error_code error;
  raw_fd_ostream stream(written, error);
  if (!error) {
    stream << contents;
    stream.close();
    error = stream.error();
    stream.clear_error();
  }
  if (!error && isReplaced)
    error = sys::fs::rename(written, path);
  if (error && isReplaced)
    std::ignore = sys::fs::remove(written);
  return error ? createFileError(path, error) : Error::success();
}

Expected<std::vector<std::string>> listFolder(const Twine &folder,
                                              bool recursive) {
  std::vector<std::string> paths;
  std::error_code error;
  for (sys::fs::recursive_directory_iterator
           entry(folder, error, /*follow_symlinks=*/false),
       end;
       entry != end && !error; entry.increment(error)) {
    if (!recursive)
      entry.no_push();
    if (!recursive || !sys::fs::is_directory(entry->path()))
      paths.push_back(entry->path());
  }
  if (error)
    return createFileError(folder, error);
  sort(paths);
  return paths;
}

std::string prettyJson(const json::Value &value) {
  return formatv("{0:2}\n", value);
}

json::Value jsonText(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

json::Value jsonTexts(const std::map<std::string, std::string> &texts) {
  json::Object object;
  for (const auto &[key, text] : texts)
    object[jsonText(key).getAsString()->str()] = jsonText(text);
  return object;
}

std::string shellQuoted(StringRef text) {
  if (!text.empty() && all_of(text, [](char c) {
        return isAlnum(c) || StringRef("_-+./=:,").contains(c);
      }))
    return text.str();
  return "'" + absl::StrReplaceAll(text.str(), {{"'", "'\\''"}}) + "'";
}

} // namespace accfuzz
