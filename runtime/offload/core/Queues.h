/// Async queues, as streams.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_QUEUES_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_QUEUES_H

#include "runtime/offload/core/Accelerator.h"
#include "runtime/offload/core/Services.h"
#include <map>

namespace accfuzz::offload {

struct Queue {
  /// Stream 0 is the local thread's.
  Stream stream = 0;
  /// How the trace names it.
  std::string suffix;
};

class Queues {
public:
  Queues(Accelerator &device, std::vector<TraceEvent> &trace)
      : device(device), trace(trace) {}

  Queue select(AsyncKind kind, int64_t number);
  void setDefault(int64_t number) { defaultNumber = number; }
  /// Makes `queue` wait for the numbered queues, or for all if there are none.
  void wait(const Queue &queue, WaitKind kind,
            std::span<const uint64_t> numbers);
  /// Work without `async` must finish before the host goes on.
  void waitIfSync(const Queue &queue);
  void drain();

private:
  static constexpr int64_t unnamed = -1;

  Accelerator &device;
  std::vector<TraceEvent> &trace;
  std::map<int64_t, Stream> streams;
  int64_t defaultNumber = unnamed;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_QUEUES_H
