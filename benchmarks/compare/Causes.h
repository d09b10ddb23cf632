/// The confirmed causes that runs have found, and the tables and plot of them.

#ifndef ACCFUZZ_BENCHMARKS_COMPARE_CAUSES_H
#define ACCFUZZ_BENCHMARKS_COMPARE_CAUSES_H

#include "benchmarks/compare/Runs.h"

namespace accfuzz::bench {

class Causes {
public:
  /// Runs `accfuzz check` on the samples in `tests/cases`.
  explicit Causes(const std::string &catalogue);

  bool isConfirmed(const std::string &signature) const {
    return bySignature.contains(signature);
  }
  /// When each distinct confirmed cause was first seen, earliest first.
  std::vector<double> times(const Run &run) const;
  std::vector<std::string> unconfirmed(const Run &run) const;

  struct Sample {
    std::string file;
    std::vector<std::string> signatures;
  };
  /// The faulty `syntax` and `verifier` files.
  std::vector<Sample> samples;
  /// When the run had every cause that the sample shows; infinity for never.
  double timeToFind(const Sample &sample, const Run &run) const;

private:
  /// Entries with the same `function` and `cause` have one cause. A signature
  /// that is not confirmed stands for itself.
  std::string causeOf(const std::string &signature) const;

  std::map<std::string, std::string> bySignature;
};

struct Contender {
  std::string name;
  std::vector<Run> runs;
  /// Rows that are measured apart from the runs: a label and a figure.
  std::map<std::string, std::string> otherFigures = {};
};

/// Markdown. accfuzz comes last, and its rates are held against those of any
/// contender before it.
std::string writeTables(llvm::ArrayRef<Contender> contenders,
                        const Causes &causes);

/// SVG: distinct confirmed causes over time, a line for each run.
std::string writePlot(llvm::ArrayRef<Contender> contenders,
                      const Causes &causes);

} // namespace accfuzz::bench

#endif // ACCFUZZ_BENCHMARKS_COMPARE_CAUSES_H
