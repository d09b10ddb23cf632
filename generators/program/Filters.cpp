/// The steps of a loop body that change its running value, but no output.

#include "generators/program/Kernel.h"

namespace accfuzz::program {

static void mixIn(Function &out, Iteration &iteration, const Value &value) {
  iteration.value =
      out.binary("addi", iteration.value, out.convert(value, "i64"));
}

/// Sends the value through memory.
static void passThrough(Function &out, Iteration &iteration,
                        const Element &place) {
  out.store(out.convert(iteration.value, elementOf(place.memref)), place);
  mixIn(out, iteration, out.load(place));
}

Kernel::Step Kernel::planPrivate(Choices &choices, bool initialized) {
  Use &temporary = use(choices, Kind::Temporary,
                       initialized ? Role::Firstprivate : Role::Private);
  const std::string &type = temporary.variable->value.type;
  temporary.recipe = initialized ? symbols.firstprivateRecipe(type)
                                 : symbols.privateRecipe(type);
  // A gang's copy may be written only where one thread runs the gang's work.
  bool oneThread = context.nest.gangDimensions == nest.loops.size() &&
                   !nest.uses(&LoopSchedule::worker) &&
                   !nest.uses(&LoopSchedule::vector);
  bool mayBeOnConstruct = context.construct &&
                          context.construct != Construct::Kernels &&
                          (initialized || oneThread || nest.isSequential());
  temporary.onConstruct =
      nest.loops.empty() || (mayBeOnConstruct && choices.oneIn(2));
  if (!temporary.onConstruct) {
    temporary.firstLoop = initialized ? 0 : nest.loops.size() - 1;
    temporary.endLoop = temporary.firstLoop + 1;
  }
  bool writes = nest.isSequential() && choices.oneIn(2);
  return [=, this, &temporary](Function &out, Iteration &iteration) {
    Element place = element(out, temporary, iteration.ordinal);
    if (initialized)
      mixIn(out, iteration, out.load(place));
    if (!initialized || writes)
      passThrough(out, iteration, place);
  };
}

Kernel::Step Kernel::planFilter(Choices &choices) {
  Filter kind = choose(choices, policy::filters);
  bool privatizes = kind == Filter::Private || kind == Filter::Firstprivate;
  // A kernels construct takes no private clause, so that needs a loop.
  if ((privatizes && nest.loops.empty() &&
       context.construct == Construct::Kernels) ||
      (kind == Filter::ImplicitPrivate &&
       !(context.allowsImplicitPrivate && nest.isSequential())))
    kind = Filter::ReadScalar;

  switch (kind) {
  case Filter::ReadArray:
    return [this, &array = use(choices, Kind::Array, Role::Read),
            cached = choices.oneIn(odds::cache) &&
                     !nest.loops.empty()](Function &out, Iteration &iteration) {
      // Backwards, so that iterations read each other's elements.
      Value ordinal = out.binary("subi", out.constant(nest.iterations() - 1),
                                 iteration.ordinal);
      Element place = element(out, array, ordinal);
      if (cached)
        place.memref = out.define(
            array.name.type, Substitute("acc.cache varPtr($0) -> $1",
                                        array.name.typed(), array.name.type));
      mixIn(out, iteration, out.load(place));
    };
  case Filter::ReadScalar:
    return [&scalar = use(choices, Kind::Integer, Role::Read)](
               Function &out, Iteration &iteration) {
      mixIn(out, iteration, out.load({scalar.name}));
    };
  case Filter::ReadTable: {
    bool fromStart = choices.oneIn(2);
    hasImplicitTable |= fromStart;
    return [this, fromStart](Function &out, Iteration &iteration) {
      mixIn(out, iteration, symbols.readTable(out, iteration.value, fromStart));
    };
  }
  case Filter::Call:
    return [leaf = symbols.leaf(choices)](Function &out, Iteration &iteration) {
      iteration.value =
          out.define("i64", Substitute("func.call @$0($1) : (i64) -> i64", leaf,
                                       iteration.value.name));
    };
  case Filter::Private:
  case Filter::Firstprivate:
    return planPrivate(choices, kind == Filter::Firstprivate);
  case Filter::ImplicitPrivate: {
    Use &temporary = use(choices, Kind::Temporary, Role::ImplicitPrivate);
    if (temporary.variable->rank != 0)
      temporary.role = Role::Update;
    return [this, &temporary](Function &out, Iteration &iteration) {
      Element place = element(out, temporary, iteration.ordinal);
      mixIn(out, iteration, out.load(place));
      passThrough(out, iteration, place);
    };
  }
  case Filter::Scratch:
    return [this, &scratch = use(choices, Kind::Scratch, Role::Scratch)](
               Function &out, Iteration &iteration) {
      passThrough(out, iteration, element(out, scratch, iteration.ordinal));
    };
  case Filter::AtomicRead:
    return [this, choices, &scalar = use(choices, Kind::Integer, Role::Read)](
               Function &out, Iteration &iteration) mutable {
      Value local = out.alloca(scalar.name.type);
      out.line(Substitute("acc.atomic.read $0$1 = $2 : $3, $3, $4",
                          atomicCondition(choices, out), local.name,
                          scalar.name.name, local.type, elementOf(local)));
      mixIn(out, iteration, out.load({local}));
    };
  }
  llvm_unreachable("every filter is handled");
}

} // namespace accfuzz::program
