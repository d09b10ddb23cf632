/// Runs bytecode.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_THREAD_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_THREAD_H

#include "runtime/offload/core/Code.h"
#include <span>

namespace accfuzz::offload {

/// Fills memory that nothing has written, on the host and on the device.
constexpr uint8_t fillByte = 0xA5;

/// Memory of this process, under the addresses that bytecode uses for it.
struct Arena {
  std::span<uint8_t> bytes;

  uint64_t base() const { return reinterpret_cast<uint64_t>(bytes.data()); }
  /// Null unless all of the range is inside.
  uint8_t *find(uint64_t address, uint64_t size) const {
    uint64_t offset = address - base();
    bool inside = offset <= bytes.size() && size <= bytes.size() - offset;
    return inside ? bytes.data() + offset : nullptr;
  }
};

/// The host and the device each supply what lies outside the registers.
class Thread {
public:
  enum class State { Ready, AtBarrier, Done };

  Thread(const Code &code, std::span<const uint64_t> parameters);
  virtual ~Thread() = default;

  /// Runs at most `steps` instructions. Throws a `Failure`.
  State run(uint64_t steps);

  /// The barrier that it last reached.
  uint64_t barrier = 0, barrierThreads = 0;

private:
  /// Null if the thread may not touch the range in that way.
  virtual uint8_t *find(uint64_t address, uint64_t size, bool atomic) = 0;
  virtual uint64_t allocate(uint64_t size) = 0;
  virtual uint64_t position(Position kind, unsigned dimension);
  virtual uint64_t call(unsigned service, std::span<const uint64_t> arguments);

  uint8_t *access(uint64_t address, uint64_t size, bool atomic = false);
  uint64_t transfer(const Instruction &instruction);

  const Code &code;
  std::vector<uint64_t> registers;
  size_t next = 0;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_THREAD_H
