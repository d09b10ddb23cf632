/// The `parallel`, `serial` and `kernels` constructs.

#include "runtime/interpreter/DataOps.h"
#include "runtime/interpreter/PresentTable.h"
#include "runtime/interpreter/Privates.h"
#include "runtime/interpreter/Queues.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace accfuzz::interpreter {
namespace {

/// One execution of a compute construct.
class Launch {
public:
  Launch(Machine &machine, Operation *op)
      : machine(machine), op(op), clauses(machine.module.clauses(op)) {}
  void run();

private:
  struct Variable {
    Datum datum;
    /// What a firstprivate held when the construct was reached.
    Datum initial;
  };

  Datum snapshot(const Datum &variable);
  Clauses::Default defaultData();
  const DataEntry *visibleClause(const Buffer *buffer) const;
  bool isReducedInside(Value value) const;
  void classify(Value value, const Datum &variable);
  void findImplicitData();
  std::array<int64_t, 3> launchSizes(Queue queue);
  void runGang();
  void runGangs(std::array<int64_t, 3> count);

  Machine &machine;
  Operation *op;
  const Clauses &clauses;
  bool offloads = false;
  Data initialValues;
  SmallVector<Variable> implicitPrivates;
  SmallVector<DataAction> implicitCopies;
  SmallVector<const Buffer *> classified;
};

} // namespace

Datum Launch::snapshot(const Datum &variable) {
  Datum copy =
      machine.allocate(variable.view->buffer->element, variable.view->sizes);
  machine.copy(variable, copy);
  copy.view->buffer->onDevice |= offloads;
  return copy;
}

Clauses::Default Launch::defaultData() {
  for (Operation *outer = op; outer; outer = outer->getParentOp())
    if (outer == op || isOp(outer, "acc.data"))
      if (auto found = machine.module.clauses(outer).defaultData;
          found != Clauses::Default::Unset)
        return found;
  return Clauses::Default::Unset;
}

const DataEntry *Launch::visibleClause(const Buffer *buffer) const {
  for (const DataEntry *entry : llvm::reverse(machine.frame->visibleClauses))
    if (entry->buffer == buffer)
      return entry;
  return nullptr;
}

bool Launch::isReducedInside(Value value) const {
  return llvm::any_of(value.getUsers(), [&](Operation *user) {
    return isOp(user, "acc.reduction") && op->isAncestor(user);
  });
}

/// OpenACC 3.3, section 2.6.2, for a variable that the region uses.
void Launch::classify(Value value, const Datum &variable) {
  Buffer &buffer = *variable.view->buffer;
  auto isUsedInside = [&](Operation *user) {
    return op->isProperAncestor(user) && !isOp(user, "acc.private");
  };
  if (variable.deviceAddress || llvm::is_contained(classified, &buffer) ||
      llvm::none_of(value.getUsers(), isUsedInside))
    return;

  if (const DataEntry *entry = visibleClause(&buffer)) {
    machine.execution.namesOriginalOfPrivate |=
        isOp(entry->op, "acc.deviceptr");
    DataAction named = {machine, buffer, entry->section, {}};
    if (offloads && named.isNeeded() && !named.find() &&
        !isOp(entry->op, "acc.nocreate"))
      unsupported("a visible data clause did not make its variable present");
    return;
  }
  if (defaultData() == Clauses::Default::None && !buffer.declared)
    unsupported("a variable has no data clause under default(none)");

  bool isScalar = variable.view->sizes.empty();
  if (isScalar && !isOp(op, "acc.kernels")) {
    if (buffer.declared)
      unsupported("a declared scalar is in no clause of its construct");
    if (!isReducedInside(value)) {
      classified.push_back(&buffer);
      implicitPrivates.push_back({.datum = variable});
      return;
    }
    if (!clauses.combined)
      unsupported("a loop reduces a scalar that is in no data clause");
    machine.execution.impliesReductionCopy = true;
  }
  DataAction action = {machine, buffer, sectionOf(*variable.view), {}};
  if (!offloads || !action.isNeeded())
    return;
  if (!isScalar && defaultData() == Clauses::Default::Present && !action.find())
    undefined("data is not present under default(present)");
  implicitCopies.push_back(action);
}

void Launch::findImplicitData() {
  for (Value operand : llvm::concat<const Value>(
           clauses.privates, clauses.firstprivates, clauses.reductions))
    classified.push_back(machine.memref(operand).view->buffer);
  // A reduction clause implies a copy clause.
  for (Value operand : clauses.reductions) {
    const View &view = *machine.memref(operand).view;
    DataAction action = {machine, *view.buffer, sectionOf(view), {}};
    if (offloads && action.isNeeded())
      implicitCopies.push_back(action);
  }
  const Module::Contents &contents = machine.module.contents(op);
  for (Value value : contents.liveIns)
    classify(value, machine.memref(value));
  for (Operation *use : contents.globalUses)
    if (Datum global = machine.global(use);
        !global.view->buffer->constant && !global.view->buffer->declared)
      classify(use->getResult(0), global);
}

