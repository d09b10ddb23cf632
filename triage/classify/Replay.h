/// Whether a build still has a stored finding.

#ifndef ACCFUZZ_TRIAGE_CLASSIFY_REPLAY_H
#define ACCFUZZ_TRIAGE_CLASSIFY_REPLAY_H

#include "triage/Examiner.h"
#include "triage/store/Finding.h"

namespace accfuzz {

struct Replayed {
  enum State { Fails, Changed, Unknown, Fixed };
  State state;
  std::string why;
};

llvm::StringRef nameOf(Replayed::State state);

/// Carries each reproducer to the compiler's syntax, and runs it in a child.
std::vector<Replayed> replay(const Examiner &examiner,
                             llvm::ArrayRef<Finding> findings);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_CLASSIFY_REPLAY_H
