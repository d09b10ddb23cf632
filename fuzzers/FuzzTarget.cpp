#include "fuzzers/FuzzTarget.h"

#include "fuzzers/KnownFaults.h"
#include "fuzzers/Mutator.h"
#include "support/Guard.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

// Null unless the program counts lines for a coverage report.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] int __llvm_profile_write_file();

namespace accfuzz {

/// Below libFuzzer's default limit of 2048, and so below OSS-Fuzz's.
constexpr unsigned maxMegabytes = 1800;

static const Target &targetFor(Session &session, StringRef name) {
  const Target *target = findTarget(name);
  std::string why = !target                 ? "there is no such target"
                    : !session.hasDialect() ? "the dialect is not registered"
                                            : target->whyUnfit(session);
  if (why.empty())
    return *target;
  errs() << "accfuzz: cannot run '" << name << "': " << why << "\n";
  std::exit(2);
}

FuzzTarget::FuzzTarget(LinkedDialect linked, StringRef name)
    : dialect(std::move(linked)), session(dialect),
      runner(session, targetFor(session, name)) {
  mutateFor(session.grammar, runner.target);
  known = knownSignatures(session);
  // A child's line counts would die with it.
  if (runner.target.runsPasses() && !__llvm_profile_write_file)
    isolated.emplace(runner, known);
}

std::string crashStateLine(StringRef signature) {
  // ClusterFuzz reads the last line that is worded as a failed assertion. It
  // keeps 80 characters, blanks out numbers, and merges states that share two
  // frames, unless they hold `FuzzerHash=`. Hence a hash, first and in letters.
  std::string line = "accfuzz: Assertion `FuzzerHash=";
  uint64_t hash = xxh3_64bits(signature);
  for (int count = 0; count < 8; ++count, hash /= 26)
    line += static_cast<char>('a' + hash % 26);
  return line + " " + signature.str() + "' failed.";
}

int FuzzTarget::run(const uint8_t *data, size_t size) {
  constexpr int keep = 0, drop = -1;
  // Other engines than libFuzzer have no `-max_len`, and go up to a megabyte.
  if (size > 4 * runner.target.maxInputSize())
    return drop;

  ArrayRef<uint8_t> bytes(data, size);
  Expected<Trial> trial =
      isolated ? isolated->run(bytes) : runTrial(runner, bytes, known);
  if (!trial) {
    errs() << runner.textOf(bytes) << "\n"
           << crashStateLine(toString(trial.takeError())) << "\n";
    std::abort();
  }
  if (std::optional<Fault> fault =
          findNewFault(session, trial->suspects, known)) {
    errs() << describe(*fault) << fault->input << "\n"
           << crashStateLine(fault->signature()) << "\n";
    std::abort();
  }
  // No one input is to blame, so the engine must not report one.
  if (crashCount() > 0 && peakMegabytes() > maxMegabytes) {
    errs() << "accfuzz: stopping, since known faults have leaked too much\n";
    std::_Exit(0);
  }
  // Its mutants would mostly crash again.
  return trial->isWorthKeeping ? keep : drop;
}

} // namespace accfuzz
