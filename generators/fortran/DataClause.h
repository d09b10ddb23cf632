/// OpenACC's data clauses, and the ops that the dialect decomposes them into.

#ifndef ACCFUZZ_GENERATORS_FORTRAN_DATACLAUSE_H
#define ACCFUZZ_GENERATORS_FORTRAN_DATACLAUSE_H

#include "generators/case/Case.h"

namespace accfuzz::fortran {

/// Where a data clause may stand.
enum class Place {
  /// A compute or `data` construct.
  Region,
  EnterData,
  ExitData,
  Update,
  HostData,
  Privatizing,
  Cache,
  Declare,
  /// A `declare` in a module, at the program's start and at its end.
  ModuleStart,
  ModuleEnd,
  /// Nowhere: the copy that a reduction on a combined construct implies.
  Implied
};

struct DataClause {
  Place place;
  /// As `dataClauseOf` gives it.
  llvm::StringRef keyword;
  llvm::StringRef entryOp, exitOp;

  /// Fortran's keyword, without the modifier.
  llvm::StringRef name() const;
  /// `readonly`, `zero` or nothing.
  llvm::StringRef modifier() const;
  /// The construct's operand group that takes the entry op's result.
  llvm::StringRef group() const;
  bool isStructured() const;
  /// Whether its variables may be array sections and components.
  bool takesSubobjects() const;
};

/// A data op's `dataClause` without `acc_`. A modifier that Fortran has is a
/// suffix, whichever way the op stores it: `copyin_readonly`.
std::string dataClauseOf(const Op &op);

/// The clause at `place` that is nearest to `keyword`.
const DataClause &nearestDataClause(Place place, llvm::StringRef keyword);

/// Where a directive would have to stand to give this entry or exit op.
Place placeOf(const Op &dataOp);

} // namespace accfuzz::fortran

#endif // ACCFUZZ_GENERATORS_FORTRAN_DATACLAUSE_H
