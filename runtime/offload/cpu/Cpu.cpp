/// The cpu backend. Its memory is apart from the host's, and its streams defer
/// work, so that a missing transfer or wait shows.

#include "runtime/offload/cpu/Grid.h"
#include <cstring>
#include <deque>
#include <functional>
#include <map>

namespace accfuzz::offload {
namespace {

class Cpu : public Accelerator {
public:
  explicit Cpu(uint64_t seed) : seed(seed), random(seed) {}

  std::string name() const override { return "cpu: simulated grid"; }
  Arena hostMemory() override { return {host}; }
  uint64_t deviceMemory() override { return Arena{device}.base(); }

  void load(const Program &program) override {
    kernels = program.kernels;
    random = Random(seed + program.host.instructions.size());
  }

  void launch(Stream stream, size_t kernel, const Geometry &geometry,
              std::vector<uint64_t> arguments) override {
    enqueue(stream, [=, this] {
      runGrid(kernels[kernel], geometry, arguments, {device}, random);
    });
  }

  void toDevice(Stream stream, uint64_t to, const uint8_t *from,
                size_t size) override {
    enqueue(stream, [=, this] { std::memcpy(at(to, size), from, size); });
  }

  void toHost(Stream stream, uint8_t *to, uint64_t from, size_t size) override {
    enqueue(stream, [=, this] { std::memcpy(to, at(from, size), size); });
  }

  void fill(Stream stream, uint64_t to, uint8_t byte, size_t size) override {
    enqueue(stream, [=, this] { std::memset(at(to, size), byte, size); });
  }

  void order(Stream stream, Stream awaited) override {
    size_t mark = streams[awaited].total;
    enqueue(stream, [=, this] { advance(awaited, mark); });
  }

  void synchronize(Stream stream) override {
    advance(stream, streams[stream].total);
  }

private:
  struct Work {
    std::deque<std::function<void()>> pending;
    /// How much has ever been enqueued.
    size_t total = 0;
  };

  uint8_t *at(uint64_t address, size_t size) {
    uint8_t *bytes = Arena{device}.find(address, size);
    if (!bytes)
      fault("a transfer outside device memory");
    return bytes;
  }

  /// Mostly as late as allowed, but now and then at once.
  void enqueue(Stream stream, std::function<void()> work) {
    streams[stream].pending.push_back(std::move(work));
    ++streams[stream].total;
    if (random.below(8) == 0)
      synchronize(stream);
  }

  void advance(Stream stream, size_t mark) {
    Work &work = streams[stream];
    while (work.total - work.pending.size() < mark) {
      std::function<void()> first = std::move(work.pending.front());
      work.pending.pop_front();
      first();
    }
  }

  uint64_t seed;
  Random random;
  std::vector<uint8_t> host = std::vector<uint8_t>(memorySize);
  std::vector<uint8_t> device = std::vector<uint8_t>(memorySize);
  std::vector<Code> kernels;
  std::map<Stream, Work> streams;
};

} // namespace

std::unique_ptr<Accelerator> openCpu(uint64_t seed) {
  return std::make_unique<Cpu>(seed);
}

} // namespace accfuzz::offload
