#include "oracles/core/Runs.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accfuzz {

constexpr unsigned argumentSeeds = 3;

std::vector<std::string> entryPointsOf(Operation *module) {
  std::vector<std::string> functions = definedFunctions(module);
  SymbolTable symbols(module);
  llvm::erase_if(functions, [&](const std::string &name) {
    Operation *function = symbols.lookup(name);
    return !function || SymbolTable::getSymbolVisibility(function) !=
                            SymbolTable::Visibility::Public;
  });
  if (functions.size() < 2 || !llvm::is_contained(functions, "main"))
    return functions;

  // What @main calls may rely on the data that it has mapped.
  llvm::SetVector<Operation *> reached;
  reached.insert(symbols.lookup("main"));
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](CallOpInterface call) {
      if (auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
        if (Operation *callee = symbols.lookup(name.getRootReference()))
          reached.insert(callee);
    });
  llvm::erase_if(functions, [&](const std::string &name) {
    return name != "main" && reached.contains(symbols.lookup(name));
  });
  return functions;
}

std::vector<RunOptions> runsOf(Operation *module, const std::string &function,
                               unsigned variant) {
  bool hasArguments = SymbolTable::lookupSymbolIn(module, function)
                          ->getRegion(0)
                          .getNumArguments();
  std::vector<RunOptions> runs(hasArguments ? argumentSeeds : 1);
  for (auto [seed, run] : llvm::enumerate(runs))
    run = {.device = static_cast<Device>(variant % deviceVariants),
           .entry = function,
           .argumentSeed = seed};
  return runs;
}

std::string describe(const RunOptions &run) {
  return "@" + run.entry + " on " +
         std::array{"nvidia", "radeon", "multicore",
                    "host"}[static_cast<int>(run.device)] +
         (run.argumentSeed
              ? ", with argument seed " + std::to_string(run.argumentSeed)
              : "");
}

std::string describeResults(const Execution &execution) {
  if (!execution.finished())
    return toString(execution.status) + (": " + execution.reason);
  std::string text = execution.output;
  if (!execution.returned.empty())
    text += "returns " + llvm::join(execution.returned, ", ") + "\n";
  for (const MemoryContents &memory : execution.memory)
    text += memory.name + " = " + memory.elements + "\n";
  return StringRef(text).rtrim().str();
}

} // namespace accfuzz
