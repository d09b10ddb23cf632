#include "support/portable/ReplaceFile.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace accfuzz {

namespace fs = std::filesystem;

static std::error_code lastError() { return {errno, std::generic_category()}; }

static std::error_code writeAndClose(int file, std::string_view contents) {
  if (file < 0)
    return lastError();
  std::error_code error;
  while (!contents.empty() && !error) {
    ssize_t size =
        TEMP_FAILURE_RETRY(write(file, contents.data(), contents.size()));
    if (size < 0)
      error = lastError();
    else
      contents.remove_prefix(size);
  }
  return close(file) != 0 && !error ? lastError() : error;
}

/// `old` is null if there is no such file yet.
static std::error_code renameOver(const fs::path &path,
                                  std::string_view contents,
                                  const struct stat *old) {
  fs::path draft;
  int file = -1;
  for (unsigned number = getpid(); file < 0; ++number) {
    draft = path.parent_path() / (".accfuzz-" + std::to_string(number));
    file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno != EEXIST)
      return lastError();
  }
  if (old) {
    // Only root may give a file away, and only some file systems have modes.
    std::ignore = fchown(file, old->st_uid, old->st_gid);
    fchmod(file, old->st_mode & ALLPERMS);
  }
  std::error_code error = writeAndClose(file, contents);
  if (!error)
    fs::rename(draft, path, error);
  if (error)
    unlink(draft.c_str());
  return error;
}

std::error_code replaceFile(const std::string &path,
                            std::string_view contents) {
  struct stat old = {}, stream = {};
  bool exists = stat(path.c_str(), &old) == 0;
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT)
    return lastError();
  for (int own : {STDOUT_FILENO, STDERR_FILENO})
    if (exists && fstat(own, &stream) == 0 && stream.st_dev == old.st_dev &&
        stream.st_ino == old.st_ino)
      return writeAndClose(dup(own), contents);
  if (exists && !S_ISREG(old.st_mode))
    return writeAndClose(open(path.c_str(), O_WRONLY | O_CLOEXEC), contents);

  // Link by link, since the last may point at nothing yet.
  fs::path target = path;
  for (std::error_code error; fs::is_symlink(target, error);)
    target = target.parent_path() / fs::read_symlink(target, error);
  // An interrupt waits, so that it leaves no draft behind.
  sigset_t all, earlier;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &earlier);
  std::error_code error = renameOver(target, contents, exists ? &old : nullptr);
  sigprocmask(SIG_SETMASK, &earlier, nullptr);
  return error;
}

} // namespace accfuzz
