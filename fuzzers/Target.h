/// A target turns a fuzzer's bytes into a module and runs some oracles on it.
/// libFuzzer, RapidCheck and campaigns all go through here.

#ifndef ACCFUZZ_FUZZERS_TARGET_H
#define ACCFUZZ_FUZZERS_TARGET_H

#include "fuzzers/Tally.h"
#include "oracles/Oracle.h"

namespace accfuzz {

enum class InputKind {
  /// Choices for a valid case.
  Valid,
  /// Choices for a valid case and for one rule to break in it.
  NearMiss,
  /// The same, where the rule is always one about device types.
  DeviceClash,
  /// Choices for a whole program.
  Program,
  /// MLIR text.
  Text
};

struct Target {
  llvm::StringRef name;
  InputKind input;
  std::vector<llvm::StringRef> oracles;
  /// Its share of a campaign's time.
  unsigned weight;
  /// Whether a campaign runs it without being told to.
  bool isDefault = true;

  size_t maxInputSize() const;
  /// Why it has nothing to test in this dialect; empty if it has.
  std::string whyUnfit(Session &session) const;
  /// Its row in the statistics, which tells several tools apart.
  std::string rowName(const LinkedDialect &dialect) const;
  bool runsPasses() const {
    return llvm::is_contained(oracles, "passes") ||
           llvm::is_contained(oracles, "offload");
  }
};

llvm::ArrayRef<Target> allTargets();
const Target *findTarget(llvm::StringRef name);

/// Input of a kind, as a fuzzer might have found it.
std::vector<uint8_t> randomInput(const Grammar &grammar, InputKind kind,
                                 uint64_t seed);

/// The module that a fuzzer's input stands for, with nothing stepped around.
std::string decodeInput(const Grammar &grammar, InputKind kind,
                        llvm::ArrayRef<uint8_t> bytes);

/// Makes an input ask for the same passes as `other`.
void takePipeline(llvm::MutableArrayRef<uint8_t> bytes,
                  llvm::ArrayRef<uint8_t> other);

/// The oracles' variant and the passes that it asks for.
Plan decodePlan(Session &session, const Target &target,
                llvm::ArrayRef<uint8_t> bytes);

/// Abandoned crashes leak, so a process that has grown by this much is
/// replaced.
constexpr unsigned maxGrowthMegabytes = 384;

class TargetRunner {
public:
  TargetRunner(Session &session, const Target &target);

  Verdict run(llvm::ArrayRef<uint8_t> bytes);
  /// The module that `run` judges for these bytes, as text.
  std::string textOf(llvm::ArrayRef<uint8_t> bytes) const;

  /// Makes the clause shapes that blocked a check rare, since each costs a
  /// second try. One input in 16 keeps them, so that another fault in the same
  /// place is still found. Nothing else is stepped around.
  void stepAround(llvm::ArrayRef<std::string> blockingShapes) {
    rareShapes.insert_range(blockingShapes);
  }

  Session &session;
  const Target &target;
  Tally tally;

private:
  Case generate(llvm::ArrayRef<uint8_t> bytes) const;

  llvm::StringSet<> rareShapes;
};

} // namespace accfuzz

#endif // ACCFUZZ_FUZZERS_TARGET_H
