/// The scf and func dialects, and the print functions. `Machine::run` follows
/// the branches of cf.

#include "runtime/interpreter/Machine.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace mlir;

namespace accfuzz::interpreter {

static void runFor(Machine &machine, Operation *op) {
  unsigned width = widthOf(op->getOperand(0).getType());
  bool isUnsigned = op->hasAttr("unsignedCmp");
  auto widen = [&](int64_t bits) -> __int128 {
    if (isUnsigned)
      return bits & llvm::maxUIntN(width);
    return bits;
  };
  __int128 index = widen(machine.integer(op->getOperand(0)));
  __int128 upper = widen(machine.integer(op->getOperand(1)));
  __int128 step = widen(machine.integer(op->getOperand(2)));
  // A loop that never starts is taken as empty whatever its step, as it is by
  // MLIR's lowering.
  if (index < upper && step <= 0)
    undefined("the step of scf.for is not positive");
  Data carried = machine.get(op->getOperands().drop_front(3));
  for (; index < upper; index += step) {
    carried.insert(carried.begin(), Datum::ofInteger(index, width));
    carried = machine.run(op->getRegion(0), carried);
    if (widen(Datum::ofInteger(index + step, width).bits) != index + step)
      unsupported("the induction variable of scf.for overflows");
  }
  machine.setResults(op, carried);
}

static void runWhile(Machine &machine, Operation *op) {
  Data carried = machine.get(op->getOperands());
  while (true) {
    Data passed = machine.run(op->getRegion(0), carried);
    if (passed.front().poison)
      undefined("a branch on poison");
    ArrayRef<Datum> rest = ArrayRef(passed).drop_front();
    if (passed.front().bits == 0) {
      machine.setResults(op, rest);
      return;
    }
    carried = machine.run(op->getRegion(1), rest);
  }
}

/// Runs the iterations of an scf.parallel whose first indices are fixed.
static void runParallelFrom(Machine &machine, Operation *op, Data &indices) {
  size_t rank = op->getRegion(0).getNumArguments();
  size_t dim = indices.size();
  if (dim == rank) {
    machine.order.nextBranch();
    machine.run(op->getRegion(0), indices);
    return;
  }
  __int128 lower = machine.integer(op->getOperand(dim));
  __int128 upper = machine.integer(op->getOperand(rank + dim));
  __int128 step = machine.integer(op->getOperand(2 * rank + dim));
  if (step <= 0)
    undefined("the step of scf.parallel is not positive");
  __int128 count = (upper - lower + step - 1) / step;
  for (__int128 done = 0; done < count; ++done) {
    machine.addSteps(1);
    __int128 ordinal = machine.schedule.reversed ? count - 1 - done : done;
    indices.push_back(Datum::ofInteger(lower + ordinal * step, 64));
    runParallelFrom(machine, op, indices);
    indices.pop_back();
  }
}

static void runParallel(Machine &machine, Operation *op) {
  if (op->getNumResults() != 0)
    unsupported("scf.parallel with a reduction");
  Data indices;
  machine.order.fork(0, 0);
  runParallelFrom(machine, op, indices);
  machine.order.join();
}

static void runSwitch(Machine &machine, Operation *op) {
  ArrayRef<int64_t> cases = attribute<DenseI64ArrayAttr>(op, "cases");
  const auto *found = llvm::find(cases, machine.integer(op->getOperand(0)));
  unsigned region = found == cases.end() ? 0 : 1 + (found - cases.begin());
  machine.setResults(op, machine.run(op->getRegion(region)));
}

/// Writes what the function of that name in mlir_c_runner_utils writes.
static void print(Machine &machine, Operation *op, StringRef name) {
  const char *text = llvm::StringSwitch<const char *>(name)
                         .Case("printNewline", "\n")
                         .Case("printComma", ", ")
                         .Case("printOpen", "( ")
                         .Case("printClose", " )")
                         .Default(nullptr);
  Type type = op->getNumOperands() == 1 ? op->getOperand(0).getType() : Type();
  bool isInteger = type && (type.isInteger(64) || type.isIndex());
  llvm::raw_string_ostream out(machine.execution.output);
  if (op->getNumResults() != 0)
    unsupported("a call to the external function @" + name);
  if (text && op->getNumOperands() == 0) {
    out << text;
  } else if (name == "printI64" && isInteger) {
    out << machine.integer(op->getOperand(0));
  } else if (name == "printU64" && isInteger) {
    out << static_cast<uint64_t>(machine.integer(op->getOperand(0)));
  } else if (type && ((name == "printF32" && type.isF32()) ||
                      (name == "printF64" && type.isF64()))) {
    auto value = std::bit_cast<double>(machine.integer(op->getOperand(0)));
    if (std::isnan(value))
      unsupported("the sign of a printed NaN is open");
    out << llvm::format("%g", value);
  } else {
    unsupported("a call to the external function @" + name);
  }
  if (machine.onDevice)
    unsupported("printing on the device");
  machine.order.affectsResult |= machine.order.isForked();
}

static void call(Machine &machine, Operation *op) {
  StringRef name = attribute<FlatSymbolRefAttr>(op, "callee").getValue();
  Operation *callee = machine.module.lookup(name);
  if (StringRef bound =
          callee && machine.onDevice ? machine.module.boundName(callee) : "";
      !bound.empty()) {
    Operation *target = machine.module.lookup(bound);
    if (!isDefinedFunction(target) ||
        target->getAttr("function_type") != callee->getAttr("function_type"))
      unsupported("no fitting function for the bind name " + bound);
    if (machine.traced.insert(op).second)
      machine.trace(TraceEvent::Kind::Call, "@" + name + " as @" + bound);
    callee = target;
  }
  if (isDefinedFunction(callee))
    machine.setResults(op,
                       machine.call(callee, machine.get(op->getOperands())));
  else
    print(machine, op, name);
}

static void runInline(Machine &machine, Operation *op) {
  machine.setResults(op, machine.run(op->getRegion(0)));
}

void addControlOps(OpTable &table) {
  table["func.call"] = call;
  table["scf.for"] = runFor;
  table["scf.while"] = runWhile;
  table["scf.parallel"] = runParallel;
  table["scf.index_switch"] = runSwitch;
  table["scf.execute_region"] = runInline;
  table["memref.alloca_scope"] = runInline;
  table["scf.if"] = [](Machine &machine, Operation *op) {
    unsigned region = machine.isTrue(op->getOperand(0)) ? 0 : 1;
    machine.setResults(op, machine.run(op->getRegion(region)));
  };
  table["cf.assert"] = [](Machine &machine, Operation *op) {
    if (!machine.isTrue(op->getOperand(0)))
      undefined("an assertion fails");
  };
}

} // namespace accfuzz::interpreter
