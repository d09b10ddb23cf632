#include "generators/program/Nest.h"

#include "generators/program/Variables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace accfuzz::program {

/// The value after the last stays within the type, as C and Fortran require.
static Range chooseRange(Choices &choices, int most) {
  Range range;
  range.count = most - choices.below(most);
  range.step = choose(choices, policy::steps);
  Start start = choose(choices, policy::starts);
  range.type = choose(choices, policy::indexTypes);
  range.inclusive = choices.oneIn(odds::inclusive);
  if (choices.oneIn(odds::emptyLoop))
    range.count = 0;

  int64_t sign = range.step < 0 ? -1 : 1;
  int64_t most64 = llvm::maxIntN(widthOf(range.type));
  int64_t edge = (sign > 0 ? most64 : -most64 - 1) - sign * choices.below(3);
  if (start == Start::Small)
    range.first = static_cast<int>(choices.below(21)) - 10;
  else if (start == Start::EndsAtLimit)
    range.first = edge - range.count * range.step;
  else if (start == Start::StartsAtLimit && range.count != 0)
    range.first = ~edge;

  int64_t last = range.first + (range.count - 1) * range.step;
  int64_t slack = choices.below(sign * range.step);
  range.limit = last + sign * (slack + (range.inclusive ? 0 : 1));
  // An empty loop's limit may lie well before its start.
  if (range.count == 0)
    range.limit -= range.step * choices.below(4);
  return range;
}

namespace {
/// Levels nest in this order, and none is used twice.
enum Level : unsigned { Gang, Worker, Vector, NoLevel };
} // namespace

static void chooseLevels(Choices &choices, LoopSchedule &schedule,
                         unsigned free, unsigned &next) {
  std::array flags = {&schedule.gang, &schedule.worker, &schedule.vector};
  for (unsigned level = free; level < NoLevel; ++level)
    if (choices.oneIn(odds::level)) {
      *flags[level] = true;
      next = std::max(next, level + 1);
    }
}

/// `dimension` is the dimension of gangs that the loop must share out, or 0.
static void chooseSchedules(Choices &choices, Loop &loop, unsigned dimension,
                            const NestContext &context, unsigned &next) {
  bool isControl = loop.form == LoopForm::Control;
  LoopSchedule base = {.mode = "independent",
                       .tile = isControl && choices.oneIn(odds::tile)};
  if (dimension != 0) {
    next = dimension == 1 ? Worker : NoLevel;
    if (context.gangDimensions == 1 && !context.isOrphan &&
        choices.oneIn(odds::implicitGang)) {
      loop.schedules = {base};
      return;
    }
    base.gang = true;
    if (context.gangDimensions > 1 || choices.oneIn(odds::levelArgument))
      base.gangDimension = dimension;
  } else {
    base.mode = loop.form == LoopForm::Unstructured
                    ? "seq"
                    : choose(choices, policy::loopModes);
  }
  unsigned free = next;
  if (base.mode != "seq")
    chooseLevels(choices, base, free, next);
  loop.schedules = {base};

  if (!isControl || !choices.oneIn(odds::deviceClause))
    return;
  LoopSchedule special = {.device = choose(choices, policy::deviceTypes),
                          .tile = choices.oneIn(odds::tile)};
  if (base.mode != "seq" && dimension == 0 && choices.oneIn(3)) {
    special.mode = "seq";
  } else if (base.mode != "seq") {
    special.gang = base.gang && choices.oneIn(2);
    special.gangDimension = base.gangDimension;
    chooseLevels(choices, special, free, next);
  }
  loop.schedules.push_back(special);
}

