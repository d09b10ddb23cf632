/// Globals, data clauses and queues, as calls of the runtime. The result of a
/// data entry op is only an alias of its variable: a launch looks up the
/// device's address. In a kernel, none of these directives does anything.

#include "runtime/offload/lowering/Translator.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace accfuzz::offload {

static std::string bytesOf(Attribute initial, int64_t elementSize) {
  auto dense = dyn_cast<DenseElementsAttr>(initial);
  if (!dense)
    unsupported("this kind of initial value");
  if (isa<FloatType>(dense.getElementType()))
    dense =
        dense.bitcast(IntegerType::get(dense.getContext(), 8 * elementSize));
  std::string bytes;
  for (const APInt &value : dense.getValues<APInt>())
    for (int64_t index = 0; index < elementSize; ++index)
      bytes += static_cast<char>(value.getZExtValue() >> (8 * index));
  return bytes;
}

/// With every call inlined, a global is a variable of `@main`.
Value Translator::global(Operation *use) {
  using interpreter::Declared;
  Operation *op =
      source.lookup(use->getAttrOfType<FlatSymbolRefAttr>("name").getValue());
  Attribute initial = op ? op->getAttr("initial_value") : Attribute();
  if (!initial)
    unsupported("an external global");
  Value &known = globals[op];
  if (known)
    return known;
  MemRefType type = memrefOf(use->getResult(0));
  int64_t text = -1;
  if (!isa<UnitAttr>(initial))
    text = addText(bytesOf(initial, sizeOf(type.getElementType())));
  Declared declared = interpreter::readDeclare(op);
  unsigned flags = (op->hasAttr("constant") ? IsConstant : 0) |
                   (declared != Declared::No ? IsDeclared : 0) |
                   (declared == Declared::Copied ? IsCopiedIn : 0);
  out.atStart([&] {
    known = out.onStack(type);
    out.call(Service::Global, {out.base(known), text, flags});
  });
  return known;
}

void Translator::begin(const Clauses &clauses, Value enabled) {
  if (kernel)
    return;
  if (clauses.deviceNumber && constantOf(get(clauses.deviceNumber)) != 0)
    unsupported("a device number that is not the constant 0");
  for (Value queue : clauses.wait.arguments)
    out.call(Service::Push, {get(queue)});
  Value number = clauses.async.argument();
  AsyncKind async = clauses.async ? AsyncKind::Default : AsyncKind::None;
  WaitKind wait =
      clauses.deviceNumber ? WaitKind::QueuesOfDevice : WaitKind::Queues;
  out.call(Service::Begin, {enabled, number ? AsyncKind::Numbered : async,
                            number ? get(number) : out.word(0),
                            clauses.wait ? wait : WaitKind::None});
}

/// Bounds go from the innermost dimension outwards.
Value Translator::describe(Value variable, ClauseKind kind, unsigned flags,
                           ValueRange bounds) {
  MemRefType type = memrefOf(variable);
  size_t rank = type.getRank();
  if (!bounds.empty() && bounds.size() != rank)
    unsupported("bounds that do not match the rank");
  Values layout = out.layout(variable);
  Value first = layout[0];
  Value count = out.word(1);
  Value span = count;
  for (size_t dim = 0; dim < rank; ++dim) {
    Value extent = layout[1 + dim];
    Value stride = layout[1 + rank + dim];
    if (!bounds.empty()) {
      Operation *op = bounds[rank - 1 - dim].getDefiningOp();
      if (!isOp(op, "acc.bounds"))
        unsupported("bounds that acc.bounds did not make");
      // The lower bound, upper bound and extent come first, each optional.
      ArrayRef<int32_t> has =
          op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
      Value lower = has[0] ? get(op->getOperand(0)) : out.word(0);
      extent = get(op->getOperand(has[0]));
      if (has[1])
        extent = out.add(out.sub(extent, lower), 1);
      first = out.add(first, out.mul(lower, stride));
    }
    count = out.mul(count, extent);
    span = out.add(span, out.mul(out.sub(extent, 1), stride));
  }
  int64_t size = sizeOf(type.getElementType());
  return out.call(Service::Describe,
                  {kind, flags,
                   out.add(out.base(variable), out.mul(first, size)), count,
                   span, size});
}

