/// The libFuzzer entry point of one target. It aborts at the first fault
/// that is not known.

#include "fuzzers/KnownFaults.h"
#include "fuzzers/Mutator.h"
#include "oracles/acc/Acc.h"

using namespace accfuzz;

/// Defined by a line that the build writes for each target.
extern const char *const fuzzerTargetName;

namespace {

struct Fuzzer {
  Fuzzer() { mutateFor(session.grammar, runner.target); }

  Session session{accDialect()};
  TargetRunner runner{session, *findTarget(fuzzerTargetName)};
  llvm::StringSet<> known = replayKnownFaults(session);
};

} // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Not before: crashes outside a guard go to the handlers that libFuzzer has
  // installed by now.
  static auto *fuzzer = new Fuzzer();
  if (auto report = findNewFault(fuzzer->runner, fuzzer->known, {data, size})) {
    llvm::errs() << *report;
    std::abort();
  }
  return 0;
}
