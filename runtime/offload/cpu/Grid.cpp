#include "runtime/offload/cpu/Grid.h"

#include <deque>
#include <numeric>

namespace accfuzz::offload {
namespace {

class GridThread;

struct Block {
  uint64_t number;
  std::array<std::vector<GridThread *>, barrierCount> waiting;
};

class GridThread : public Thread {
public:
  GridThread(const Code &kernel, std::span<const uint64_t> arguments,
             const Geometry &geometry, Arena memory, Block &block,
             uint64_t number)
      : Thread(kernel, arguments), block(block), geometry(geometry),
        memory(memory), number(number) {}

  Block &block;

private:
  uint8_t *find(uint64_t address, uint64_t size, bool atomic) override {
    // A GPU has no atomics on a thread's own memory.
    uint8_t *bytes = memory.find(address, size);
    for (size_t index = 0; !bytes && !atomic && index < locals.size(); ++index)
      bytes = Arena{locals[index]}.find(address, size);
    return bytes;
  }

  uint64_t allocate(uint64_t size) override {
    return Arena{locals.emplace_back(size, fillByte)}.base();
  }

  uint64_t position(Position kind, unsigned dimension) override {
    bool inBlock = kind == Position::Thread || kind == Position::BlockSize;
    const auto &sizes = inBlock ? geometry.block : geometry.grid;
    if (kind == Position::BlockSize || kind == Position::GridSize)
      return sizes[dimension];
    uint64_t rest = inBlock ? number : block.number;
    for (unsigned inner = 0; inner < dimension; ++inner)
      rest /= sizes[inner];
    return rest % sizes[dimension];
  }

  const Geometry &geometry;
  Arena memory;
  uint64_t number;
  std::vector<std::vector<uint8_t>> locals;
};

} // namespace

static uint64_t product(const std::array<uint64_t, 3> &sizes) {
  return sizes[0] * sizes[1] * sizes[2];
}

static void arrive(GridThread &thread, uint64_t blockThreads,
                   std::vector<GridThread *> &ready) {
  if (thread.barrier >= barrierCount || thread.barrierThreads % warpSize != 0)
    fault("a barrier that a GPU does not have");
  std::vector<GridThread *> &waiting = thread.block.waiting[thread.barrier];
  waiting.push_back(&thread);
  if (waiting.size() ==
      (thread.barrierThreads ? thread.barrierThreads : blockThreads)) {
    ready.insert(ready.end(), waiting.begin(), waiting.end());
    waiting.clear();
  }
}

static void interleave(std::deque<GridThread> &threads, uint64_t blockThreads,
                       Random &random) {
  constexpr uint64_t longestTurn = 24;
  std::vector<GridThread *> ready;
  ready.reserve(threads.size());
  for (GridThread &thread : threads)
    ready.push_back(&thread);
  size_t unfinished = ready.size();
  while (!ready.empty()) {
    GridThread *thread = random.takeFrom(ready);
    switch (thread->run(1 + random.below(longestTurn))) {
    case Thread::State::Ready:
      ready.push_back(thread);
      break;
    case Thread::State::AtBarrier:
      arrive(*thread, blockThreads, ready);
      break;
    case Thread::State::Done:
      --unfinished;
      break;
    }
  }
  if (unfinished != 0)
    fault("some threads wait at a barrier that others never reach");
}

void runGrid(const Code &kernel, const Geometry &geometry,
             std::span<const uint64_t> arguments, Arena memory,
             Random &random) {
  // As on a GPU, only so many blocks are alive at once.
  constexpr size_t residentThreads = 1024;
  uint64_t blockThreads = product(geometry.block);
  std::vector<uint64_t> left(product(geometry.grid));
  std::iota(left.begin(), left.end(), 0);
  while (!left.empty()) {
    std::deque<Block> blocks;
    std::deque<GridThread> threads;
    while (!left.empty() && threads.size() < residentThreads) {
      blocks.push_back({random.takeFrom(left), {}});
      for (uint64_t number = 0; number < blockThreads; ++number)
        threads.emplace_back(kernel, arguments, geometry, memory, blocks.back(),
                             number);
    }
    interleave(threads, blockThreads, random);
  }
}

} // namespace accfuzz::offload