Nest::Nest(Choices &record, const NestContext &context) : context(context) {
  Choices shape = record.takePart();
  unsigned depth =
      std::max({choose(shape, policy::nestDepths), context.gangDimensions,
                context.isOrphan ? 1U : 0U});
  unsigned rangesLeft = depth;
  std::array<unsigned, maxDepth> widths = {1, 1, 1};
  for (unsigned index = 0; index < depth; ++index)
    for (; rangesLeft < maxDepth && shape.oneIn(odds::collapse); ++rangesLeft)
      ++widths[index];

  int room = maxIterations;
  unsigned next = context.allowsGang ? Gang : Worker;
  for (unsigned index = 0; index < maxDepth; ++index) {
    Choices ranges = record.takePart();
    Choices schedules = record.takePart();
    if (index >= depth)
      continue;
    unsigned dimension = std::max(context.gangDimensions, index) - index;
    Loop loop = {.choices = ranges};
    if (dimension == 0 && widths[index] == 1)
      loop.form = choose(shape, policy::loopForms);
    while (loop.ranges.size() < widths[index]) {
      // Leave at least two iterations for each range that is still to come.
      --rangesLeft;
      loop.ranges.push_back(
          chooseRange(ranges, std::max(room >> rangesLeft, 1)));
      room /= std::max(loop.ranges.back().count, 1);
    }
    chooseSchedules(schedules, loop, dimension, context, next);
    loop.choices = schedules;
    loops.push_back(std::move(loop));
  }
}

int Nest::iterations() const {
  int product = 1;
  for (const Loop &loop : loops)
    for (const Range &range : loop.ranges)
      product *= range.count;
  return product;
}

bool Nest::isSequential() const {
  for (const Loop &loop : loops)
    for (const LoopSchedule &schedule : loop.schedules)
      if (schedule.mode == "independent" ||
          (schedule.tile && loop.ranges.size() > 1))
        return false;
  return true;
}

bool Nest::uses(bool LoopSchedule::*level) const {
  for (const Loop &loop : loops)
    for (const LoopSchedule &schedule : loop.schedules)
      if (schedule.*level)
        return true;
  return false;
}

bool Nest::allowsBranches() const {
  return loops.empty() || loops.back().form != LoopForm::Container;
}

void Nest::addSchedule(Function &out, Loop &loop, const LoopSchedule &schedule,
                       Directive &op) const {
  Choices &choices = loop.choices;
  std::string_view device = schedule.device;
  auto size = [&](int value) { return out.anyInteger(choices, value); };
  auto hasSize = [&] {
    return context.takesSizes && choices.oneIn(odds::levelArgument);
  };
  if (!schedule.mode.empty())
    op.addKeyword(schedule.mode, device);

  std::vector<Value> arguments;
  auto addArgument = [&](const char *kind, const Value &value) {
    op.addKeyword("gangOperandsArgType", kind);
    arguments.push_back(value);
  };
  if (schedule.gang && hasSize())
    addArgument("Num", size(choices.between(1, 4)));
  if (schedule.gang && schedule.gangDimension != 0)
    addArgument("Dim", out.constant(schedule.gangDimension, "i32"));
  if (schedule.gang && choices.oneIn(odds::levelArgument))
    addArgument("Static", size(choose(choices, policy::chunkSizes)));
  if (!arguments.empty())
    op.addSegment("gangOperands", device, arguments);
  else if (schedule.gang)
    op.addKeyword("gang", device);

  if (schedule.worker && hasSize())
    op.addFor("workerNumOperands", device, size(choices.between(1, 4)));
  else if (schedule.worker)
    op.addKeyword("worker", device);
  if (schedule.vector && hasSize())
    op.addFor("vectorOperands", device,
              size(choose(choices, policy::vectorLengths)));
  else if (schedule.vector)
    op.addKeyword("vector", device);

  if (schedule.tile) {
    // Both languages require tile sizes to be constants.
    std::vector<Value> sizes(loop.ranges.size() -
                             choices.below(loop.ranges.size()));
    for (auto [tile, range] : llvm::zip(sizes, loop.ranges))
      tile = out.constant(choose(choices, policy::tileSizes),
                          choices.oneIn(3) ? "i32" : range.type);
    op.addSegment("tileOperands", device, sizes);
  }
  bool tileCoversNest = schedule.tile && !choices.oneIn(odds::collapse);
  if (loop.ranges.size() > 1 && !tileCoversNest) {
    op.append("collapse", StrCat(loop.ranges.size()));
    op.addKeyword("collapseDeviceType", device);
  }
}

