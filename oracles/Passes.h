/// The passes under test, and what each one promises.

#ifndef ACCFUZZ_ORACLES_PASSES_H
#define ACCFUZZ_ORACLES_PASSES_H

#include "generators/Choices.h"
#include "oracles/Session.h"
#include "oracles/Verdict.h"

namespace accfuzz {

struct Execution;

/// A pass is written `name` or `name{option=value …}`.
struct PassContract {
  /// The pass removes data clauses, so it is compared with one memory.
  bool hasOneMemory = false;
  /// Why it promises nothing for a run; empty if it does.
  llvm::StringRef excuse = {};
};

struct PassRules {
  void (*registerPasses)();
  PassContract (*contractOf)(llvm::StringRef pass, const Execution &before);
  /// The passes whose code `pass` runs too. If one of them shows the same
  /// symptom alone, the fault is its.
  std::vector<llvm::StringRef> (*builtOn)(llvm::StringRef pass);
  /// The unusual things in a module, in words, the most unusual first. One that
  /// survives reduction says what a pass mishandles.
  std::vector<llvm::StringRef> (*traitsOf)(const Case &source);
  /// The pass whose code deals with `trait` when `pass` runs: mostly itself.
  llvm::StringRef (*handlerOf)(llvm::StringRef pass, llvm::StringRef trait);
  /// The trait that explains a wrong result of `pass` before any other. Both
  /// the function and its answer may be absent.
  llvm::StringRef (*foremostTraitOf)(llvm::StringRef pass) = nullptr;
};

inline llvm::StringRef passName(llvm::StringRef pass) {
  return pass.split('{').first;
}

/// Why a pass cannot be run: it is unknown, or so is an option. Else empty.
std::string findPassError(Session &session, llvm::StringRef pass);

/// Mostly one pass, out of the dialect's own and MLIR's general ones, with any
/// values for its options.
std::vector<std::string> generatePipeline(Session &session, Choices choices);

/// Runs a pass without verifying, and nests it as `mlir-opt`'s flags do. Errors
/// go to `session.diagnostic`.
bool runPass(Session &session, llvm::StringRef pass, mlir::Operation *module);

/// Whether an op uses a value that was erased. The verifier would read freed
/// memory, so this compares addresses alone.
bool usesErasedValue(mlir::Operation *module);

/// The signatures that a pass's fault could have once its input is reduced. For
/// the reduced input, the first is the one.
std::vector<Fault> possibleNames(const Fault &fault, const Case &input,
                                 const PassRules *rules);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_PASSES_H
