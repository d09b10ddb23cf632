#include "runtime/interpreter/HappensBefore.h"

#include "runtime/interpreter/Stop.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz::interpreter {

void HappensBefore::fork(Time ownedFrom, Time ownedUntil) {
  Time start = tick();
  forks.push_back({start, start, ownedFrom, ownedUntil});
}

void HappensBefore::orderAfter(Agent waiter, Agent awaited) {
  auto &seen = agents[waiter].seen;
  seen.resize(agents.size());
  for (auto [mine, theirs] : llvm::zip(seen, agents[awaited].seen))
    mine = std::max(mine, theirs);
  seen[awaited] = tick();
}

Agent HappensBefore::enqueue(int64_t queue) {
  constexpr size_t maxQueues = 64;
  Agent found = 1;
  while (found < agents.size() && agents[found].queue != queue)
    ++found;
  if (found > maxQueues)
    unsupported("too many async queues");
  if (found == agents.size())
    agents.push_back({.queue = queue});
  orderAfter(found, 0);
  return found;
}

void HappensBefore::waitFor(int64_t queue) {
  for (Agent other = 1; other < agents.size(); ++other)
    if (agents[other].queue == queue)
      orderAfter(agent, other);
}

void HappensBefore::waitForAll() {
  for (Agent other = 1; other < agents.size(); ++other)
    orderAfter(agent, other);
}

const HappensBefore::Fork *HappensBefore::separatingFork(Time time) const {
  for (const Fork &fork : forks)
    if (fork.start <= time && time < fork.branchStart)
      return &fork;
  return nullptr;
}

bool HappensBefore::isPending(const Access &access) const {
  if (access.agent == 0 || access.agent == agent)
    return false;
  const auto &seen = agents[agent].seen;
  return access.agent >= seen.size() || seen[access.agent] < access.time;
}

void HappensBefore::record(History &history, Time createdAt, bool writes,
                           bool atomic) {
  bool covered = false;
  size_t kept = 0;
  for (Access earlier : history) {
    const Fork *fork = separatingFork(earlier.time);
    bool pending = isPending(earlier);
    if ((fork || pending) && (writes || earlier.writes)) {
      bool owned = !pending && fork->ownedFrom <= createdAt &&
                   createdAt < fork->ownedUntil;
      if (!owned && !(atomic && earlier.atomic))
        undefined(pending ? "a race with an async queue"
                          : "a race between gangs or loop iterations");
      affectsResult = true;
    }
    // Of two accesses of one kind, one is enough: the later if they are
    // ordered, else the earlier, which stays concurrent for longer.
    bool alike = earlier.writes == writes && earlier.atomic == atomic;
    if (alike && !fork && !pending)
      continue;
    covered |= alike && earlier.agent == agent;
    history[kept++] = earlier;
  }
  history.truncate(kept);
  if (!covered)
    history.push_back({tick(), agent, writes, atomic});
}

} // namespace accfuzz::interpreter
