#include "support/Files.h"

#include "support/portable/ReplaceFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <set>
#include <sys/prctl.h>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

Error fileError(const Twine &path, std::error_code error) {
  return error ? createFileError(path, error) : Error::success();
}

Expected<std::string> readFile(const Twine &path) {
  auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!buffer)
    return createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

Error writeFile(const Twine &path, StringRef contents) {
  return fileError(path, replaceFile(path.str(), contents));
}

Error makeFolder(const Twine &path) {
  std::error_code error =
      sys::fs::create_directories(path, true, sys::fs::all_all);
  if (!error && !sys::fs::is_directory(path))
    error = std::make_error_code(std::errc::not_a_directory);
  return fileError(path, error);
}

Expected<std::vector<std::string>> listFolder(const Twine &folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error), end;
       entry != end && !error; entry.increment(error))
    paths.push_back(entry->path());
  if (error)
    return createFileError(folder, error);
  sort(paths);
  return paths;
}

void walkFolder(const std::string &folder,
                function_ref<bool(const std::string &)> visit,
                Complain complain) {
  std::set<sys::fs::UniqueID> seen;
  auto enter = [&](auto &self, const std::string &path) -> void {
    if (sys::fs::UniqueID id;
        !sys::fs::getUniqueID(path, id) && !seen.insert(id).second)
      return;
    Expected<std::vector<std::string>> entries = listFolder(path);
    if (!entries)
      return complain(toString(entries.takeError()));
    for (const std::string &entry : *entries)
      // A link to nothing may have been meant for a whole folder of inputs.
      if (sys::fs::file_status status;
          Error error = fileError(entry, sys::fs::status(entry, status)))
        complain(toString(std::move(error)));
      else if (visit(entry) && is_directory(status))
        self(self, entry);
  };
  enter(enter, folder);
}

using PathOrError = std::pair<std::string, std::string>;

static void keepFolder(Channel &channel) {
  setsid();
  prctl(PR_SET_PDEATHSIG, 0);
  std::signal(SIGTERM, SIG_IGN);
  SmallString<128> path;
  if (std::error_code error = sys::fs::createUniqueDirectory("accfuzz", path))
    return channel.send(PathOrError("", error.message()));
  channel.send(PathOrError(path, ""));
  channel.receive<bool>(-1);
  std::ignore = sys::fs::remove_directories(path);
}

TemporaryFolder::TemporaryFolder() : keeper(keepFolder, /*keepsOutput=*/true) {
  std::optional<PathOrError> reply = keeper.channel.receive<PathOrError>(-1);
  std::tie(path, error) =
      reply ? *reply : PathOrError("", keeper.kill().description);
  if (path.empty())
    error = "cannot make a temporary folder: " + error;
}

TemporaryFolder::~TemporaryFolder() {
  keeper.channel.send(true);
  keeper.wait();
}

} // namespace accfuzz
