/// The `async` and `wait` clauses.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_QUEUES_H
#define ACCFUZZ_RUNTIME_INTERPRETER_QUEUES_H

#include "runtime/interpreter/Machine.h"

namespace accfuzz::interpreter {

Queue queueOf(Machine &machine, const Clauses &clauses);

/// For the trace: empty for the local thread.
std::string showQueue(Queue queue);

/// While it lives, work counts as done by a queue. It still runs at once, which
/// is one of the orders allowed; `HappensBefore` finds what another order would
/// change.
class OnQueue {
public:
  OnQueue(Machine &machine, Queue queue);
  /// Goes to the op's queue and does its `wait` there.
  OnQueue(Machine &machine, const Clauses &clauses);
  OnQueue(const OnQueue &) = delete;
  OnQueue &operator=(const OnQueue &) = delete;
  ~OnQueue() { order.agent = outer; }

  const Queue queue;

private:
  HappensBefore &order;
  Agent outer;
};

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_QUEUES_H