static void addControl(Function &out, Loop &loop, Directive &op) {
  std::string inclusive;
  for (const Range &range : loop.ranges) {
    bool mixes = loop.choices.oneIn(odds::mixedTypes);
    for (auto [group, value] : {std::pair("lowerbound", range.first),
                                std::pair("upperbound", range.limit),
                                std::pair("step", range.step)}) {
      std::string type(mixes ? choose(loop.choices, policy::indexTypes)
                             : range.type);
      if (!llvm::isIntN(widthOf(type), value))
        type = range.type;
      op.add(group, out.number(loop.choices, value, type));
    }
    absl::StrAppend(&inclusive, inclusive.empty() ? "" : ", ",
                    range.inclusive ? "true" : "false");
  }
  if (inclusive.find("true") != std::string::npos || loop.choices.oneIn(2))
    op.set("inclusiveUpperbound", StrCat("array<i1: ", inclusive, ">"));
}

static Iteration advance(Function &out, const Iteration &outer,
                         const Range &range, const Value &index) {
  Value value = out.convert(index, "i64");
  Value ordinal =
      out.binary("divsi", out.binary("subi", value, range.first), range.step);
  if (!outer.ordinal)
    return {ordinal, value};
  return {out.binary("addi", out.binary("muli", outer.ordinal, range.count),
                     ordinal),
          out.binary("addi", out.binary("muli", outer.value, 5), value)};
}

/// A loop of branches, as a front end writes one that has a `goto`.
static void writeBranchLoop(Function &out, int count,
                            llvm::function_ref<void(const Value &)> body) {
  std::string test = out.freshBlock();
  std::string inside = out.freshBlock();
  std::string after = out.freshBlock();
  Value index = out.fresh("i64");
  out.line(Substitute("cf.br $0($1)", test, out.constant(0).typed()));
  out.line(Substitute("$0($1: i64):", test, index.name));
  out.line(Substitute("cf.cond_br $0, $1, $2",
                      out.compare("slt", index, count).name, inside, after));
  out.line(inside + ":");
  body(index);
  out.line(
      Substitute("cf.br $0($1)", test, out.binary("addi", index, 1).typed()));
  out.line(after + ":");
}

void Nest::writeFrom(Function &out, size_t depth, const Iteration &outer,
                     Decorator decorate, Inner body) {
  if (depth == loops.size()) {
    body(outer.ordinal ? outer : Iteration{out.constant(0), out.constant(6)});
    return;
  }
  Loop &loop = loops[depth];
  Directive op(out.grammar, "loop");
  if (loop.form == LoopForm::Control)
    addControl(out, loop, op);
  if (loop.form == LoopForm::Unstructured)
    op.set("unstructured");
  for (const LoopSchedule &schedule : loop.schedules)
    addSchedule(out, loop, schedule, op);
  decorate(op, depth);

  op.write(out, [&] {
    int count = loop.ranges.front().count;
    auto counted = [&](const Value &index) {
      writeFrom(out, depth + 1, advance(out, outer, {.count = count}, index),
                decorate, body);
    };
    if (loop.form == LoopForm::Container) {
      out.repeat(count, counted);
    } else if (loop.form == LoopForm::Unstructured) {
      writeBranchLoop(out, count, counted);
    } else {
      std::vector<Value> indices;
      indices.reserve(loop.ranges.size());
      for (const Range &range : loop.ranges)
        indices.push_back(out.fresh(range.type));
      out.line(Substitute("$0($1):", out.freshBlock(), argumentsOf(indices)));
      Iteration inner = outer;
      for (auto [range, index] : llvm::zip(loop.ranges, indices))
        inner = advance(out, inner, range, index);
      writeFrom(out, depth + 1, inner, decorate, body);
    }
    out.line("acc.yield");
  });
}

void Nest::write(Function &out, Decorator decorate, Inner body) {
  writeFrom(out, 0, {}, decorate, body);
}

} // namespace accfuzz::program
