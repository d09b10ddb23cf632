/// The faults that are already known.

#ifndef ACCFUZZ_TRIAGE_CLASSIFY_CATALOGUE_H
#define ACCFUZZ_TRIAGE_CLASSIFY_CATALOGUE_H

#include "triage/classify/Replay.h"

namespace accfuzz {

class Catalogue {
public:
  /// Adds the entries of `corpus/findings` for a dialect.
  void addBuiltIn(llvm::StringRef dialect);
  /// Adds a folder of findings, or a campaign's.
  llvm::Error addFolder(llvm::StringRef folder, llvm::StringRef dialect,
                        Complain complain);

  /// Replays the entries, and removes those that are fixed or have changed.
  /// Gives each one's result by signature. Those that take a Fortran compiler
  /// stay untried without `withFortran`.
  std::map<std::string, Replayed> expire(const Examiner &examiner,
                                         bool withFortran = false);

  const Finding *find(llvm::StringRef signature) const;

  std::vector<Finding> entries;

private:
  void add(Finding entry, llvm::StringRef dialect);

  /// Other dialects' entries that can show in this one. They are not replayed.
  std::vector<Finding> elsewhere;
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_CLASSIFY_CATALOGUE_H
