/// A folder that is removed however this process ends.

#ifndef ACCFUZZ_SUPPORT_TEMPORARYFOLDER_H
#define ACCFUZZ_SUPPORT_TEMPORARYFOLDER_H

#include "support/Child.h"

namespace accfuzz {

class TemporaryFolder {
public:
  /// In `TMPDIR`.
  static llvm::Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder &&) = default;
  ~TemporaryFolder();

  std::string path;

private:
  TemporaryFolder() = default;

  /// Makes the folder and removes it, since a killed process cannot.
  std::unique_ptr<Child> keeper;
};

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_TEMPORARYFOLDER_H
