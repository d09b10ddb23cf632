/// The loop construct. A loop's ranges become one range of iteration numbers.
/// Gangs take chunks of it in turn, and a gang's threads take its iterations in
/// turn. `tile` only permits another order, and changes nothing.

#include "runtime/offload/lowering/Translator.h"

using namespace mlir;

namespace accfuzz::offload {

static bool isIndependent(const Clauses &clauses) {
  return clauses.mode == Clauses::Mode::Independent;
}

/// Whether the op is or reaches a loop that the team's threads share out.
bool Translator::needsTeam(Operation *op, Team team, unsigned depth) {
  if (isOp(op, "acc.parallel") || isOp(op, "acc.serial") ||
      isOp(op, "acc.kernels"))
    return false;
  if (isOp(op, "func.call")) {
    if (depth > maxCallDepth)
      unsupported("recursion");
    return needsTeam(calleeOf(op), team, depth + 1);
  }
  if (isOp(op, "acc.loop"))
    if (const Clauses &clauses = source.clauses(op);
        isIndependent(clauses) &&
        (clauses.vector || (clauses.worker && team == Team::Gang)))
      return true;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (needsTeam(&inner, team, depth))
        return true;
  return false;
}

void Translator::recordLoop(const Clauses &clauses) {
  Values arguments;
  std::string format =
      loopRecord + interpreter::describeLoop(clauses, [&](Value argument) {
        arguments.push_back(get(argument));
        return std::string("%");
      });
  record(format, arguments);
}

/// The distance between two words always fits an unsigned one.
Translator::Range Translator::rangeOf(const Clauses &clauses, size_t dim) {
  Value first = out.word(get(clauses.lower[dim]));
  Value limit = out.word(get(clauses.upper[dim]));
  Value step = out.word(get(clauses.step[dim]));
  bool inclusive = clauses.inclusive[dim];
  Value down = out.compare(Predicate::Slt, step, 0);
  Value low = out.select(down, limit, first);
  Value high = out.select(down, first, limit);
  Value steps = out.math("divui", out.sub(out.sub(high, low), !inclusive),
                         out.select(down, out.sub(0, step), step));
  Value runs =
      out.compare(inclusive ? Predicate::Sle : Predicate::Slt, low, high);
  return {first, step, out.select(runs, out.add(steps, 1), 0)};
}

/// The dimension of gangs that partitions the iterations, if one does.
std::optional<size_t> Translator::gangDimension(Operation *op) {
  const Clauses &clauses = source.clauses(op);
  if (op == scope.soleLoop)
    return 0;
  if (!isIndependent(clauses) ||
      llvm::none_of(scope.freeGangs, std::identity()))
    return std::nullopt;
  int64_t dim = 1;
  if (clauses.gangDim) {
    dim = constantOf(get(clauses.gangDim)).value_or(0);
    if (dim < 1 || dim > 3)
      unsupported("a gang dimension that is not the constant 1, 2 or 3");
  }
  // The outermost independent loop without a level is a gang loop.
  bool ofGangs =
      clauses.gang || (frame.inConstruct && !clauses.worker &&
                       !clauses.vector && !source.contents(op).hasGangLoop);
  if (!ofGangs || !scope.freeGangs[dim - 1])
    return std::nullopt;
  return dim - 1;
}

Translator::Share Translator::shareAmongThreads(Operation *op, Value count) {
  const Clauses &clauses = source.clauses(op);
  Share share = {out.word(0), out.word(1), count, out.boolean(true),
                 scope.team};
  if (scope.team == Team::Thread || !isIndependent(clauses))
    return share;
  auto want = [&](Value &wanted, const interpreter::Clause &level) {
    if (!wanted && level.argument())
      wanted = kernel->onHost(get(level.argument()));
  };
  bool byWorkers = clauses.worker && scope.team == Team::Gang;
  if (byWorkers) {
    kernel->usesWorkers = true;
    want(kernel->wantedWorkers, clauses.worker);
    share.first = kernel->worker();
    share.step = kernel->workers();
    share.team = needsTeam(op, Team::Worker) ? Team::Worker : Team::Thread;
    share.takesPart = kernel->isFirstOf(
        share.team == Team::Worker ? Team::Thread : Team::Worker);
  }
  if (clauses.vector) {
    kernel->usesLanes = true;
    want(kernel->wantedLanes, clauses.vector);
    share.first =
        out.add(out.mul(share.first, kernel->lanes()), kernel->lane());
    share.step = out.mul(share.step, kernel->lanes());
    share.team = Team::Thread;
    if (!byWorkers && scope.team == Team::Gang)
      share.takesPart = out.compare(Predicate::Eq, kernel->worker(), 0);
  }
  return share;
}

void Translator::loop(Operation *op) {
  const Clauses &clauses = source.clauses(op);
  Region &body = op->getRegion(0);
  if (op->getNumResults() != 0 || body.getNumArguments() != clauses.step.size())
    unsupported("a loop with results or stray arguments");
  if (kernel)
    recordLoop(clauses);
  SmallVector<Range, 3> ranges;
  Value total = out.word(1);
  for (size_t dim = 0; dim < clauses.step.size(); ++dim)
    total = out.mul(total, ranges.emplace_back(rangeOf(clauses, dim)).count);

  // A round gives each gang one chunk. The last round may be short.
  Value count = total;
  Value chunk = out.word(1);
  Value round = chunk;
  Value start = out.word(0);
  std::optional<size_t> dimension = gangDimension(op);
  if (dimension) {
    if (clauses.gangNum && op == scope.soleLoop)
      kernel->wantedGangs = kernel->onHost(get(clauses.gangNum));
    if (clauses.gangStatic)
      chunk = out.math("maxsi",
                       out.math("minsi", get(clauses.gangStatic), total), 1);
    round = out.mul(kernel->gangs(*dimension), chunk);
    start = out.mul(kernel->gang(*dimension), chunk);
    Value rest = out.sub(out.math("remui", total, round), start);
    count = out.add(out.mul(out.math("divui", total, round), chunk),
                    out.math("minsi", out.math("maxsi", rest, 0), chunk));
  }

  auto iterate = [&](Value own) {
    Value number =
        out.add(out.add(out.mul(out.math("divui", own, chunk), round), start),
                out.math("remui", own, chunk));
    Values indices(ranges.size());
    for (size_t dim = ranges.size(); dim-- > 0;) {
      auto [first, step, size] = ranges[dim];
      Value ordinal = dim == 0 ? number : out.math("remui", number, size);
      indices[dim] = out.fromWord(out.add(first, out.mul(ordinal, step)),
                                  body.getArgument(dim).getType());
      if (dim != 0)
        number = out.math("divui", number, size);
    }
    inlineRegion(body, indices);
  };

  Share share = shareAmongThreads(op, count);
  Team outer = scope.team;
  if (share.team != outer)
    kernel->barrier(outer);
  // A team without iterations has nothing to add to a reduction either.
  Value hasWork = out.compare(Predicate::Ult, share.first, share.end);
  out.ifThen(out.logicalAnd(share.takesPart, hasWork), [&] {
    llvm::SaveAndRestore outerScope(scope);
    llvm::SaveAndRestore outerCopies(frame.copies);
    scope.team = share.team;
    if (dimension)
      scope.freeGangs[*dimension] = false;
    Privates privates;
    for (Value operand : llvm::concat<const Value>(
             clauses.firstprivates, clauses.privates, clauses.reductions))
      privatize(privates, operand);
    out.loop(share.first, share.end, share.step, iterate);
    finish(privates);
  });
  if (share.team != outer)
    kernel->barrier(outer);
}

} // namespace accfuzz::offload
