/// How front ends decompose each data clause into an entry and an exit op.

#ifndef ACCFUZZ_GENERATORS_ACC_PAIRINGS_H
#define ACCFUZZ_GENERATORS_ACC_PAIRINGS_H

#include "generators/Choices.h"
#include "generators/grammar/Grammar.h"

namespace accfuzz {

/// The operand lists that an entry op's result can appear in.
enum Use : unsigned {
  Structured = 1,
  Enter = 2,
  Exit = 4,
  Update = 8,
  Declare = 16,
  Undeclare = 32,
  HostData = 64,
  Private = 128,
  Firstprivate = 256,
  Reduction = 512,
  Cache = 1024,
};

/// One data clause of the source language, decomposed.
struct Pairing {
  llvm::StringRef entry, clause, exit;
  unsigned uses;
  /// Those that both ops accept.
  std::vector<llvm::StringRef> modifiers = {};
  Premise premise = {};
};

/// One that `fits` and whose ops and clause the grammar has; null if none.
const Pairing *pickPairing(const Grammar &grammar, Choices &choices,
                           llvm::function_ref<bool(const Pairing &)> fits);

const std::vector<Pairing> &accPairings();
std::vector<const Premise *> accPairingPremises();

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_ACC_PAIRINGS_H
