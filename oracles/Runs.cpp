#include "oracles/Runs.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accfuzz {

constexpr unsigned argumentSeeds = 3;

std::vector<RunOptions> runsFor(Operation *module, unsigned variant) {
  std::vector<std::string> functions = definedFunctions(module);
  if (llvm::is_contained(functions, "main"))
    functions = {"main"};
  SymbolTable symbols(module);
  std::vector<RunOptions> runs;
  for (const std::string &name : functions) {
    Operation *function = symbols.lookup(name);
    if (!function || SymbolTable::getSymbolVisibility(function) !=
                         SymbolTable::Visibility::Public)
      continue;
    unsigned seeds =
        function->getRegion(0).getNumArguments() ? argumentSeeds : 1;
    for (unsigned seed = 0; seed < seeds; ++seed)
      runs.push_back({.device = static_cast<Device>(variant % deviceVariants),
                      .entry = name,
                      .argumentSeed = seed});
  }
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
