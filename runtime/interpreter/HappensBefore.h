/// Finds races. The interpreter runs everything one step after another; this
/// tracks which of those steps the program leaves unordered.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_HAPPENSBEFORE_H
#define ACCFUZZ_RUNTIME_INTERPRETER_HAPPENSBEFORE_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <vector>

namespace accfuzz::interpreter {

using Time = uint64_t;

/// The local thread, which is 0, or an async queue.
using Agent = unsigned;

struct Access {
  Time time;
  Agent agent;
  bool writes;
  bool atomic;
};

/// The accesses to one element that a later one could still race with.
using History = llvm::SmallVector<Access, 2>;

class HappensBefore {
public:
  /// Gangs, or the iterations of an independent loop. What happened from
  /// `start` up to `branchStart` is concurrent with the current branch.
  struct Fork {
    Time start = 0;
    Time branchStart = 0;
    /// Memory allocated in this span belongs to one thread, which may carry it
    /// from branch to branch: that is no race, but the order may show.
    Time ownedFrom = 0;
    Time ownedUntil = 0;
  };

  Time tick() { return ++now; }

  void fork(Time ownedFrom, Time ownedUntil);
  void nextBranch() { forks.back().branchStart = tick(); }
  void join() { forks.pop_back(); }
  bool isForked() const { return !forks.empty(); }

  /// The agent of a queue, ordered after all that the local thread has seen.
  Agent enqueue(int64_t queue);
  /// Orders the current agent after the work now in one queue, or in all.
  void waitFor(int64_t queue);
  void waitForAll();

  /// Stops the run if the access races. `createdAt` is the allocation time.
  void record(History &history, Time createdAt, bool writes, bool atomic);

  Agent agent = 0;
  /// Unordered accesses conflicted without a race, so their order may matter.
  bool affectsResult = false;

private:
  struct Timeline {
    int64_t queue = 0;
    /// For each agent, the time up to which its work is known to be done.
    llvm::SmallVector<Time> seen;
  };

  const Fork *separatingFork(Time time) const;
  bool isPending(const Access &access) const;
  void orderAfter(Agent waiter, Agent awaited);

  Time now = 0;
  llvm::SmallVector<Fork> forks;
  std::vector<Timeline> agents = std::vector<Timeline>(1);
};

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_HAPPENSBEFORE_H
