#ifndef ACCFUZZ_BENCHMARKS_COMPARE_REPORT_H
#define ACCFUZZ_BENCHMARKS_COMPARE_REPORT_H

#include "benchmarks/compare/Causes.h"

namespace accfuzz::bench {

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

#endif // ACCFUZZ_BENCHMARKS_COMPARE_REPORT_H
