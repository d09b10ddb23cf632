/// The oracles, and how a module is put through them.

#ifndef ACCFUZZ_ORACLES_ORACLE_H
#define ACCFUZZ_ORACLES_ORACLE_H

#include "oracles/core/Verdict.h"

namespace accfuzz {

/// One property of valid modules. It never prints, aborts or changes its
/// subject.
struct Oracle {
  llvm::StringRef name;
  llvm::StringRef property;
  /// False if `check` runs it only on request: it judges the API or a device,
  /// more than the file.
  bool judgesFiles;
  /// In how many ways it can be run, such as once for each bytecode version.
  unsigned variants;
  /// Null for `verifier`, which always runs.
  Verdict (*check)(const Subject &, unsigned variant);
  enum Needs {
    Nothing,
    DeviceTypes,
    AccessorCalls,
    BuilderCalls,
    OtherCompilers,
    LinkedMlir,
    Fortran
  } needs = Nothing;

  /// Why it has nothing to test in this dialect and compiler; empty if it has.
  llvm::StringRef whyUnfit(const LinkedDialect &dialect) const;
};

llvm::ArrayRef<Oracle> allOracles();
const Oracle *findOracle(llvm::StringRef name);

/// Which checks to run.
struct Plan {
  std::vector<const Oracle *> oracles;
  /// A fuzzer runs one variant of each oracle; with none given, all run.
  std::optional<unsigned> variant = {};
  /// For the `passes` oracle.
  std::vector<std::string> passes = {};
  /// Those of `oracles` that a user has asked for by name.
  std::vector<const Oracle *> named = {};

  /// With more than one, the oracles run side by side in forks.
  unsigned jobs = 1;

  static Plan forFiles();
  /// One oracle, and the pass if there is one.
  static Plan toShow(llvm::StringRef oracle, llvm::StringRef pass);
  static Plan of(llvm::ArrayRef<llvm::StringRef> names);
};

/// Verifies a module and, if it is valid, runs the oracles. A crash anywhere in
/// MLIR comes back as a fault.
Verdict judge(Session &session, Case source, const Plan &plan);
/// `input` is text or bytecode.
Verdict judge(Session &session, const std::string &input, const Plan &plan);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ORACLE_H
