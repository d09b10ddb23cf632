/// How oracles run a module on the reference interpreter.

#ifndef ACCFUZZ_ORACLES_RUNS_H
#define ACCFUZZ_ORACLES_RUNS_H

#include "runtime/Interpreter.h"

namespace accfuzz {

constexpr unsigned deviceVariants = 4;

/// `@main` if there is one. Otherwise each public function, with a few seeds
/// for its arguments: a pass may assume that it sees all calls of a private
/// one.
std::vector<RunOptions> runsFor(mlir::Operation *module, unsigned variant);

/// `@f on nvidia, with argument seed 2`.
std::string describe(const RunOptions &run);

/// The output, returned values and memory, a line each.
std::string describeResults(const Execution &execution);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_RUNS_H
