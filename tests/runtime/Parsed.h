/// Modules for the tests, without MLIR's headers.

#ifndef ACCFUZZ_TESTS_RUNTIME_PARSED_H
#define ACCFUZZ_TESTS_RUNTIME_PARSED_H

#include "runtime/Interpreter.h"
#include <memory>

namespace accfuzz::test {

/// A verified module. Text that gives none fails the test, and is then empty.
class Parsed {
public:
  explicit Parsed(const std::string &text);
  static Parsed fromCase(const std::string &path);

  mlir::Operation *get() const { return module.get(); }
  Execution run(const RunOptions &options = {}) const {
    return interpret(get(), options);
  }
  /// Runs a pipeline, and says whether it gave a module that verifies.
  bool transform(const std::string &pipeline) const;

private:
  std::shared_ptr<mlir::Operation> module;
};

/// The program that a fuzzer's input of a few records would give.
std::string programFor(uint64_t seed);

/// `count`, unless the environment variable ACCFUZZ_PROGRAMS gives another.
unsigned programCount(unsigned count);

} // namespace accfuzz::test

#endif // ACCFUZZ_TESTS_RUNTIME_PARSED_H
