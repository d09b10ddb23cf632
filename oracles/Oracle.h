/// The oracles, and how a module is put through them.

#ifndef ACCFUZZ_ORACLES_ORACLE_H
#define ACCFUZZ_ORACLES_ORACLE_H

#include "oracles/Session.h"
#include "oracles/Verdict.h"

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

  /// Why a verdict with no fault, rejection or failure still is not "ok". Empty
  /// if it is.
  std::string whyUnchecked(const Verdict &verdict) const;

  static Plan everything();
  static Plan forFiles();
  /// One oracle, and the pass if there is one.
  static Plan toShow(llvm::StringRef oracle, llvm::StringRef pass);
  static Plan of(llvm::ArrayRef<llvm::StringRef> names);
};

/// Verifies a module and, if it is valid, runs the oracles. A crash anywhere in
/// MLIR comes back as a fault.
Verdict judge(Subject subject, const Plan &plan);
Verdict judge(Session &session, Case source, const Plan &plan);
/// `input` is text or bytecode.
Verdict judge(Session &session, const std::string &input, const Plan &plan);

Verdict checkCustomRoundTrip(const Subject &subject, unsigned variant = 0);
Verdict checkGenericRoundTrip(const Subject &subject, unsigned variant);
Verdict checkBytecodeRoundTrip(const Subject &subject, unsigned version);
Verdict checkSpelling(const Subject &subject, unsigned style);
Verdict checkSymmetry(const Subject &subject, unsigned pair);
Verdict checkAccessors(const Subject &subject, unsigned variant);
Verdict checkQueries(const Subject &subject, unsigned variant);
Verdict checkExecutionRoundTrip(const Subject &subject, unsigned device);
Verdict checkPasses(const Subject &subject, unsigned device);
Verdict checkOffload(const Subject &subject, unsigned version);
Verdict checkAgreement(const Subject &subject, unsigned variant);
Verdict checkFlang(const Subject &subject, unsigned variant);
Verdict checkBuilders(const Subject &subject, unsigned variant);

/// Runs a check under a guard. `argument` is read only after a crash.
Verdict attempt(Action action, const std::string &argument,
                llvm::function_ref<Verdict()> check);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ORACLE_H
