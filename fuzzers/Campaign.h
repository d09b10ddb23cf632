/// Runs the targets on several cores, and turns what they see into findings.

#ifndef ACCFUZZ_FUZZERS_CAMPAIGN_H
#define ACCFUZZ_FUZZERS_CAMPAIGN_H

#include "fuzzers/Target.h"
#include "triage/Triager.h"

namespace accfuzz {

/// A target, on the linked MLIR or on one of the tools.
struct Assignment {
  const Target *target;
  Triager *triager;
};

struct CampaignOptions {
  std::vector<Assignment> assignments;
  double seconds = 60;
  /// A budget in cases; zero for none.
  uint64_t runs = 0;
  unsigned jobs = 1;
  unsigned seed = 1;
  bool usesSeeds = true;

  /// Called a few times a second. Returning false ends the campaign early.
  std::function<bool(double elapsedSeconds)> onProgress;
  std::function<void(const Finding &)> onFinding;
  /// Gets the reason why a part of the job was not done.
  std::function<void(const llvm::Twine &)> complain;
};

/// `store` is that of each triager. Fails only if it cannot write or fork, or
/// if a tool breaks.
llvm::Error runCampaign(Store &store, const CampaignOptions &options);

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_CAMPAIGN_H
