/// A campaign's folder. Every change to it is one rename, so whenever the
/// process dies, each finding is whole or absent.

#ifndef ACCFUZZ_TRIAGE_STORE_H
#define ACCFUZZ_TRIAGE_STORE_H

#include "triage/Finding.h"
#include "triage/Statistics.h"

namespace accfuzz {

struct CampaignRecord {
  std::string folder;
  std::vector<Finding> findings;
  Statistics statistics;

  static bool existsIn(const llvm::Twine &folder);
  /// Needs no lock, so a running campaign can be read.
  static llvm::Expected<CampaignRecord> read(llvm::StringRef folder, Warn warn);

  Finding *find(llvm::StringRef signature);
  std::string folderOf(const Finding &finding) const;
};

/// The one writer of a folder.
class Store : public CampaignRecord {
public:
  /// Creates the folder or resumes it. Fails if another process has it open.
  static llvm::Expected<std::unique_ptr<Store>> open(llvm::StringRef folder,
                                                     Warn warn);
  Store(const Store &) = delete;
  ~Store();

  llvm::Error add(Finding finding);
  /// Rewrites `finding.json` of one of `findings`.
  llvm::Error update(const Finding &finding) const;
  llvm::Error saveStatistics() const;

private:
  explicit Store(int lock) : lock(lock) {}

  int lock;
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_STORE_H
