/// Programs for the offload tests, with what the reference makes of them.

#ifndef ACCFUZZ_TESTS_OFFLOAD_SAMPLES_H
#define ACCFUZZ_TESTS_OFFLOAD_SAMPLES_H

#include "runtime/offload/Offload.h"
#include "tests/runtime/Parsed.h"
#include "gmock/gmock.h"

namespace accfuzz::test {

struct Samples {
  std::vector<std::string> texts;
  std::vector<Parsed> parsed;
  std::vector<mlir::Operation *> modules;
  std::vector<Execution> expected;

  explicit Samples(const std::vector<std::string> &programs);
  static Samples generated(unsigned count, uint64_t firstSeed = 0);

  /// For each program, its first difference from the reference, or nothing.
  std::vector<std::string>
  differences(const std::vector<OffloadResult> &results) const;
  /// Fails the test unless 95% of the programs ran, and all of those agree.
  void expectAgreement(const std::vector<OffloadResult> &results) const;
};

/// A `@main` with the constants `%c0` to `%c8`, `%c64` and `%c100`, the array
/// `%a` of eight numbers and the scalar `%s`, which it prints after the body.
/// `@sum` and `@own` are recipes for `%s` and `%a`. `SUM(%x, %v)` adds an index
/// to a scalar, and `LOOP(levels; %i; %end; clauses) {` opens an independent
/// loop that `END` closes.
std::string programWith(std::string body);

/// Sums on all three levels, with transfers on two queues.
std::string reductionProgram();
/// Lanes pass values to one another through a gang's and a worker's memory.
std::string barrierProgram();

std::string replaced(std::string text, const std::string &from,
                     const std::string &to);

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
public:
  ScopedVariable(const char *name, const std::string &value) : name(name) {
    setenv(name, value.c_str(), /*overwrite=*/1);
  }
  ScopedVariable(const ScopedVariable &) = delete;
  ScopedVariable &operator=(const ScopedVariable &) = delete;
  ~ScopedVariable() { unsetenv(name); }

private:
  const char *name;
};

/// A fresh folder for the running test, which is removed after it.
class Folder {
public:
  Folder();
  Folder(const Folder &) = delete;
  Folder &operator=(const Folder &) = delete;
  ~Folder();

  std::string operator/(const std::string &name) const {
    return path + "/" + name;
  }
  /// Runs a shell command there, and gives its exit status. What it prints is
  /// in `output`.
  int run(const std::string &command);

  std::string output;

private:
  std::string path;
};

} // namespace accfuzz::test

#endif // ACCFUZZ_TESTS_OFFLOAD_SAMPLES_H
