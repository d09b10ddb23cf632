#include "fuzzers/IsolatedRunner.h"

#include "support/Isolated.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

constexpr int patienceMilliseconds = 3000;

IsolatedRunner::IsolatedRunner(TargetRunner &runner, const StringSet<> &known)
    : runner(runner), known(known),
      sharedCounters(allocateShared<uint8_t>(edgeCounters().size())) {
  preloadSymbols();
}

void IsolatedRunner::serve(Channel &channel) {
  enforceLimits(fuzzTargetLimits);
  unsigned startMegabytes = peakMegabytes();
  while (std::optional<std::string> input = channel.receive<std::string>(-1)) {
    std::ranges::fill(edgeCounters(), 0);
    Trial trial = runTrial(runner, arrayRefFromStringRef(*input), known);
    std::ranges::copy(edgeCounters(), sharedCounters);
    trial.isCorrupt |= !trial.suspects.empty() ||
                       peakMegabytes() > startMegabytes + maxGrowthMegabytes;
    channel.send(trial);
  }
}

Expected<Trial> IsolatedRunner::run(ArrayRef<uint8_t> bytes) {
  bool isFresh = !child;
  if (isFresh)
    child.emplace([&](Channel &channel) { serve(channel); });
  child->channel.send(toStringRef(bytes).str());
  std::optional<Trial> trial = child->channel.receive<Trial>(
      isFresh ? patienceFor(fuzzTargetLimits).count() : patienceMilliseconds);
  std::string end = trial ? "" : child->kill().description;
  if (!trial || trial->isCorrupt)
    child.reset();
  // Earlier inputs may have killed it, or left it waiting for a lock.
  if (!trial)
    return isFresh ? createStringError("accfuzz's child process ended early: " +
                                       end)
                   : run(bytes);
  std::copy_n(sharedCounters, edgeCounters().size(), edgeCounters().begin());
  return std::move(*trial);
}

} // namespace accfuzz
