/// The steps of a loop body that change a variable which the program prints.
/// Where iterations may run in any order, the changes commute.

#include "generators/program/Kernel.h"

namespace accfuzz::program {

/// The value in a variable's type, shaped so that the operator neither rounds
/// nor gets stuck after a few iterations.
static Value operandFor(Function &out, const Reduction &reduction,
                        const Value &value, const std::string &type) {
  std::string_view name = reduction.name;
  if (type == "i1")
    return out.compare(name == "land" ? "ne" : "eq",
                       out.binary("andi", value, 7), 3);
  if (isFloat(type)) {
    if (name == "mul")
      return out.convert(out.binary("subi", out.binary("andi", value, 2), 1),
                         type);
    Value whole = out.convert(out.binary("andi", value, 63), type);
    if (name == "add")
      return whole;
    return out.binary("addf", whole,
                      out.define(type, "arith.constant 0.5 : " + type));
  }
  if (name == "mul")
    return out.convert(out.binary("ori", value, 1), type);
  if (name == "iand" || name == "ior") {
    Value bit =
        out.binary("shli", out.constant(1), out.binary("andi", value, 7));
    return out.convert(name == "ior" ? bit : out.binary("xori", bit, -1), type);
  }
  return out.convert(value, type);
}

/// `old * 3 + value`, which shows a repeated or reordered iteration.
static Value accumulate(Function &out, const Value &old, const Value &value) {
  return out.binary("addi", out.binary("muli", old, 3),
                    out.convert(value, old.type));
}

static void writeAtomicUpdate(Function &out, const std::string &condition,
                              const Value &cell,
                              llvm::function_ref<Value(const Value &)> update) {
  out.region(StrCat("acc.atomic.update ", condition, cell.typed(), " {"), [&] {
    Value old = out.fresh(elementOf(cell));
    out.line(Substitute("$0($1: $2):", out.freshBlock(), old.name, old.type));
    out.line("acc.yield " + update(old).typed());
  });
}

static void writeAtomicAdd(Function &out, const Value &cell,
                           const Value &value) {
  Value operand = out.convert(value, elementOf(cell));
  writeAtomicUpdate(out, "", cell, [&](const Value &old) {
    return out.binary("addi", old, operand);
  });
}

std::string Kernel::atomicCondition(Choices &choices, Function &out) const {
  if (!choices.oneIn(odds::atomicIf))
    return "";
  bool holds = !nest.isSequential() || choices.oneIn(2);
  return StrCat("if(", out.number(choices, holds, "i1").name, ") ");
}

Kernel::Step Kernel::planReduction(Choices &choices) {
  Kind kind = choices.pick(
      {Kind::Integer, Kind::Integer, Kind::Integer, Kind::Real, Kind::Logical});
  Use &total = use(choices, kind, Role::Reduce);
  std::string type = elementOf(total.variable->value);
  Reduction reduction = chooseReduction(choices, type);
  total.recipe = symbols.reductionRecipe(reduction, type);
  total.endLoop = nest.loops.size();
  total.onConstruct = context.construct &&
                      context.construct != Construct::Kernels &&
                      (nest.loops.empty() || choices.oneIn(3));
  return [=, &total](Function &out, Iteration &iteration) {
    Value operand = operandFor(out, reduction, iteration.value, type);
    out.store(combine(out, reduction, out.load({total.name}), operand),
              {total.name});
  };
}

Kernel::Step Kernel::planAtomicUpdate(Choices &choices) {
  enum { OneOp, OperandInside, TwoOps, Ordered, Constant, Nothing };
  unsigned form = choices.below(nest.isSequential() ? Nothing + 1 : Ordered);
  Kind kind = form < TwoOps && choices.oneIn(4) ? Kind::Real : Kind::Integer;
  Use &cell = use(choices, kind, Role::Update);
  std::string type = elementOf(cell.variable->value);
  Reduction reduction = chooseReduction(choices, type);
  return [=, this, &cell](Function &out, Iteration &iteration) mutable {
    auto makeOperand = [&] {
      return operandFor(out, reduction, iteration.value, type);
    };
    Value operand = form == OperandInside ? Value() : makeOperand();
    std::string condition = atomicCondition(choices, out);
    writeAtomicUpdate(out, condition, cell.name, [&](const Value &old) {
      switch (form) {
      case OneOp:
        return combine(out, reduction, old, operand);
      case OperandInside:
        return combine(out, reduction, makeOperand(), old);
      case TwoOps:
        return out.binary("subi", out.binary("addi", old, operand), 7);
      case Ordered:
        return accumulate(out, old, operand);
      case Constant:
        return operand;
      default:
        return old;
      }
    });
  };
}

/// Each iteration draws a ticket. The order is unspecified, but the sum is not.
Kernel::Step Kernel::planAtomicCapture(Choices &choices) {
  enum { ReadFirst, UpdateFirst, Swap };
  unsigned form = choices.below(nest.isSequential() ? Swap + 1 : Swap);
  Use &counter = use(choices, Kind::Integer, Role::Update);
  Use &sum = use(choices, Kind::Integer, Role::Update);
  return [=, this, &counter, &sum](Function &out,
                                   Iteration &iteration) mutable {
    const Value &cell = counter.name;
    std::string type = elementOf(cell);
    Value ticket = out.alloca(cell.type);
    Value operand = nest.isSequential() ? out.convert(iteration.value, type)
                                        : out.constant(3, type);
    auto read = [&] {
      out.line(Substitute("acc.atomic.read $0 = $1 : $2, $2, $3", ticket.name,
                          cell.name, cell.type, type));
    };
    out.region(
        StrCat("acc.atomic.capture ", atomicCondition(choices, out), "{"), [&] {
          if (form != UpdateFirst)
            read();
          if (form == Swap)
            out.line(Substitute("acc.atomic.write $0 = $1 : $2, $3", cell.name,
                                operand.name, cell.type, type));
          else
            writeAtomicAdd(out, cell, operand);
          if (form == UpdateFirst)
            read();
        });
    writeAtomicAdd(out, sum.name, out.load({ticket}));
  };
}

Kernel::Step Kernel::planHistogram(Choices &choices) {
  constexpr int bins = 4;
  return [this, &array = use(choices, Kind::Array, Role::Update, bins)](
             Function &out, Iteration &iteration) {
    Element place =
        element(out, array, out.binary("andi", iteration.value, bins - 1));
    std::string type =
        Substitute("memref<$0, strided<[], offset: ?>>", elementOf(array.name));
    Value bin = out.define(
        type,
        Substitute("memref.subview $0[$1] $2 $2 : $3 to $4", array.name.name,
                   place.indices, array.variable->rank == 1 ? "[1]" : "[1, 1]",
                   array.name.type, type));
    writeAtomicAdd(out, bin, out.constant(1));
  };
}

Kernel::Step Kernel::planSink(Choices &choices) {
  Sink kind = choose(choices, policy::sinks);
  // A reduction needs a construct or loop that may have one.
  bool mayReduce =
      context.nest.isOrphan
          ? !nest.uses(&LoopSchedule::gang)
          : !nest.loops.empty() || context.construct != Construct::Kernels;
  if ((kind == Sink::Reduce && !mayReduce) ||
      (kind == Sink::UpdateScalar && !nest.isSequential()))
    kind = Sink::AtomicUpdate;

  switch (kind) {
  case Sink::UpdateArray:
  case Sink::UpdateScalar:
    return [this, &target = use(
                      choices,
                      kind == Sink::UpdateArray ? Kind::Array : Kind::Integer,
                      Role::Update)](Function &out, Iteration &iteration) {
      Element place = element(out, target, iteration.ordinal);
      out.store(accumulate(out, out.load(place), iteration.value), place);
    };
  case Sink::OverwriteArray: {
    Use &array = use(choices, Kind::Array, Role::Overwrite);
    if (guard != Guard::None || array.variable->rank != 1)
      array.role = Role::Update;
    return [this, &array](Function &out, Iteration &iteration) {
      Value value = out.convert(iteration.value, elementOf(array.name));
      out.store(value, element(out, array, iteration.ordinal));
    };
  }
  case Sink::AtomicWrite:
    return [this, choices, &cell = use(choices, Kind::Integer, Role::Update)](
               Function &out, Iteration &iteration) mutable {
      std::string type = elementOf(cell.name);
      Value value = nest.isSequential() ? out.convert(iteration.value, type)
                                        : out.constant(-9, type);
      out.line(Substitute("acc.atomic.write $0$1 = $2 : $3, $4",
                          atomicCondition(choices, out), cell.name.name,
                          value.name, cell.name.type, type));
    };
  case Sink::Reduce:
    return planReduction(choices);
  case Sink::AtomicUpdate:
    return planAtomicUpdate(choices);
  case Sink::AtomicCapture:
    return planAtomicCapture(choices);
  case Sink::Histogram:
    return planHistogram(choices);
  }
  llvm_unreachable("every sink is handled");
}

} // namespace accfuzz::program
