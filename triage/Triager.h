/// From an input that seems to show a fault to a stored finding.

#ifndef ACCFUZZ_TRIAGE_TRIAGER_H
#define ACCFUZZ_TRIAGE_TRIAGER_H

#include "triage/Catalogue.h"
#include "triage/Store.h"

namespace accfuzz {

struct Triager {
  const Examiner &examiner;
  Store &store;
  const Catalogue &catalogue;
  /// The `mlir-opt` that commands are written for and run with.
  std::string stockTool;
  /// With several tools, all of them.
  llvm::ArrayRef<Examiner> builds = {};
  double reductionSeconds = 20;

  /// Confirms the fault in a fresh process, reduces it and stores it. Null if
  /// it did not happen again. A signature that is stored only gains the op.
  llvm::Expected<Finding *> submit(const std::string &input,
                                   const Fault &suspected,
                                   double foundAfter = 0);

  /// Stores a fault as it is, such as one that only another machine can show.
  llvm::Expected<Finding *> record(const std::string &input,
                                   const std::string &reproducer,
                                   const Fault &fault, double foundAfter = 0,
                                   const std::string &sameAs = {});

  /// Takes over a finding of another campaign, whether or not this MLIR has it.
  llvm::Error merge(const Finding &foreign);

  /// Marks the stored findings as the catalogue now has them, and tries the
  /// stock tool again on those that it has not shown.
  llvm::Error refresh();

  /// Records that this triager's tool has a stored finding too.
  llvm::Error addVersion(Finding &finding);

  /// Records more ops for a stored finding.
  llvm::Error addOps(Finding &finding, const std::set<std::string> &ops);

private:
  llvm::StringRef toolName() const;
  /// Adds the command, the test and the Fortran that show it without accfuzz.
  void handOver(Finding &finding, const Fault &fault) const;
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_TRIAGER_H