/// Traces the launch, and gives the gangs that run the whole region.
std::array<int64_t, 3> Launch::launchSizes(Queue queue) {
  std::string detail = op->getName().stripDialect().str();
  for (auto [name, clause] : {std::pair(" gangs=", &clauses.numGangs),
                              std::pair(" workers=", &clauses.numWorkers),
                              std::pair(" vector=", &clauses.vectorLength)})
    for (auto [index, value] : llvm::enumerate(clause->arguments)) {
      int64_t size = machine.integer(value);
      if (size < 1)
        undefined("a launch size is not positive");
      detail += (index == 0 ? name : "x") + std::to_string(size);
    }
  machine.trace(TraceEvent::Kind::Launch, detail + showQueue(queue));

  // The code of a kernels region runs once, however many gangs its loops get.
  std::array<int64_t, 3> count = {1, 1, 1};
  if (!isOp(op, "acc.parallel"))
    return count;
  for (auto [size, value] : llvm::zip(count, clauses.numGangs.arguments))
    size = machine.integer(value);
  if (!clauses.numGangs) {
    machine.usedDefaultGangs = true;
    count[0] = machine.schedule.manyGangs ? 3 : 1;
  }
  return count;
}

void Launch::runGang() {
  machine.gang.start = machine.order.tick();
  Privates privates(machine);
  for (auto [operand, initial] :
       llvm::zip(clauses.firstprivates, initialValues))
    privates.add(operand, initial);
  for (const auto &[variable, initial] : implicitPrivates)
    privates.addImplicit(variable, initial);
  privates.addAll(clauses.privates);
  privates.addAll(clauses.reductions);
  machine.run(op->getRegion(0));

  privates.finish(/*concurrently=*/true);
}

void Launch::runGangs(std::array<int64_t, 3> count) {
  int64_t total = 1;
  for (int64_t size : count) {
    machine.addSteps(size);
    if (llvm::MulOverflow(total, size, total))
      unsupported("too many gangs");
  }
  llvm::SaveAndRestore gang(machine.gang,
                            Gang{.count = count, .frame = machine.frame});
  llvm::SaveAndRestore onDevice(machine.onDevice, machine.onDevice || offloads);
  machine.order.fork(0, 0);
  for (int64_t done = 0; done < total; ++done) {
    int64_t number = machine.schedule.reversed ? total - 1 - done : done;
    machine.gang.index = {number % count[0], number / count[0] % count[1],
                          number / count[0] / count[1]};
    machine.addSteps(1);
    machine.order.nextBranch();
    runGang();
  }
  machine.order.join();
}

void Launch::run() {
  // Reached on the device, a construct is run by the thread that reaches it.
  offloads = !machine.gang.frame && machine.isTrue(clauses.ifCondition) &&
             !(clauses.self && machine.isTrue(clauses.self.argument()));
  if (machine.gang.isRedundant())
    unsupported("a compute construct in code that several gangs run");
  noteOriginalNames(machine, op);
  for (Value operand : clauses.firstprivates)
    initialValues.push_back(snapshot(machine.memref(operand)));

  std::optional<OnQueue> onQueue;
  if (offloads)
    onQueue.emplace(machine, clauses);
  Queue queue = offloads ? onQueue->queue : std::nullopt;
  OpenData open = openData(machine, clauses, queue, offloads);
  findImplicitData();
  {
    // The local thread reads these values, before any queue starts.
    llvm::SaveAndRestore local(machine.order.agent,
                               offloads ? 0 : machine.order.agent);
    for (Variable &variable : implicitPrivates)
      variable.initial = snapshot(variable.datum);
  }
  for (DataAction &action : implicitCopies) {
    action.queue = queue;
    action.enter(DataAction::Counter::Structured, DataAction::Fill::Copy);
  }

  if (offloads) {
    machine.traced.clear();
    runGangs(launchSizes(queue));
  } else {
    runGangs({1, 1, 1});
  }

  for (const DataAction &action : llvm::reverse(implicitCopies))
    action.exit(DataAction::Counter::Structured, /*copies=*/true);
  closeData(machine, open);
}

void addComputeOps(OpTable &table) {
  for (const char *name : {"acc.parallel", "acc.serial", "acc.kernels"})
    table[name] = [](Machine &machine, Operation *op) {
      Launch(machine, op).run();
    };
  for (const char *name : {"acc.private", "acc.firstprivate", "acc.reduction"})
    table[name] = describePrivate;
}

} // namespace accfuzz::interpreter
