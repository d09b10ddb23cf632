/// One program's memory on both sides. No address is used twice, so an address
/// names its variable, and queued work never meets another's data.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_MEMORY_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_MEMORY_H

#include "runtime/offload/core/Accelerator.h"
#include <map>

namespace accfuzz::offload {

/// A host allocation.
struct Variable {
  uint64_t address = 0, size = 0;
  bool constant = false;
  /// The device's copy that is outside the present table, or 0.
  uint64_t staged = 0;
  /// Its number in the trace, or 0 before it appears there.
  unsigned traceId = 0;
};

class Memory {
public:
  /// All device memory holds `fillByte` between programs. This sets that up.
  static void prepare(Accelerator &device);

  explicit Memory(Accelerator &device)
      : device(device), host(device.hostMemory()) {}

  Variable &allocateOnHost(uint64_t size);
  /// The variable that holds all of the range, or null.
  Variable *findVariable(uint64_t address, uint64_t size);
  Variable &variableAt(uint64_t address, uint64_t size = 0);
  uint8_t *onHost(uint64_t address) const { return host.find(address, 0); }

  /// Full of `fillByte`, between two guard zones, and aligned as `like` is.
  uint64_t allocateOnDevice(uint64_t size, uint64_t like);
  void freeOnDevice(Stream stream, uint64_t address);

  /// Once all streams are idle: faults if a guard zone or freed memory was
  /// written, and resets all device memory to `fillByte`.
  void checkAndReset();

private:
  Accelerator &device;
  Arena host;
  uint64_t hostUsed = 0, deviceUsed = 0;
  std::map<uint64_t, Variable> variables;
  /// The size of each live allocation on the device.
  std::map<uint64_t, uint64_t> blocks;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_MEMORY_H
