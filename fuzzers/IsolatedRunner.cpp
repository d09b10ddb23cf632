#include "fuzzers/IsolatedRunner.h"

#include "triage/Examiner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

// libFuzzer's counters. Other engines keep theirs in shared memory already.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] uint8_t __start___sancov_cntrs[],
    __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier)

namespace accfuzz {

/// A hang is seen twice, and both must fit into OSS-Fuzz's 25 seconds.
constexpr Limits limits{.seconds = 5, .megabytes = 2048};
constexpr int patienceMilliseconds = 3000;
constexpr unsigned maxGrowthMegabytes = 384;

static MutableArrayRef<uint8_t> counters() {
  return {__start___sancov_cntrs, __stop___sancov_cntrs};
}

static void require(bool hasWorked) {
  if (!hasWorked)
    ExitOnError("accfuzz: cannot start a process: ",
                2)(errorCodeToError(errnoAsErrorCode()));
}

IsolatedRunner::IsolatedRunner(TargetRunner &runner) : runner(runner) {
  void *memory = mmap(nullptr, counters().size() + 1, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED);
  sharedCounters = static_cast<uint8_t *>(memory);
  preloadSymbols();
}

void IsolatedRunner::start() {
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0);
  close(std::exchange(channel, ends[0]));
  child = ExitOnError("accfuzz: ", 2)(
      Child::start([&](Child::Send send) { serve(ends[1], send); }));
  close(ends[1]);
}

void IsolatedRunner::serve(int inputs, Child::Send send) {
  describeStacks(false);
  showSanitizerReports(false);
  enforceLimits(limits);
  unsigned startMegabytes = peakMegabytes();
  std::vector<uint8_t> buffer(1 << 16);
  for (ssize_t size;
       (size = sys::RetryAfterSignal(-1, ::read, inputs, buffer.data(),
                                     buffer.size())) >= 0;) {
    ArrayRef<uint8_t> bytes = ArrayRef(buffer).take_front(size);
    unsigned earlierCrashes = crashCount();
    std::ranges::fill(counters(), 0);
    Verdict verdict = runner.run(bytes);
    std::ranges::copy(counters(), sharedCounters);

    json::Array suspects;
    for (const Fault &fault : verdict.faults)
      if (!runner.known.contains(fault.signature()))
        suspects.push_back(json::Array{
            toJson(fault), toHex(fault.inputOr(runner.textOf(bytes)))});
    runner.stepAround(verdict);
    // On a damaged heap our own code fails, or valid input is refused.
    bool isSpoiled = !suspects.empty() || verdict.failure ||
                     !verdict.wasAccepted() || hasPassedLimit() ||
                     peakMegabytes() > startMegabytes + maxGrowthMegabytes;
    send(json::Object{
        {"suspects", std::move(suspects)},
        {"spoiled", isSpoiled},
        {"keep", crashCount() == earlierCrashes && !verdict.hasBrokenPass}});
  }
}

IsolatedRunner::Outcome IsolatedRunner::run(ArrayRef<uint8_t> bytes) {
  bool isFresh = !child;
  if (isFresh)
    start();
  sys::RetryAfterSignal(-1, ::send, channel, bytes.data(), bytes.size(),
                        MSG_NOSIGNAL);
  std::vector<json::Value> replies = isFresh
                                         ? child->receiveOrKill(limits)
                                         : child->receive(patienceMilliseconds);
  if (replies.empty()) {
    std::unique_ptr<Child> failed = std::move(child);
    // Earlier inputs may have killed it, or left it waiting for a lock.
    if (!isFresh) {
      failed.reset();
      return run(bytes);
    }
    std::string why = "accfuzz's child process ended early: " + failed->wait();
    return {NewFault{why, why + "\n\n", runner.textOf(bytes)}};
  }

  const json::Object &reply = *replies[0].getAsObject();
  if (*reply.getBoolean("spoiled"))
    child.reset();
  for (const json::Value &suspect : *reply.getArray("suspects")) {
    Fault fault = faultFromJson(suspect.getAsArray()->front());
    std::string text = fromHex(*suspect.getAsArray()->back().getAsString());
    if (std::optional<Fault> confirmed =
            Examiner{runner.session, limits}.confirm(
                text, Plan::toShow(fault.oracle, fault.pass),
                fault.signature()))
      return {describeFault(*confirmed, text)};
  }
  std::copy_n(sharedCounters, counters().size(), counters().begin());
  return {std::nullopt, *reply.getBoolean("keep")};
}

} // namespace accfuzz
