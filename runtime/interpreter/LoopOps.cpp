/// The loop construct.

#include "runtime/interpreter/Privates.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace accfuzz::interpreter {
namespace {

/// One gang's execution of an `acc.loop`.
class Loop {
public:
  Loop(Machine &machine, Operation *op)
      : machine(machine), op(op), clauses(machine.module.clauses(op)) {}
  void run();

private:
  struct Range {
    int64_t first;
    int64_t step;
    int64_t count;
    unsigned width;
  };

  void readRanges();
  void trace();
  std::optional<size_t> gangDimension();
  bool isInThisGang(int64_t iteration) const;
  Data indicesOf(int64_t iteration) const;
  void runInOrder();
  void runInParallel();

  Machine &machine;
  Operation *op;
  const Clauses &clauses;
  SmallVector<Range, 3> ranges;
  /// A loop without induction variables runs its region once.
  int64_t iterations = 1;
  std::optional<size_t> dimension;
  int64_t chunk = 0;
};

} // namespace

void Loop::readRanges() {
  Region &body = op->getRegion(0);
  if (op->getNumResults() != 0)
    unsupported("a loop with results");
  if (body.getNumArguments() != clauses.step.size())
    unsupported("induction variables do not match the bounds");
  if (clauses.tile.arguments.size() > clauses.step.size())
    unsupported("more tile sizes than induction variables");
  for (auto [dim, type] : llvm::enumerate(body.getArgumentTypes())) {
    int64_t first = machine.integer(clauses.lower[dim]);
    int64_t step = machine.integer(clauses.step[dim]);
    if (!type.isSignlessIntOrIndex())
      unsupported("an induction variable of type " + showType(type));
    if (step == 0)
      undefined("a loop's step is zero");
    // The count is exact: the step's sign gives the direction, and nothing
    // wraps around.
    __int128 sign = step < 0 ? -1 : 1;
    __int128 span = sign * machine.integer(clauses.upper[dim]) - sign * first -
                    (clauses.inclusive[dim] ? 0 : 1);
    __int128 count = span < 0 ? 0 : span / (sign * step) + 1;
    unsigned width = widthOf(type);
    if (count != 0 && !(llvm::isIntN(width, first) &&
                        llvm::isIntN(width, first + (count - 1) * step)))
      undefined("an induction variable overflows");
    if (count > INT32_MAX || iterations * count > INT32_MAX)
      throw Stop{Execution::Status::StepLimit, "a loop is too long"};
    iterations *= count;
    ranges.push_back({first, step, static_cast<int64_t>(count), width});
  }
}

std::string describeLoop(const Clauses &clauses,
                         llvm::function_ref<std::string(Value)> show) {
  static constexpr std::array modes = {"seq", "auto", "independent"};
  std::string detail = modes[static_cast<size_t>(clauses.mode)];
  auto add = [&](const char *name, bool present, Value argument) {
    if (present)
      detail += name;
    if (argument)
      detail += "=" + show(argument);
  };
  add(" gang", clauses.gang.present, {});
  for (auto [name, value] :
       {std::pair(" num", clauses.gangNum), std::pair(" dim", clauses.gangDim),
        std::pair(" static", clauses.gangStatic)})
    add(name, static_cast<bool>(value), value);
  add(" worker", clauses.worker.present, clauses.worker.argument());
  add(" vector", clauses.vector.present, clauses.vector.argument());
  for (Value size : clauses.tile.arguments)
    add(" tile", true, size);
  if (clauses.collapse != 1)
    detail += " collapse=" + std::to_string(clauses.collapse);
  return detail;
}

void Loop::trace() {
  if (!machine.onDevice || !machine.traced.insert(op).second)
    return;
  machine.trace(TraceEvent::Kind::Loop, describeLoop(clauses, [&](Value value) {
                  return std::to_string(machine.integer(value));
                }));
}

