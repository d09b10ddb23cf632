/// All that the runtime needs of a backend.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_ACCELERATOR_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_ACCELERATOR_H

#include "runtime/offload/core/Failure.h"
#include "runtime/offload/core/Thread.h"
#include <array>
#include <memory>

namespace accfuzz::offload {

/// The size of the host's memory and of the device's, for one program.
constexpr size_t memorySize = 4 << 20;
constexpr uint64_t warpSize = 32;
/// Of a block's barriers, the first is the gang's and the others the workers'.
constexpr uint64_t barrierCount = 16;
constexpr uint64_t maxBlockThreads = 512;

/// Streams are numbered from 0, and exist once they are named. Work on one
/// stream runs in order, at some time before the stream is synchronized.
using Stream = unsigned;

struct Geometry {
  std::array<uint64_t, 3> grid, block;

  bool operator==(const Geometry &) const = default;
};

/// Every function may throw a `Failure`, after which the object is of no use.
class Accelerator {
public:
  virtual ~Accelerator() = default;

  virtual std::string name() const = 0;
  /// The only host memory that transfers use.
  virtual Arena hostMemory() = 0;
  /// Where the device's memory starts.
  virtual uint64_t deviceMemory() = 0;

  /// Replaces the kernels, while all streams are idle.
  virtual void load(const Program &program) = 0;
  virtual void launch(Stream stream, size_t kernel, const Geometry &geometry,
                      std::vector<uint64_t> arguments) = 0;
  virtual void toDevice(Stream stream, uint64_t to, const uint8_t *from,
                        size_t size) = 0;
  virtual void toHost(Stream stream, uint8_t *to, uint64_t from,
                      size_t size) = 0;
  virtual void fill(Stream stream, uint64_t to, uint8_t byte, size_t size) = 0;
  /// Later work on `stream` waits for the work that `awaited` has now.
  virtual void order(Stream stream, Stream awaited) = 0;
  virtual void synchronize(Stream stream) = 0;
};

/// The seed decides the order of streams, blocks and threads.
std::unique_ptr<Accelerator> openCpu(uint64_t seed);
/// The process cannot use the driver in a child after this.
std::unique_ptr<Accelerator> openCuda(const std::string &library);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_ACCELERATOR_H
