/// Launch sizes, and what kernels report of how they really ran.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_LAUNCHES_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_LAUNCHES_H

#include "runtime/offload/core/PresentTable.h"

namespace accfuzz::offload {

/// The functions are the services of the same names.
class Launches {
public:
  Launches(Accelerator &device, Memory &memory, std::vector<TraceEvent> &trace)
      : device(device), memory(memory), trace(trace) {}

  void launchSizes(ConstructKind kind, unsigned flags,
                   std::span<const uint64_t, 5> sizes, const Queue &queue);
  uint64_t actualSize(size_t index) const;
  void workspace(const Variable &variable, std::string_view formats);

  /// Once all streams are idle: faults if a kernel saw other sizes than were
  /// planned, and adds the loops and calls that it reached to the trace.
  void readReports();

private:
  struct Launch {
    Geometry planned;
    /// Where its records belong in the trace.
    size_t position;
    const Variable *workspace = nullptr;
    std::string_view formats;
  };

  Accelerator &device;
  Memory &memory;
  std::vector<TraceEvent> &trace;
  std::vector<Launch> launches;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_LAUNCHES_H
