/// The `parallel`, `serial` and `kernels` constructs.

#include "runtime/offload/lowering/Translator.h"

using namespace mlir;

namespace accfuzz::offload {

/// Where the program names no size. The reference tries three gangs too.
constexpr int64_t defaultGangs = 3, defaultWorkers = 4, defaultLanes = 32;

/// Ops whose result aliases their first operand.
static bool isAlias(Operation *op) {
  static constexpr std::array<StringRef, 6> names = {
      "memref.cast",      "memref.subview", "acc.private",
      "acc.firstprivate", "acc.reduction",  "acc.cache"};
  return llvm::is_contained(names, op->getName().getStringRef());
}

/// Whether a value of the source comes from a data entry op.
bool Translator::namesDeviceData(Value value) const {
  Operation *op = value.getDefiningOp();
  if (!op)
    return deviceArguments.lookup(value);
  if (isAlias(op))
    return namesDeviceData(op->getOperand(0));
  return op->getName().getDialectNamespace() == "acc";
}

/// An array in no visible clause is copied. A scalar is firstprivate, unless it
/// is reduced or the construct is `kernels`.
Translator::Implicit Translator::findImplicitData(Operation *op) {
  const Clauses &clauses = source.clauses(op);
  Implicit implicit = {.copies = get(clauses.reductions)};
  Values classified = frame.visible;
  for (Value operand : llvm::concat<const Value>(
           clauses.privates, clauses.firstprivates, clauses.reductions))
    classified.push_back(variableOf(get(operand)));

  auto classify = [&](Value name, Value variable) {
    bool used = false;
    bool reduced = false;
    for (Operation *user : name.getUsers())
      if (op->isProperAncestor(user)) {
        used |= !isOp(user, "acc.private");
        reduced |= isOp(user, "acc.reduction");
      }
    if (!used || namesDeviceData(name) ||
        llvm::is_contained(classified, variableOf(variable)))
      return;
    if (memrefOf(name).getRank() != 0 || reduced || isOp(op, "acc.kernels")) {
      implicit.copies.push_back(variable);
      return;
    }
    implicit.privates.push_back(variable);
    classified.push_back(variableOf(variable));
  };
  const interpreter::Module::Contents &contents = source.contents(op);
  for (Value name : contents.liveIns)
    classify(name, get(name));
  for (Operation *use : contents.globalUses) {
    Value variable = global(use);
    Operation *definition =
        source.lookup(use->getAttrOfType<FlatSymbolRefAttr>("name").getValue());
    if (!definition->hasAttr("constant") && !definition->hasAttr("acc.declare"))
      classify(use->getResult(0), variable);
  }
  return implicit;
}

/// The host may change a firstprivate's variable while the kernel is queued.
Value Translator::snapshot(Value variable) {
  MemRefType type = memrefOf(variable);
  Values sizes;
  for (int64_t dim = 0; dim < type.getRank(); ++dim)
    if (type.isDynamicDim(dim))
      sizes.push_back(out.size(variable, dim));
  Value copy = allocate(type, sizes);
  out.op("memref.copy", {variable, copy});
  out.call(Service::Stage, {out.base(copy)});
  return copy;
}

/// A kernel's gangs cannot wait for one another. So those of `kernels` share a
/// loop only if the region does nothing else.
Operation *Translator::soleLoopOf(Operation *op) {
  Operation *found = nullptr;
  for (Operation &inner : op->getRegion(0).getOps()) {
    if (isOp(&inner, "acc.loop") && !found)
      found = &inner;
    else if (inner.getName().getDialectNamespace() != "arith" &&
             !isAlias(&inner) && !isOp(&inner, "memref.get_global") &&
             !isOp(&inner, "cf.br") && !isOp(&inner, "acc.terminator"))
      return nullptr;
  }
  if (!found)
    return nullptr;
  const Clauses &clauses = source.clauses(found);
  bool ofGangs = clauses.gang || (!clauses.worker && !clauses.vector);
  return ofGangs && clauses.mode == Clauses::Mode::Independent ? found
                                                               : nullptr;
}

/// `initialValues` are those of the firstprivates, then of the implicit ones.
void Translator::runGang(Operation *op, const Implicit &implicit,
                         ArrayRef<Value> initialValues) {
  const Clauses &clauses = source.clauses(op);
  llvm::SaveAndRestore outerCopies(frame.copies);
  llvm::SaveAndRestore inConstruct(frame.inConstruct, true);
  Privates privates;
  for (Value operand : clauses.firstprivates)
    privatize(privates, operand, initialValues.consume_front());
  for (Value variable : implicit.privates) {
    Value initial = initialValues.consume_front();
    Value copy = allocate(memrefOf(variable));
    onFirstThread([&] { out.store(out.load(initial), copy); });
    frame.copies.emplace_back(variableOf(variable), copy);
  }
  for (Value operand :
       llvm::concat<const Value>(clauses.privates, clauses.reductions))
    privatize(privates, operand);
  inlineRegion(op->getRegion(0));
  finish(privates);
}

/// The construct's clauses come first, then its loops', then the defaults.
void Translator::launchSizes(Operation *op, const Kernel &made, bool hasGangs) {
  const Clauses &clauses = source.clauses(op);
  auto choose = [&](const interpreter::Clause &clause, Value wanted,
                    int64_t otherwise) -> Word {
    if (clause)
      return get(clause.argument());
    return wanted ? Word(wanted) : Word(otherwise);
  };
  const Values &gangs = clauses.numGangs.arguments;
  auto furtherGangs = [&](size_t dim) {
    return dim < gangs.size() ? Word(get(gangs[dim])) : Word(1);
  };
  if (gangs.size() > (isOp(op, "acc.kernels") ? 1 : 3))
    unsupported("too many dimensions of gangs");
  ConstructKind kind =
      isOp(op, "acc.serial") ? ConstructKind::Serial : ConstructKind::Kernels;
  out.call(
      Service::LaunchSizes,
      {isOp(op, "acc.parallel") ? ConstructKind::Parallel : kind,
       gangs.size() | (clauses.numWorkers ? HasWorkers : 0) |
           (clauses.vectorLength ? HasVector : 0),
       choose(clauses.numGangs, made.wantedGangs, hasGangs ? defaultGangs : 1),
       furtherGangs(1), furtherGangs(2),
       choose(clauses.numWorkers, made.wantedWorkers,
              made.usesWorkers ? defaultWorkers : 1),
       choose(clauses.vectorLength, made.wantedLanes,
              made.usesLanes ? defaultLanes : 1)});
}

void Translator::launch(Operation *op, const Implicit &implicit) {
  Values initialValues = get(source.clauses(op).firstprivates);
  llvm::append_range(initialValues, implicit.privates);
  for (Value &value : initialValues)
    value = snapshot(value);

  Kernel made(out, program.kernelCount++);
  bool isParallel = isOp(op, "acc.parallel");
  Scope inner = {.freeGangs = {isParallel, isParallel, isParallel},
                 .soleLoop =
                     isOp(op, "acc.kernels") ? soleLoopOf(op) : nullptr};
  bool hasGangs = isParallel || inner.soleLoop;
  {
    llvm::SaveAndRestore onDevice(kernel, &made);
    if (!isOp(op, "acc.serial"))
      for (Operation &top : op->getRegion(0).getOps())
        if (needsTeam(&top, Team::Gang))
          inner.team = Team::Gang;
    llvm::SaveAndRestore inKernel(scope, inner);
    Value takesPart =
        made.isFirstOf(inner.team == Team::Gang ? Team::Thread : Team::Gang);
    if (!hasGangs)
      takesPart = out.logicalAnd(takesPart,
                                 out.compare(Predicate::Eq, made.gang(0), 0));
    out.ifThen(takesPart, [&] { runGang(op, implicit, initialValues); });
  }
  made.endBody();
  launchSizes(op, made, hasGangs);
  made.finish(addText(made.recordFormats()));
}

void Translator::compute(Operation *op) {
  const Clauses &clauses = source.clauses(op);
  llvm::SaveAndRestore visible(frame.visible);
  // Reached on the device, a construct is run by the thread that reaches it.
  Value offloads = out.boolean(false);
  if (!kernel && !inFallback) {
    offloads = condition(clauses.ifCondition);
    if (clauses.self)
      offloads = out.logicalAnd(
          offloads,
          out.compare(Predicate::Eq, condition(clauses.self.argument()), 0));
  }
  begin(clauses, offloads);
  OpenData open = openData(clauses);
  Implicit implicit = findImplicitData(op);
  Values copied;
  if (constantOf(offloads) != 0)
    for (Value variable : implicit.copies) {
      copied.push_back(describe(variable, ClauseKind::Copyin));
      out.call(Service::Open, {copied.back()});
    }

  out.ifThen(
      offloads, [&] { launch(op, implicit); },
      [&] {
        llvm::SaveAndRestore oneThread(scope, Scope());
        llvm::SaveAndRestore local(inFallback, true);
        Values initialValues = get(clauses.firstprivates);
        llvm::append_range(initialValues, implicit.privates);
        runGang(op, implicit, initialValues);
      });

  for (Value entry : llvm::reverse(copied))
    out.call(Service::Exit, {entry, ExitKind::Copyout, false});
  closeData(open);
}

} // namespace accfuzz::offload
