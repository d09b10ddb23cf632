/// The one way from an observation to a finding: confirm, reduce, classify and
/// store. Only `store` changes anything, so the rest can run in any process.

#ifndef ACCFUZZ_TRIAGE_TRIAGE_H
#define ACCFUZZ_TRIAGE_TRIAGE_H

#include "triage/classify/Catalogue.h"
#include "triage/store/Store.h"

namespace accfuzz {

/// What came of an observation.
struct Diagnosis {
  /// With its final signature and its `input`. None if it did not happen again.
  std::optional<Fault> fault;
  Failure failure = {};
  /// Another signature of the same cause, such as the one in the linked MLIR.
  std::string sameAs = {};
  /// What there is to store.
  std::optional<Finding> finding = {};
};
ACCFUZZ_WIRE_FIELDS(Diagnosis, it.fault, it.failure, it.sameAs, it.finding);

struct Triage {
  const Examiner &examiner;
  const Catalogue &catalogue;
  /// The `mlir-opt` that commands are written for and run with.
  std::string stockTool = examiner.session.compiler.optCommand;
  /// With several compilers, all of them.
  llvm::ArrayRef<Examiner> builds = {};

  /// Looks for the fault again in a fresh process.
  Diagnosis confirm(const Fault &observed) const;
  /// Gives a confirmed fault its signatures.
  Diagnosis classify(const Fault &confirmed) const;
  /// Null unless it is known.
  const Finding *entryFor(const Diagnosis &diagnosis) const;

  /// Both of those. Unless `stored` has the cause, it also reduces the input
  /// and writes the finding.
  Diagnosis diagnose(const Observation &observation,
                     CampaignRecord &stored) const;
  /// Null if there was no fault. A cause that is stored only gains the op.
  llvm::Expected<Finding *> store(Store &into, Diagnosis diagnosis) const;

  /// Writes a fault up as it is, such as one that only another machine can
  /// show.
  Finding writeUp(const Observation &observation,
                  const Diagnosis &diagnosis) const;
  /// Records that this compiler shows a stored finding, on these ops.
  llvm::Error addSighting(Store &into, Finding &finding,
                          const std::set<std::string> &ops) const;
  /// Takes over a finding of another campaign, whether or not this MLIR has it.
  llvm::Error merge(Store &into, const Finding &foreign) const;
  /// Marks the stored findings as the catalogue now has them. Takes out what is
  /// left to do for this compiler: what was pending, and the findings that the
  /// stock tool has not shown.
  llvm::Expected<std::vector<Observation>> resume(Store &from) const;
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_TRIAGE_H
