#include "runtime/interpreter/DataOps.h"

#include "runtime/interpreter/PresentTable.h"
#include "runtime/interpreter/Queues.h"

using namespace mlir;

namespace accfuzz::interpreter {

using State = DataEntry::State;
using Counter = DataAction::Counter;
using Fill = DataAction::Fill;

static void makeBounds(Machine &machine, Operation *op) {
  // Lower bound, upper bound, extent, stride and start index, each optional.
  std::array<std::optional<int64_t>, 5> parts;
  ArrayRef<int32_t> sizes =
      attribute<DenseI32ArrayAttr>(op, "operandSegmentSizes");
  unsigned next = 0;
  for (auto [part, size] : llvm::zip(parts, sizes))
    if (size != 0) {
      part = machine.integer(op->getOperand(next++));
      if (!llvm::isInt<32>(*part))
        unsupported("huge bounds");
    }
  auto [lower, upper, extent, stride, start] = parts;
  auto inBytes = attribute<BoolAttr>(op, "strideInBytes");
  Bounds bounds = {lower.value_or(0), 0, stride, inBytes && inBytes.getValue()};
  bounds.extent = upper ? *upper - bounds.lower + 1 : *extent;
  if (extent && *extent != bounds.extent)
    unsupported("the extent and the upper bound disagree");
  machine.set(op->getResult(0),
              {.bounds = &machine.bounds.emplace_back(bounds)});
}

Section sectionOf(const View &view) {
  std::optional<Section> section = view.contiguous();
  if (!section)
    unsupported("a data clause on elements with gaps between them");
  return *section;
}

/// Bounds go from the innermost dimension outwards.
static Section sectionOf(Machine &machine, View view, const Values &allBounds) {
  if (!allBounds.empty() && allBounds.size() != view.sizes.size())
    unsupported("bounds that do not match the rank");
  for (auto [index, value] : llvm::enumerate(allBounds)) {
    size_t dim = view.sizes.size() - 1 - index;
    const Bounds *bounds = machine.get(value).bounds;
    if (!bounds)
      unsupported("bounds that acc.bounds did not make");
    int64_t unit = bounds->strideInBytes
                       ? llvm::divideCeil(widthOf(view.buffer->element), 8)
                       : 1;
    if (bounds->stride && *bounds->stride != view.strides[dim] * unit)
      unsupported("bounds whose stride is not the memref's");
    if (bounds->lower < 0 || bounds->extent < 0 ||
        bounds->lower + bounds->extent > view.sizes[dim])
      undefined("a sub-array is out of bounds");
    view.offset += bounds->lower * view.strides[dim];
    view.sizes[dim] = bounds->extent;
  }
  return sectionOf(view);
}

static void describeEntry(Machine &machine, Operation *op) {
  Datum variable = machine.memref(op->getOperand(0));
  if (isOp(op, "acc.deviceptr") && !variable.deviceAddress)
    unsupported("deviceptr on what is not known to be a device address");
  if (attribute<DenseI32ArrayAttr>(op, "operandSegmentSizes")[1] != 0)
    unsupported("varPtrPtr");
  variable.entry = &machine.entries.emplace_back(DataEntry{
      op, variable.view->buffer,
      sectionOf(machine, *variable.view, machine.module.clauses(op).bounds)});
  variable.deviceAddress = true;
  machine.set(op->getResult(0), variable);
}

static DataEntry &entryOf(Machine &machine, Value value) {
  DataEntry *entry = machine.memref(value).entry;
  if (!entry)
    unsupported("a data operand that no data entry op made");
  return *entry;
}

static DataAction actionOn(Machine &machine, const DataEntry &entry) {
  return {machine, *entry.buffer, entry.section, entry.queue};
}

/// A data op repeats the `async` of its construct, or leaves it out. What
/// `*` and the keyword alone stand for is decided at the construct.
static void checkQueue(Machine &machine, Operation *dataOp, Queue queue) {
  const Clauses &own = machine.module.clauses(dataOp);
  if (own.async.argument() && !own.async.fromStar &&
      queueOf(machine, own) != queue)
    unsupported("a data op and its construct name different queues");
}

/// Returns whether a reference was counted.
static bool enter(Machine &machine, DataEntry &entry, Counter counter,
                  Queue queue) {
  entry.queue = queue;
  DataAction action = actionOn(machine, entry);
  if (!action.isNeeded() || isOp(entry.op, "acc.deviceptr"))
    return false;
  checkQueue(machine, entry.op, queue);
  const Clauses &clauses = machine.module.clauses(entry.op);
  bool present = action.find();
  if (isOp(entry.op, "acc.copyin")) {
    action.enter(counter, Fill::Copy);
    if (present && clauses.alwaysIn)
      action.toDevice();
  } else if (isOp(entry.op, "acc.create") ||
             isOp(entry.op, "acc.declare_device_resident")) {
    action.enter(counter, clauses.zero ? Fill::Zero : Fill::Nothing);
  } else if (isOp(entry.op, "acc.present") || isOp(entry.op, "acc.nocreate")) {
    if (!present && isOp(entry.op, "acc.nocreate"))
      return false;
    if (!present)
      undefined("data in a present clause is not present");
    action.enter(counter, Fill::Nothing);
  } else {
    unsupported(entry.op->getName().getStringRef() + " on this construct");
  }
  return true;
}

static bool hasExitOp(const DataEntry &entry) {
  return llvm::any_of(entry.op->getUsers(), [](Operation *user) {
    return isOp(user, "acc.copyout") || isOp(user, "acc.delete");
  });
}

/// An implicit `present` for what the construct names in another clause too is
/// only an alias. The order in which the two would count is unspecified.
static bool repeatsClause(Machine &machine, const Clauses &clauses,
                          const DataEntry &entry) {
  if (!isOp(entry.op, "acc.present") ||
      !machine.module.clauses(entry.op).implicit)
    return false;
  return llvm::any_of(clauses.data, [&](Value operand) {
    const DataEntry &other = entryOf(machine, operand);
    return other.buffer == entry.buffer &&
           other.section.contains(entry.section) &&
           !(isOp(other.op, "acc.present") &&
             machine.module.clauses(other.op).implicit);
  });
}

OpenData openData(Machine &machine, const Clauses &clauses, Queue queue,
                  bool enabled) {
  OpenData open = {.outerClauses = machine.frame->visibleClauses.size()};
  for (Value operand : clauses.data) {
    DataEntry &entry = entryOf(machine, operand);
    machine.frame->visibleClauses.push_back(&entry);
    if (entry.state == State::Held || repeatsClause(machine, clauses, entry))
      continue;
    if (!enabled) {
      entry.state = State::Skipped;
    } else if (entry.state == State::Skipped &&
               actionOn(machine, entry).isNeeded()) {
      unsupported("constructs that share a data entry op differ in their if");
    } else if (enter(machine, entry, Counter::Structured, queue)) {
      entry.state = State::Held;
      if (!hasExitOp(entry))
        open.withoutExit.push_back(&entry);
    }
  }
  return open;
}

void closeData(Machine &machine, const OpenData &open) {
  auto &visible = machine.frame->visibleClauses;
  visible.truncate(std::min(open.outerClauses, visible.size()));
  for (DataEntry *entry : open.withoutExit) {
    OnQueue onQueue(machine, entry->queue);
    actionOn(machine, *entry).exit(Counter::Structured, /*copies=*/false);
    entry->state = State::Idle;
  }
}

/// `acc.copyout`, `acc.delete` and `acc.update_host`.
static void runExit(Machine &machine, Operation *op) {
  DataEntry &entry = entryOf(machine, op->getOperand(0));
  State state = std::exchange(entry.state, State::Idle);
  if (state == State::Idle || state == State::Skipped)
    return;
  bool updates = isOp(op, "acc.update_host");
  bool copies = !isOp(op, "acc.delete");
  if (updates != (state == State::Updating))
    unsupported("a data exit op that does not fit its construct");
  const Clauses &clauses = machine.module.clauses(op);
  const View &view = *machine.memref(op->getOperand(copies ? 1 : 0)).view;
  Section own = clauses.bounds.empty()
                    ? entry.section
                    : sectionOf(machine, view, clauses.bounds);
  if (view.buffer != entry.buffer || !own.contains(entry.section) ||
      !entry.section.contains(own))
    unsupported("a data exit op names other data than its entry op");
  checkQueue(machine, op, entry.queue);

  OnQueue onQueue(machine, entry.queue);
  DataAction action = actionOn(machine, entry);
  bool always = updates || (copies && clauses.alwaysOut && action.find());
  if (always)
    action.toHost();
  if (!updates)
    action.exit(state == State::Held ? Counter::Structured : Counter::Dynamic,
                copies && !always, entry.finalize);
}

/// `acc.data` and `acc.declare`.
static void runDataRegion(Machine &machine, Operation *op) {
  const Clauses &clauses = machine.module.clauses(op);
  OpenData open;
  if (!machine.onDevice && machine.isTrue(clauses.ifCondition)) {
    OnQueue onQueue(machine, clauses);
    open = openData(machine, clauses, onQueue.queue, /*enabled=*/true);
  } else {
    open = openData(machine, clauses, std::nullopt, /*enabled=*/false);
  }
  machine.run(op->getRegion(0));
  closeData(machine, open);
}

static void declareEnter(Machine &machine, Operation *op) {
  openData(machine, machine.module.clauses(op), std::nullopt,
           !machine.onDevice);
  machine.set(op->getResult(0), {});
}

static void declareExit(Machine &machine, Operation *op) {
  Operation *start =
      op->getNumOperands() ? op->getOperand(0).getDefiningOp() : nullptr;
  if (!isOp(start, "acc.declare_enter"))
    unsupported("acc.declare_exit without its acc.declare_enter");
  OpenData open = {.outerClauses = machine.frame->visibleClauses.size()};
  for (Value operand : start->getOperands()) {
    DataEntry &entry = entryOf(machine, operand);
    llvm::erase(machine.frame->visibleClauses, &entry);
    if (entry.state == State::Held && !hasExitOp(entry))
      open.withoutExit.push_back(&entry);
  }
  closeData(machine, open);
}

/// A stand-alone directive, which does `act` for each of its variables.
template <void (*act)(Machine &, const Clauses &, DataEntry &)>
static void directive(Machine &machine, Operation *op) {
  const Clauses &clauses = machine.module.clauses(op);
  if (machine.onDevice || !machine.isTrue(clauses.ifCondition))
    return;
  OnQueue onQueue(machine, clauses);
  for (Value operand : clauses.data) {
    DataEntry &entry = entryOf(machine, operand);
    if (entry.state != State::Idle)
      unsupported("a directive shares a data entry op with a construct");
    entry.queue = onQueue.queue;
    if (actionOn(machine, entry).isNeeded())
      act(machine, clauses, entry);
  }
}

static void enterData(Machine &machine, const Clauses &, DataEntry &entry) {
  enter(machine, entry, Counter::Dynamic, entry.queue);
}

static void exitData(Machine &, const Clauses &clauses, DataEntry &entry) {
  if (!hasExitOp(entry))
    unsupported("acc.exit_data without a data exit op");
  entry.state = State::Exiting;
  entry.finalize = clauses.finalize;
}

static void update(Machine &machine, const Clauses &clauses, DataEntry &entry) {
  DataAction action = actionOn(machine, entry);
  if (!action.find()) {
    if (!clauses.ifPresent)
      undefined("data in an update directive is not present");
  } else if (isOp(entry.op, "acc.update_device")) {
    checkQueue(machine, entry.op, entry.queue);
    action.toDevice();
  } else {
    entry.state = State::Updating;
  }
}

static void hostData(Machine &machine, Operation *op) {
  const Clauses &clauses = machine.module.clauses(op);
  bool enabled = machine.isTrue(clauses.ifCondition);
  for (Value operand : clauses.data) {
    DataAction action = actionOn(machine, entryOf(machine, operand));
    if (enabled && (!action.isNeeded() || action.find()))
      continue;
    if (enabled && !clauses.ifPresent)
      undefined("data in a use_device clause is not present");
    Datum onHost = machine.get(operand);
    onHost.deviceAddress = false;
    machine.set(operand, onHost);
  }
  machine.run(op->getRegion(0));
}

void addDataOps(OpTable &table) {
  table["acc.bounds"] = makeBounds;
  for (const char *name :
       {"acc.copyin", "acc.create", "acc.present", "acc.nocreate",
        "acc.deviceptr", "acc.getdeviceptr", "acc.update_device",
        "acc.use_device", "acc.declare_device_resident"})
    table[name] = describeEntry;
  for (const char *name : {"acc.copyout", "acc.delete", "acc.update_host"})
    table[name] = runExit;
  table["acc.data"] = runDataRegion;
  table["acc.declare"] = runDataRegion;
  table["acc.declare_enter"] = declareEnter;
  table["acc.declare_exit"] = declareExit;
  table["acc.enter_data"] = directive<enterData>;
  table["acc.exit_data"] = directive<exitData>;
  table["acc.update"] = directive<update>;
  table["acc.host_data"] = hostData;
  // A cache is only a hint.
  table["acc.cache"] = [](Machine &machine, Operation *op) {
    machine.set(op->getResult(0), machine.memref(op->getOperand(0)));
  };
}

} // namespace accfuzz::interpreter
