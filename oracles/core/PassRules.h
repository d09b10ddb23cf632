/// The passes under test, and what each one promises.

#ifndef ACCFUZZ_ORACLES_CORE_PASSRULES_H
#define ACCFUZZ_ORACLES_CORE_PASSRULES_H

#include "generators/Choices.h"
#include "oracles/core/Verdict.h"

namespace accfuzz {

struct Execution;

struct PassContract {
  /// The pass removes data clauses, so it is compared with one memory.
  bool hasOneMemory = false;
  /// Why it promises nothing for a run; empty if it does.
  llvm::StringRef exemption = {};
};

struct PassRules {
  /// The passes whose code `pass` runs too. If one of them shows the same
  /// symptom alone, the fault is its.
  std::vector<llvm::StringRef> (*builtOn)(llvm::StringRef pass);
  /// The most unusual first. One that survives reduction says what a pass
  /// mishandles.
  std::vector<InputFeature> (*featuresOf)(const Case &source);
  /// The rest may be null.
  PassContract (*contractOf)(llvm::StringRef pass,
                             const Execution &before) = nullptr;
  /// The pass whose code deals with a feature when `pass` runs: mostly itself.
  llvm::StringRef (*handlerOf)(llvm::StringRef pass,
                               InputFeature feature) = nullptr;
  /// The feature that explains a wrong result of `pass` before any other.
  llvm::StringRef (*likeliestFeatureOf)(llvm::StringRef pass) = nullptr;
};

/// Mostly one pass, out of the dialect's own and MLIR's general ones, with any
/// values for its options.
std::vector<std::string> generatePipeline(Session &session, Choices choices);

/// Whether an op uses a value that was erased. The verifier would read freed
/// memory, so this compares addresses alone.
bool usesErasedValue(mlir::Operation *module);

/// Fills in a provisional fault's `inputFeatures` and `inputOps`.
void describeInput(Fault &fault, const Case &input, const PassRules *rules);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_PASSRULES_H
