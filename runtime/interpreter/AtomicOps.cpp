/// The atomic construct. With a false `if` the statement still runs, but its
/// accesses can race.

#include "runtime/interpreter/Machine.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace accfuzz::interpreter {

static bool isAtomic(Machine &machine, Operation *op) {
  machine.execution.runsOrphansOnDevice |= machine.inDeviceRoutine();
  if (isOp(op->getParentOp(), "acc.atomic.capture"))
    op = op->getParentOp();
  return machine.isTrue(machine.module.clauses(op).ifCondition);
}

static Datum atomicCell(Machine &machine, Value pointer, Type element) {
  Datum memref = machine.memref(pointer);
  if (memref.view->size() != 1)
    unsupported("an atomic access to an array");
  if (memref.view->buffer->element != element)
    unsupported("an atomic access that converts its value");
  return memref;
}

static Datum load(Machine &machine, Operation *op, const Datum &from) {
  llvm::SaveAndRestore atomic(machine.atomic, isAtomic(machine, op));
  return machine.load(from, from.view->offset);
}

static void store(Machine &machine, Operation *op, const Datum &to,
                  const Datum &value) {
  llvm::SaveAndRestore atomic(machine.atomic, isAtomic(machine, op));
  machine.store(to, to.view->offset, value);
}

static void atomicRead(Machine &machine, Operation *op) {
  Type element = attribute<TypeAttr>(op, "element_type").getValue();
  Datum value =
      load(machine, op, atomicCell(machine, op->getOperand(0), element));
  Datum to = atomicCell(machine, op->getOperand(1), element);
  machine.store(to, to.view->offset, value);
}

static void atomicWrite(Machine &machine, Operation *op) {
  Value value = op->getOperand(1);
  store(machine, op, atomicCell(machine, op->getOperand(0), value.getType()),
        machine.get(value));
}

static void atomicUpdate(Machine &machine, Operation *op) {
  Region &region = op->getRegion(0);
  Datum cell =
      atomicCell(machine, op->getOperand(0), region.getArgument(0).getType());
  Data updated = machine.run(region, load(machine, op, cell));
  store(machine, op, cell, updated.front());
}

void addAtomicOps(OpTable &table) {
  table["acc.atomic.read"] = atomicRead;
  table["acc.atomic.write"] = atomicWrite;
  table["acc.atomic.update"] = atomicUpdate;
  table["acc.atomic.capture"] = [](Machine &machine, Operation *op) {
    machine.run(op->getRegion(0));
  };
}

} // namespace accfuzz::interpreter
