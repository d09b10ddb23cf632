/// Supervises the workers that run the targets, and those that triage what they
/// see.

#ifndef ACCFUZZ_FUZZERS_CAMPAIGN_H
#define ACCFUZZ_FUZZERS_CAMPAIGN_H

#include "fuzzers/Target.h"
#include "triage/Triage.h"
#include <chrono>

namespace accfuzz {

/// A target, on one of the compilers.
struct Assignment {
  const Target *target;
  const Triage *triage;
};

struct CampaignOptions {
  std::vector<Assignment> assignments;
  /// `seconds` count from here.
  std::chrono::steady_clock::time_point began =
      std::chrono::steady_clock::now();
  double seconds = 60;
  /// A budget in cases; zero for none.
  uint64_t runs = 0;
  unsigned jobs = 1;
  unsigned seed = 1;
  bool usesSeeds = true;

  /// Called a few times a second. Returning false ends the campaign at once.
  std::function<bool(double elapsedSeconds)> onProgress;
  std::function<void(const Finding &)> onFinding;
  /// Gets the reason why a part of the job was not done.
  std::function<void(const llvm::Twine &)> complain;
};

/// Returns how many of the observations that it has left in `store.pending` may
/// be new. Fails only if it cannot write, or if a tool breaks.
llvm::Expected<size_t> runCampaign(Store &store,
                                   const CampaignOptions &options);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_CAMPAIGN_H
