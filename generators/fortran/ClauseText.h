/// An op's clauses as Fortran spells them, data clauses aside. Spelling the
/// op that a compiler made must give back the clauses that it was given.

#ifndef ACCFUZZ_GENERATORS_FORTRAN_CLAUSETEXT_H
#define ACCFUZZ_GENERATORS_FORTRAN_CLAUSETEXT_H

#include "generators/case/Case.h"
#include "generators/case/Clauses.h"

namespace accfuzz::fortran {

/// What one clause says for one device type.
struct ClauseText {
  std::string name, argument = {};
  std::string device = "none";

  auto operator<=>(const ClauseText &) const = default;
};

/// Gives the expression for a value. `role` is the name of its clause, or its
/// kind if it is an argument of `gang`.
using SpellValue =
    llvm::function_ref<std::string(ValueId, llvm::StringRef role)>;

std::vector<ClauseText> spellClauses(const Op &op, SpellValue spellValue);

/// The clauses for all devices, then a `device_type` group for each set of
/// devices that have the same. Each starts with a space.
std::string joinClauses(llvm::ArrayRef<ClauseText> clauses);

/// `seq`, `auto` or `independent`.
bool isLoopMode(llvm::StringRef clause);

} // namespace accfuzz::fortran

#endif // ACCFUZZ_GENERATORS_FORTRAN_CLAUSETEXT_H
