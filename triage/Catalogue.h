/// The faults that are already known.

#ifndef ACCFUZZ_TRIAGE_CATALOGUE_H
#define ACCFUZZ_TRIAGE_CATALOGUE_H

#include "triage/Examiner.h"
#include "triage/Finding.h"

namespace accfuzz {

class Catalogue {
public:
  /// Adds the entries of `corpus/findings` for a dialect.
  void addBuiltIn(llvm::StringRef dialect);
  /// Adds a folder of findings, or a campaign's.
  llvm::Error addFolder(llvm::StringRef folder, llvm::StringRef dialect,
                        Complain complain);

  /// Runs each reproducer in a child process, and removes and returns the
  /// entries that no longer fail. Those of the `flang` oracle take a compiler,
  /// so without `runsFlang` they stay untried.
  std::vector<Finding> expire(const Examiner &examiner, bool runsFlang = false);

  const Finding *find(llvm::StringRef signature) const;

  std::vector<Finding> entries;

private:
  void add(Finding entry, llvm::StringRef dialect);

  /// Other dialects' entries that can show in this one. They are not replayed.
  std::vector<Finding> elsewhere;
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_CATALOGUE_H
