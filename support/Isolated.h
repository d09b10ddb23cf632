/// Runs guarded work in child processes, where a crash is safe and believable.

#ifndef ACCFUZZ_SUPPORT_ISOLATED_H
#define ACCFUZZ_SUPPORT_ISOLATED_H

#include "support/Guard.h"
#include "support/portable/Tasks.h"
#include "llvm/Support/Error.h"
#include <sys/mman.h>

namespace accfuzz {

/// A child watches its own CPU time. After this long by the clock it no longer
/// can.
inline std::chrono::milliseconds patienceFor(Limits limits) {
  return std::chrono::seconds(
      static_cast<int>(std::min(60 + 20 * limits.seconds, 1e6)));
}

/// The result of `work` for each index, or an error if its process died. A
/// child is replaced after each crash, so that none taints the next item.
template <typename Work, typename T = std::invoke_result_t<Work, size_t>>
std::vector<llvm::Expected<T>> mapIsolated(size_t count, Limits limits,
                                           const Work &work, unsigned jobs = 1,
                                           bool keepsOutput = false) {
  std::vector<llvm::Expected<T>> results;
  results.reserve(count);
  for (const TaskOutcome &outcome :
       runTasks({.count = count,
                 .jobs = jobs,
                 .timeout = patienceFor(limits),
                 .start = [&] { return enforceLimits(limits), std::string(); },
                 .run =
                     [&](size_t index, bool &isLast) {
                       unsigned earlier = crashCount();
                       std::string answer = encoded(work(index));
                       isLast = crashCount() != earlier;
                       return answer;
                     },
                 .beforeRestart = preloadSymbols,
                 .retries = true,
                 .keepsOutput = keepsOutput}))
    if (outcome.status == TaskOutcome::Status::Answered)
      results.emplace_back(decoded<T>(outcome.text));
    else
      results.emplace_back(llvm::createStringError(
          "its child process ended early: " + outcome.text));
  return results;
}

/// Zeroed memory that children share with this process, for as long as it
/// lives.
template <typename T>
T *allocateShared(size_t count) {
  void *memory = mmap(nullptr, count * sizeof(T) + 1, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    llvm::report_bad_alloc_error("no shared memory");
  return static_cast<T *>(memory);
}

/// Nothing if the process died.
template <typename Work>
auto runIsolated(Limits limits, const Work &work) {
  return llvm::expectedToOptional(
      std::move(mapIsolated(1, limits, [&](size_t) { return work(); })[0]));
}

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_ISOLATED_H
