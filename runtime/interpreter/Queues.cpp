#include "runtime/interpreter/Queues.h"

using namespace mlir;

namespace accfuzz::interpreter {

static int64_t queueNumber(Machine &machine, Value value) {
  int64_t number = machine.integer(value);
  if (number < 0)
    unsupported("negative queue numbers differ among implementations");
  return number;
}

static void requireOneDevice(Machine &machine, const Clauses &clauses) {
  if (clauses.deviceNumber && machine.integer(clauses.deviceNumber) != 0)
    unsupported("a device number other than 0");
}

Queue queueOf(Machine &machine, const Clauses &clauses) {
  if (!clauses.async)
    return std::nullopt;
  Value number = clauses.async.argument();
  return number ? queueNumber(machine, number) : machine.defaultQueue;
}

std::string showQueue(Queue queue) {
  if (!queue)
    return "";
  return *queue == unnamedQueue ? " async" : " async=" + std::to_string(*queue);
}

OnQueue::OnQueue(Machine &machine, Queue queue)
    : queue(queue), order(machine.order), outer(order.agent) {
  if (queue)
    order.agent = order.enqueue(*queue);
}

OnQueue::OnQueue(Machine &machine, const Clauses &clauses)
    : OnQueue(machine, queueOf(machine, clauses)) {
  if (!clauses.wait)
    return;
  requireOneDevice(machine, clauses);
  std::string awaited;
  for (Value value : clauses.wait.arguments) {
    int64_t number = queueNumber(machine, value);
    order.waitFor(number);
    awaited += (awaited.empty() ? "" : ",") + std::to_string(number);
  }
  if (awaited.empty()) {
    order.waitForAll();
    awaited = "all";
  }
  machine.trace(TraceEvent::Kind::Wait,
                awaited + (clauses.deviceNumber ? " devnum=0" : "") +
                    showQueue(queue));
}

static void wait(Machine &machine, Operation *op) {
  const Clauses &clauses = machine.module.clauses(op);
  if (!machine.onDevice && machine.isTrue(clauses.ifCondition)) {
    OnQueue waited(machine, clauses);
  }
}

/// `acc.init`, `acc.set` and `acc.shutdown`.
static void configure(Machine &machine, Operation *op) {
  const Clauses &clauses = machine.module.clauses(op);
  if (machine.onDevice || !machine.isTrue(clauses.ifCondition))
    return;
  requireOneDevice(machine, clauses);
  if (op->hasAttr("device_type"))
    unsupported("changing the device type");
  if (isOp(op, "acc.shutdown")) {
    machine.addSteps(machine.buffers.size());
    for (const Buffer &buffer : machine.buffers)
      if (!buffer.mappings.empty())
        unsupported("shutting down a device that holds data");
  }
  Queue queue = queueOf(machine, clauses);
  machine.defaultQueue = queue.value_or(machine.defaultQueue);
  machine.trace(TraceEvent::Kind::Configure,
                op->getName().stripDialect() + showQueue(queue));
}

void addQueueOps(OpTable &table) {
  table["acc.wait"] = wait;
  for (const char *name : {"acc.init", "acc.set", "acc.shutdown"})
    table[name] = configure;
}

} // namespace accfuzz::interpreter
