/// The faults that are already known.

#ifndef ACCFUZZ_TRIAGE_CLASSIFY_CATALOGUE_H
#define ACCFUZZ_TRIAGE_CLASSIFY_CATALOGUE_H

#include "triage/Examiner.h"
#include "triage/store/Finding.h"

namespace accfuzz {

class Catalogue {
public:
  /// Adds the entries of `corpus/findings` for a dialect.
  void addBuiltIn(llvm::StringRef dialect);
  /// Adds a folder of findings, or a campaign's.
  llvm::Error addFolder(llvm::StringRef folder, llvm::StringRef dialect,
                        Complain complain);

  /// An entry that no longer fails as it says.
  struct Expired {
    std::string signature;
    /// What its reproducer shows instead; nothing if it is fixed.
    std::vector<std::string> nowShows;
  };
  /// Runs each reproducer in a child process, and removes the entries that have
  /// expired. Those that take a Fortran compiler stay untried without
  /// `withFortran`.
  std::vector<Expired> replay(const Examiner &examiner,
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
