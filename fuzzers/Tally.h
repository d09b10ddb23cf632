/// Counts cases cheaply enough to do it for each one.

#ifndef ACCFUZZ_FUZZERS_TALLY_H
#define ACCFUZZ_FUZZERS_TALLY_H

#include "generators/Case.h"
#include "oracles/Oracle.h"
#include "triage/Statistics.h"

namespace accfuzz {

class Tally {
public:
  /// A case that holds less than is `needed` does not count as valid.
  Tally(const Grammar &grammar, Contents needed);

  /// For a case that is meant to be valid, before its verdict.
  void noteCase(const Case &source);
  void noteVerdict(const Verdict &verdict, const Plan &plan);

  /// The counts since the last call. Ops and clauses that no case had are
  /// listed with zeros.
  Statistics take(llvm::StringRef target);

private:
  struct Counts {
    int64_t cases = 0, valid = 0, judged = 0, ops = 0, crashes = 0;
    std::vector<int64_t> casesByOp, validByOp, validByCell;
    std::map<std::string, int64_t> skips, disagreements;
  };
  void reset();

  const Grammar &grammar;
  Contents needed;
  /// Where each op's clauses × device types start among the cells.
  std::vector<size_t> firstCells;
  Counts counts;
  std::vector<size_t> currentOps, currentCells;
};

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_TALLY_H
