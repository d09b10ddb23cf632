/// Files and folders, with errors that name them.

#ifndef ACCFUZZ_SUPPORT_FILES_H
#define ACCFUZZ_SUPPORT_FILES_H

#include "support/portable/Process.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace accfuzz {

/// Takes a problem that does not stop the rest of the work.
using Complain = llvm::function_ref<void(const llvm::Twine &)>;

/// Success if there is no error.
llvm::Error fileError(const llvm::Twine &path, std::error_code error);

llvm::Expected<std::string> readFile(const llvm::Twine &path);

/// As `replaceFile`.
llvm::Error writeFile(const llvm::Twine &path, llvm::StringRef contents);

/// With its parents, and as the umask says.
llvm::Error makeFolder(const llvm::Twine &path);

/// The entries of a folder, sorted.
llvm::Expected<std::vector<std::string>> listFolder(const llvm::Twine &folder);

/// Visits all below `folder` in order, through links and each folder once.
/// `visit` says whether to go into an entry that is a folder.
void walkFolder(const std::string &folder,
                llvm::function_ref<bool(const std::string &)> visit,
                Complain complain);

/// In `TMPDIR`. It is removed however this process ends.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();

  /// One of these is empty.
  std::string path, error;

private:
  /// Makes the folder and removes it, since a killed process cannot.
  Process keeper;
};

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_FILES_H
