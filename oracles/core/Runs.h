/// How oracles run a module on the reference interpreter.

#ifndef ACCFUZZ_ORACLES_CORE_RUNS_H
#define ACCFUZZ_ORACLES_CORE_RUNS_H

#include "runtime/Interpreter.h"

namespace accfuzz {

constexpr unsigned deviceVariants = 4;

/// `@main`, and each public function that it does not reach. A pass may assume
/// that it sees all calls of a private one.
std::vector<std::string> entryPointsOf(mlir::Operation *module);

/// The runs of one function, with a few seeds if it has arguments.
std::vector<RunOptions> runsOf(mlir::Operation *module,
                               const std::string &function, unsigned variant);

/// `@f on nvidia, with argument seed 2`.
std::string describe(const RunOptions &run);

/// The output, returned values and memory, a line each.
std::string describeResults(const Execution &execution);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_RUNS_H
