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
  Fuzzer() {
    mutateFor(session.grammar, runner.target);
    runner.known = replayKnownFaults(session);
  }

  Session session{accDialect()};
  TargetRunner runner{session, *findTarget(fuzzerTargetName)};
};

} // namespace

/// Puts our flags first, so that the user's override them.
// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  static std::string maxLength =
      "-max_len=" +
      std::to_string(findTarget(fuzzerTargetName)->maxInputSize());
  static std::vector<char *> arguments{(*argv)[0], maxLength.data()};
  for (const char *flag : tunedFlags)
    arguments.push_back(const_cast<char *>(flag));
  arguments.insert(arguments.end(), *argv + 1, *argv + *argc + 1);
  *argc = arguments.size() - 1;
  *argv = arguments.data();
  return 0;
}

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Not before: crashes outside a guard go to the handlers that libFuzzer has
  // installed by now.
  static auto *fuzzer = new Fuzzer();
  if (auto report =
          findNewFault(fuzzer->runner, {data, size}, /*showsModule=*/true)) {
    llvm::errs() << *report;
    std::abort();
  }
  return 0;
}
