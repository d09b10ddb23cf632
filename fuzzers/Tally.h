/// Counts cases cheaply enough to do it for each one.

#ifndef ACCFUZZ_FUZZERS_TALLY_H
#define ACCFUZZ_FUZZERS_TALLY_H

#include "generators/case/Case.h"
#include "oracles/Oracle.h"
#include "triage/store/Statistics.h"

namespace accfuzz {

class Tally {
public:
  /// A case that holds less than is `needed` does not count as valid.
  Tally(const Grammar &grammar, Contents needed);

  /// What a case holds, as indices into the counts.
  struct Census {
    int64_t size = 0;
    llvm::SmallVector<size_t, 16> ops, cells;
  };
  /// For a case that is meant to be valid.
  Census censusOf(const Case &source) const;
  void note(const Census &census, const Plan &plan, const Verdict &verdict);
  void noteSkip(const std::string &why) { ++counts.skips[why]; }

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
};

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_TALLY_H
