/// The entry points of one fuzz target.

#include "fuzzers/FuzzTarget.h"
#include "fuzzers/Mutator.h"
#include "oracles/acc/Acc.h"

using namespace accfuzz;

/// Defined by a line that the build writes for each target.
extern const char *const fuzzerTargetName;

static FuzzTarget *target;

/// Puts our flags first, so that the user's override them.
static void tuneLibFuzzer(int &argc, char **&argv) {
  static std::string maxLength =
      "-max_len=" +
      std::to_string(findTarget(fuzzerTargetName)->maxInputSize());
  static std::vector<char *> arguments{argv[0], maxLength.data()};
  for (const char *flag : tunedFlags)
    arguments.push_back(const_cast<char *>(flag));
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  argc = arguments.size() - 1;
  argv = arguments.data();
}

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  // Other engines would take the flags for files.
  if (ACCFUZZ_ENGINE_IS_LIBFUZZER)
    tuneLibFuzzer(*argc, *argv);
  // Here it counts towards no input's time, and comes before any fork server.
  target = new FuzzTarget(accDialect(), fuzzerTargetName);
  return 0;
}

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return target->run(data, size);
}