void Translator::dataEntry(Operation *op, ClauseKind kind) {
  const Clauses &clauses = source.clauses(op);
  if (op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")[1] != 0)
    unsupported("varPtrPtr");
  Value variable = get(op->getOperand(0));
  values.map(op->getResult(0), variable);
  unsigned flags =
      (clauses.zero ? Zeroes : 0) | (clauses.alwaysIn ? AlwaysCopies : 0);
  if (!kernel)
    entries[op->getResult(0)] = describe(variable, kind, flags, clauses.bounds);
}

Value Translator::entryOf(Value operand) {
  Value entry = entries.lookup(operand);
  if (!entry)
    unsupported("a data operand that no data entry op made");
  return entry;
}

static bool hasExitOp(Value operand) {
  return llvm::any_of(operand.getUsers(), [](Operation *user) {
    return isOp(user, "acc.copyout") || isOp(user, "acc.delete");
  });
}

/// An implicit `present` beside another clause is only an alias.
bool Translator::repeatsClause(const Clauses &clauses, Value operand) {
  auto isImplicitPresent = [&](Value one) {
    Operation *op = one.getDefiningOp();
    return isOp(op, "acc.present") && source.clauses(op).implicit;
  };
  return isImplicitPresent(operand) &&
         llvm::any_of(clauses.data, [&](Value other) {
           return !isImplicitPresent(other) &&
                  variableOf(get(other)) == variableOf(get(operand));
         });
}

Translator::OpenData Translator::openData(const Clauses &clauses) {
  OpenData open;
  for (Value operand : clauses.data) {
    frame.visible.push_back(variableOf(get(operand)));
    if (kernel || repeatsClause(clauses, operand))
      continue;
    Value opened = out.call(Service::Open, {entryOf(operand)});
    if (!hasExitOp(operand))
      open.emplace_back(entryOf(operand), opened);
  }
  return open;
}

void Translator::closeData(const OpenData &open) {
  for (auto [entry, opened] : open)
    out.call(Service::Close, {entry, opened});
}

void Translator::dataRegion(Operation *op) {
  const Clauses &clauses = source.clauses(op);
  llvm::SaveAndRestore visible(frame.visible);
  begin(clauses, condition(clauses.ifCondition));
  OpenData open = openData(clauses);
  inlineRegion(op->getRegion(0));
  closeData(open);
}

void Translator::declareExit(Operation *op) {
  Operation *start =
      op->getNumOperands() ? op->getOperand(0).getDefiningOp() : nullptr;
  if (!isOp(start, "acc.declare_enter"))
    unsupported("acc.declare_exit without its acc.declare_enter");
  for (Value operand : start->getOperands())
    if (auto *found = llvm::find(frame.visible, variableOf(get(operand)));
        found != frame.visible.end())
      frame.visible.erase(found);
  closeData(declares.lookup(start));
}

/// The stand-alone directives. Returns whether the op is one.
bool Translator::directive(Operation *op) {
  StringRef name = op->getName().stripDialect();
  auto configures = llvm::StringSwitch<std::optional<ConfigureKind>>(name)
                        .Case("init", ConfigureKind::Init)
                        .Case("set", ConfigureKind::Set)
                        .Case("shutdown", ConfigureKind::Shutdown)
                        .Default(std::nullopt);
  if (!configures && !llvm::is_contained<StringRef>(
                         {"enter_data", "exit_data", "update", "wait"}, name))
    return false;
  if (kernel)
    return true;
  const Clauses &clauses = source.clauses(op);
  begin(clauses, condition(clauses.ifCondition));
  if (configures && op->hasAttr("device_type"))
    unsupported("changing the device type");
  if (configures)
    out.call(Service::Configure, {*configures});
  for (Value operand : clauses.data) {
    Value entry = entryOf(operand);
    if (name == "enter_data")
      out.call(Service::EnterData, {entry});
    else if (name == "exit_data")
      out.call(Service::ExitData, {entry, clauses.finalize});
    else
      out.call(Service::Update, {entry, clauses.ifPresent});
  }
  return true;
}

/// Returns whether this file handles the op.
bool Translator::translateData(Operation *op) {
  if (op->getName().getDialectNamespace() != "acc")
    return false;
  StringRef name = op->getName().stripDialect();
  auto enters =
      llvm::StringSwitch<std::optional<ClauseKind>>(name)
          .Case("copyin", ClauseKind::Copyin)
          .Cases({"create", "declare_device_resident"}, ClauseKind::Create)
          .Case("present", ClauseKind::Present)
          .Case("nocreate", ClauseKind::NoCreate)
          .Case("update_device", ClauseKind::UpdateDevice)
          .Cases({"deviceptr", "getdeviceptr", "use_device"}, ClauseKind::Name)
          .Default(std::nullopt);
  auto exits = llvm::StringSwitch<std::optional<ExitKind>>(name)
                   .Case("copyout", ExitKind::Copyout)
                   .Case("delete", ExitKind::Delete)
                   .Case("update_host", ExitKind::UpdateHost)
                   .Default(std::nullopt);
  if (enters) {
    dataEntry(op, *enters);
  } else if (exits) {
    if (!kernel)
      out.call(Service::Exit, {entryOf(op->getOperand(0)), *exits,
                               source.clauses(op).alwaysOut});
  } else if (llvm::is_contained<StringRef>(
                 {"private", "firstprivate", "reduction", "cache"}, name)) {
    values.map(op->getResult(0), get(op->getOperand(0)));
  } else if (name == "data" || name == "declare") {
    dataRegion(op);
  } else if (name == "host_data") {
    inlineRegion(op->getRegion(0));
  } else if (name == "declare_enter") {
    begin(source.clauses(op), out.boolean(true));
    declares[op] = openData(source.clauses(op));
  } else if (name == "declare_exit") {
    declareExit(op);
  } else {
    return name == "bounds" || directive(op);
  }
  return true;
}

} // namespace accfuzz::offload
