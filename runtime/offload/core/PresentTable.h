/// Which host memory has a copy on the device, and what keeps it there.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_PRESENTTABLE_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_PRESENTTABLE_H

#include "runtime/offload/core/Memory.h"
#include "runtime/offload/core/Queues.h"

namespace accfuzz::offload {

/// Consecutive elements of a variable.
struct Section {
  Variable *variable = nullptr;
  uint64_t begin = 0, size = 0, elementSize = 1;
};

class PresentTable {
public:
  enum Counter { Structured, Dynamic };
  enum class Fill { Nothing, Zero, Copy };

  PresentTable(Accelerator &device, Memory &memory, Queues &queues,
               std::vector<TraceEvent> &events)
      : device(device), memory(memory), queues(queues), events(events) {}

  bool isPresent(const Section &section) { return find(section); }
  /// Counts a reference. The first allocates and fills.
  void enter(const Section &section, Counter counter, Fill fill,
             const Queue &queue);
  /// Drops a reference, or all with `finalize`. The last copies back and frees.
  void exit(const Section &section, Counter counter, bool copies, bool finalize,
            const Queue &queue);
  void toDevice(const Section &section, const Queue &queue);
  void toHost(const Section &section, const Queue &queue);

  /// Makes a global present for the whole run, with no trace event.
  void declare(Variable &variable, bool copies);
  /// Gives a variable a device copy that no data clause sees.
  void stage(Variable &variable, bool copies, const Queue &queue);
  /// What a kernel must add its indices to. Null if nothing is present.
  uint64_t deviceAddress(uint64_t address);

private:
  struct Row {
    Section section;
    uint64_t onDevice;
    std::array<unsigned, 2> counts = {};
  };

  Row *find(const Section &section);
  uint64_t locate(const Section &section);
  void trace(TraceEvent::Kind kind, const Section &section,
             const std::string &suffix);

  Accelerator &device;
  Memory &memory;
  Queues &queues;
  std::vector<TraceEvent> &events;
  std::vector<Row> rows;
  unsigned tracedVariables = 0;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_PRESENTTABLE_H
