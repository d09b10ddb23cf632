/// A campaign's folder. Every change to it is one rename, so whenever the
/// process dies, each finding is whole or absent. What a user has put there
/// stays.

#ifndef ACCFUZZ_TRIAGE_STORE_STORE_H
#define ACCFUZZ_TRIAGE_STORE_STORE_H

#include "triage/store/Finding.h"
#include "triage/store/Statistics.h"

namespace accfuzz {

/// A failure as somebody saw it, before triage. Its `fault.input` is set.
struct Observation {
  Fault fault;
  /// Those of the `Examiner`, and the target's row in the statistics.
  std::string dialect = {}, flags = {}, target = {};
  /// Campaign seconds.
  double seenAfter = 0;
};

/// Unless the same fault is there already.
void addPending(std::vector<Observation> &pending, const Observation &added);

struct CampaignRecord {
  std::string folder;
  std::vector<Finding> findings;
  Statistics statistics;
  /// What still waits for triage.
  std::vector<Observation> pending;
  /// Why `campaign.json` could not be read; empty if it could.
  std::string damage;

  static bool existsIn(const llvm::Twine &folder);
  /// Needs no lock, so a running campaign can be read.
  static llvm::Expected<CampaignRecord> read(llvm::StringRef folder,
                                             Complain complain);

  /// The finding with one of these signatures, as its own or as `sameAs`.
  Finding *find(llvm::StringRef signature, llvm::StringRef sameAs = {});
};

/// The one writer of a folder.
class Store : public CampaignRecord {
public:
  /// Creates the folder or resumes it. Fails if another process has it open.
  static llvm::Expected<std::unique_ptr<Store>> open(llvm::StringRef folder,
                                                     Complain complain);
  Store(const Store &) = delete;
  ~Store();

  /// One that has a `folder` is copied with all that is in it.
  llvm::Error add(Finding finding);
  /// Calls `change` on one of `findings`, and writes only what that changed. A
  /// file that somebody has edited stays as it is.
  llvm::Error update(Finding &finding, llvm::function_ref<void()> change) const;
  /// Gives a stored finding what a user has added to another copy of it.
  llvm::Error keepNotes(Finding &stored, const Finding &copy) const;
  /// With `pending`.
  llvm::Error saveStatistics() const;

private:
  explicit Store(int lock) : lock(lock) {}

  int lock;
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_STORE_STORE_H