/// The dimension of gangs that partitions the iterations, if one does.
std::optional<size_t> Loop::gangDimension() {
  const Gang &gang = machine.gang;
  if (clauses.mode == Clauses::Mode::Seq)
    return std::nullopt;
  bool independent = clauses.mode == Clauses::Mode::Independent;
  if (clauses.gang) {
    int64_t dim = clauses.gangDim ? machine.integer(clauses.gangDim) : 1;
    if (dim < 1 || dim > 3)
      undefined("a gang dimension is not 1, 2 or 3");
    if (machine.onDevice && gang.partitioned[dim - 1])
      undefined("a gang loop inside a gang loop of the same dimension");
    if (!independent && gang.count[dim - 1] > 1)
      unsupported("an auto loop may or may not be shared among gangs");
    return dim - 1;
  }
  if (gang.partitioned[0] || gang.count[0] == 1 ||
      machine.module.contents(op).hasGangLoop)
    return std::nullopt;
  // The outermost independent loop without a level is a gang loop. For the
  // rest, compilers differ.
  if (!independent || clauses.worker || clauses.vector ||
      machine.frame != gang.frame)
    unsupported("a loop may or may not be shared among gangs");
  return 0;
}

bool Loop::isInThisGang(int64_t iteration) const {
  if (!dimension)
    return true;
  int64_t gangs = machine.gang.count[*dimension];
  int64_t size = chunk;
  if (size == 0)
    size = machine.schedule.reversed ? llvm::divideCeil(iterations, gangs) : 1;
  return iteration / size % gangs == machine.gang.index[*dimension];
}

Data Loop::indicesOf(int64_t iteration) const {
  Data indices(ranges.size());
  for (size_t dim = ranges.size(); dim-- > 0; iteration /= ranges[dim].count) {
    const Range &range = ranges[dim];
    uint64_t ordinal = iteration % range.count;
    indices[dim] =
        Datum::ofInteger(range.first + ordinal * range.step, range.width);
  }
  return indices;
}

void Loop::runInOrder() {
  Privates privates(machine);
  privates.addAll(clauses.firstprivates);
  privates.addAll(clauses.privates);
  privates.addAll(clauses.reductions);
  for (int64_t iteration = 0; iteration < iterations; ++iteration)
    machine.run(op->getRegion(0), indicesOf(iteration));
  privates.finish(/*concurrently=*/false);
}

void Loop::runInParallel() {
  HappensBefore &order = machine.order;
  bool reversed = machine.schedule.reversed;
  // Without workers or vector lanes, one thread runs a gang's iterations and
  // may carry what is private to the gang from one to the next.
  bool oneThread = machine.gang.frame && !clauses.worker && !clauses.vector;
  Privates ofLoop(machine);
  ofLoop.addAll(clauses.firstprivates);
  Time ownedFrom = oneThread ? machine.gang.start : order.tick();
  if (!reversed)
    ofLoop.addAll(clauses.reductions);

  order.fork(ownedFrom, order.tick());
  for (int64_t done = 0; done < iterations; ++done) {
    machine.addSteps(1);
    int64_t iteration = reversed ? iterations - 1 - done : done;
    if (!isInThisGang(iteration))
      continue;
    order.nextBranch();
    Privates ofIteration(machine);
    ofIteration.addAll(clauses.privates);
    if (reversed)
      ofIteration.addAll(clauses.reductions);
    machine.run(op->getRegion(0), indicesOf(iteration));
    ofIteration.finish(/*concurrently=*/true);
  }
  order.join();
  ofLoop.finish(/*concurrently=*/dimension.has_value());
}

void Loop::run() {
  readRanges();
  trace();
  noteOriginalNames(machine, op);
  machine.execution.runsOrphansOnDevice |= machine.inDeviceRoutine();
  // -1 stands for `*`.
  for (Value size : clauses.allTileSizes)
    if (int64_t value = machine.integer(size); value < 1 && value != -1)
      undefined("a tile size is not positive");
  if (clauses.gangStatic)
    chunk = std::max<int64_t>(machine.integer(clauses.gangStatic), 0);
  dimension = gangDimension();
  llvm::SaveAndRestore partitioned(machine.gang.partitioned);
  if (dimension)
    machine.gang.partitioned[*dimension] = true;

  // Tiles reorder the iterations of a nest, in an unspecified way with `*`.
  if (clauses.mode == Clauses::Mode::Independent ||
      (clauses.tile && ranges.size() > 1))
    runInParallel();
  else
    runInOrder();
}

void addLoopOps(OpTable &table) {
  table["acc.loop"] = [](Machine &machine, Operation *op) {
    Loop(machine, op).run();
  };
}

} // namespace accfuzz::interpreter
