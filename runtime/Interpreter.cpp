#include "runtime/Interpreter.h"

#include "runtime/interpreter/Machine.h"
#include <random>

using namespace mlir;
using namespace accfuzz::interpreter;

namespace accfuzz {

/// Scalars stay below the size of a dynamic dimension, so that they can serve
/// as indices and bounds, and are seldom zero, so that they can be steps.
static Datum seededScalar(Type type, std::mt19937_64 &random) {
  int64_t value = random() % 16 == 0 ? 0 : 1 + random() % 6;
  if (isa<FloatType>(type))
    return Datum::ofFloat(value, type);
  return Datum::ofInteger(value, widthOf(type));
}

static Datum seededArgument(Machine &machine, Type type,
                            std::mt19937_64 &random) {
  constexpr int64_t dynamicSize = 8;
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    return seededScalar(type, random);
  Datum argument = machine.allocate(
      memref, SmallVector<int64_t>(memref.getNumDynamicDims(), dynamicSize));
  for (Cell &cell : argument.view->buffer->cells)
    cell.contents = seededScalar(memref.getElementType(), random).bits;
  return argument;
}

static std::string show(const Buffer &buffer) {
  std::string text;
  for (const Cell &cell : buffer.cells) {
    text += text.empty() ? "" : " ";
    text += cell.contents ? showScalar(*cell.contents, buffer.element) : "?";
  }
  return text;
}

static std::string showDefined(const Buffer &buffer) {
  if (!buffer.alive)
    return "freed";
  if (llvm::any_of(buffer.cells, [](auto &cell) { return !cell.contents; }))
    undefined("a result holds uninitialized data");
  return show(buffer);
}

static void callEntry(Machine &machine) {
  Operation *entry = machine.module.lookup(machine.options.entry);
  if (!isDefinedFunction(entry))
    unsupported("no function @" + machine.options.entry + " with a body");
  machine.module.checkSupported();

  Data arguments;
  if (entry->getRegion(0).getNumArguments() != 0) {
    std::mt19937_64 random(machine.options.argumentSeed);
    for (Type type : entry->getRegion(0).getArgumentTypes())
      arguments.push_back(seededArgument(machine, type, random));
  }
  Data results = machine.call(entry, arguments);

  Execution &execution = machine.execution;
  auto signature = cast<FunctionType>(
      attribute<TypeAttr>(entry, "function_type").getValue());
  for (auto [result, type] : llvm::zip(results, signature.getResults())) {
    if (result.poison)
      undefined("poison is returned");
    if (result.view && !result.view->isWhole())
      unsupported("a part of a memref is returned");
    execution.returned.push_back(result.view ? showDefined(*result.view->buffer)
                                             : showScalar(result.bits, type));
  }
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (argument.view)
      execution.memory.push_back(
          {"arg" + std::to_string(index), showDefined(*argument.view->buffer)});
  // Only changed globals count, since a pass may drop one that is never used.
  for (const auto &[name, global] : machine.globals) {
    const Buffer &buffer = *global.datum.view->buffer;
    if (!llvm::equal(llvm::map_range(buffer.cells,
                                     [](auto &cell) { return cell.contents; }),
                     global.initial))
      execution.memory.push_back({"@" + name.str(), show(buffer)});
  }
}

namespace {
struct Run {
  Execution execution;
  /// The parts of the schedule that could have changed the result.
  Schedule sensitiveTo;
};
} // namespace

static Run runOnce(Module &module, const RunOptions &options,
                   Schedule schedule) {
  Machine machine(module, options, schedule);
  try {
    callEntry(machine);
  } catch (const Stop &stop) {
    machine.execution.status = stop.status;
    machine.execution.reason = stop.reason;
    if (machine.current)
      machine.execution.reason +=
          " (at " + machine.current->getName().getStringRef().str() + ")";
  }
  return {std::move(machine.execution),
          {machine.order.affectsResult, machine.usedDefaultGangs}};
}

Execution interpret(Operation *root, const RunOptions &options) {
  Module module(root, options.device);
  Run first = runOnce(module, options, {});
  Execution &execution = first.execution;
  Schedule other = first.sensitiveTo;
  if (!execution.finished() || (!other.reversed && !other.manyGangs))
    return std::move(execution);

  // The schedule is unspecified, so the result counts only if a very different
  // schedule gives it too. That one takes more steps.
  RunOptions longer = options;
  longer.stepLimit = std::max(options.stepLimit, options.stepLimit * 8);
  Execution second = runOnce(module, longer, other).execution;
  if (other.manyGangs && compareResults(execution, second)) {
    // Which of the two changes is to blame?
    second = other.reversed
                 ? runOnce(module, longer, {.reversed = true}).execution
                 : execution;
    execution.dependsOnLaunch = !compareResults(execution, second);
  }
  if (!second.finished()) {
    execution.status = second.status;
    execution.reason = "in another order of parallel work: " + second.reason;
  } else if (auto difference = compareResults(execution, second)) {
    execution.status = Execution::Status::Undefined;
    execution.reason =
        "the result depends on the order of parallel work: " + *difference;
  }
  return std::move(execution);
}

std::vector<std::string> definedFunctions(Operation *module) {
  std::vector<std::string> names;
  for (Region &region : module->getRegions())
    for (Operation &op : region.getOps())
      if (isDefinedFunction(&op))
        names.push_back(attribute<StringAttr>(&op, "sym_name").str());
  return names;
}

} // namespace accfuzz
