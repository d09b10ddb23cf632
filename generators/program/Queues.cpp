#include "generators/program/Queues.h"

#include "llvm/ADT/STLExtras.h"

namespace accfuzz::program {

/// `enter_data`, `exit_data` and `wait` take no device types.
static bool hasDeviceTypes(const Directive &directive) {
  return directive.has("asyncOperands");
}

static bool anyPending(const VariableList &variables) {
  return llvm::any_of(variables, [](Variable *one) { return one->pending; });
}

void Async::addTo(Directive &directive) const {
  for (const Clause &clause : clauses) {
    if (!hasDeviceTypes(directive) && clause.operand)
      directive.add("asyncOperand", clause.operand);
    else if (!hasDeviceTypes(directive))
      directive.set("async");
    else if (clause.operand)
      directive.addFor("asyncOperands", clause.device, clause.operand);
    else
      directive.addKeyword("asyncOnly", clause.device);
  }
}

/// Every busy queue, or nothing, which means all queues.
std::vector<Value> Queues::chooseWaitQueues(Choices &choices) {
  std::vector<Value> awaited;
  if (!busy.contains(unnamed) && choices.below(3) != 0)
    for (int queue : busy)
      awaited.push_back(out.anyInteger(choices, queue));
  return awaited;
}

void Queues::addWait(Choices &choices, Directive &directive) {
  if (!hasDeviceTypes(directive)) {
    std::vector<Value> awaited = chooseWaitQueues(choices);
    for (const Value &queue : awaited)
      directive.add("waitOperands", queue);
    if (awaited.empty() && directive.name != "wait")
      directive.set("wait");
    if (!awaited.empty() && choices.oneIn(odds::waitDevnum))
      directive.add("waitDevnum", out.constant(0, "i32"));
    return;
  }
  for (std::string_view device : chooseDevices(choices, true)) {
    std::vector<Value> awaited = chooseWaitQueues(choices);
    if (awaited.empty()) {
      directive.addKeyword("waitOnly", device);
      continue;
    }
    bool hasNumber = choices.oneIn(odds::waitDevnum);
    if (hasNumber)
      awaited.insert(awaited.begin(), out.constant(0, "i32"));
    directive.append("hasWaitDevnum", hasNumber ? "true" : "false");
    directive.addSegment("waitOperands", device, awaited);
  }
}

void Queues::clear() {
  busy.clear();
  for (Variable *variable : variables.all())
    variable->pending = false;
}

void Queues::synchronize(Choices &choices, const VariableList &used) {
  if (!anyPending(used))
    return;
  if (choices.oneIn(odds::async)) {
    // One queue waits for the others, and the local thread for that one.
    Directive join(out.grammar, "wait");
    addWait(choices, join);
    int queue = choices.between(0, 3);
    join.add("asyncOperand", out.anyInteger(choices, queue));
    join.write(out);
    busy = {queue};
  }
  Directive wait(out.grammar, "wait");
  addWait(choices, wait);
  wait.write(out);
  clear();
}

void Queues::markPending(const Async &async, const VariableList &used) {
  for (const Async::Clause &clause : async.clauses) {
    busy.insert(clause.queue);
    for (Variable *variable : used)
      variable->pending = true;
  }
}

Async Queues::schedule(Choices &choices, Directive &directive,
                       const VariableList &used) {
  enum { ByDirective, ByClause, ByQueueOrder };
  unsigned way = anyPending(used) ? choices.below(3) : ByDirective;
  bool waits = way != ByDirective || choices.oneIn(odds::idleWait);
  Async async;
  if (way == ByQueueOrder && busy.size() == 1 && !busy.contains(unnamed)) {
    int queue = *busy.begin();
    async.clauses.push_back({anyDevice, queue, out.anyInteger(choices, queue)});
    waits = false;
  } else if (choices.oneIn(odds::async)) {
    for (std::string_view device : hasDeviceTypes(directive)
                                       ? chooseDevices(choices)
                                       : std::vector{anyDevice}) {
      int queue =
          choices.oneIn(odds::unnamedQueue) ? unnamed : choices.below(4);
      async.clauses.push_back(
          {device, queue,
           queue == unnamed ? Value() : out.anyInteger(choices, queue)});
    }
  }
  if (way == ByDirective)
    synchronize(choices, used);
  if (waits)
    addWait(choices, directive);
  if (waits && async.clauses.empty())
    clear();
  async.addTo(directive);
  markPending(async, used);
  return async;
}

} // namespace accfuzz::program
