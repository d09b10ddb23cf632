/// HLFIR from flang, read back in the terms of its Fortran source.

#ifndef ACCFUZZ_ORACLES_ACC_FORTRAN_LOWERED_H
#define ACCFUZZ_ORACLES_ACC_FORTRAN_LOWERED_H

#include "generators/fortran/Fortran.h"
#include "oracles/core/Verdict.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace accfuzz::fortran {

class Lowered {
public:
  /// `ir` must have locations.
  explicit Lowered(const Case &ir);

  /// The ops of this name whose location starts with the line.
  std::vector<const Op *> opsAt(llvm::StringRef name, unsigned line) const;
  /// One of the ops of this name that are outside any capture; may be null.
  const Op *loneAtomic(llvm::StringRef name, unsigned index) const;
  /// The acc ops that take the value.
  std::vector<const Op *> usersOf(ValueId value) const;
  const Op *definerOf(ValueId value) const { return definers.lookup(value); }
  /// The acc op at the top of the module that a symbol reference names.
  const Op *symbol(llvm::StringRef reference) const;
  /// Whether `later` comes after `earlier`, inside the same op.
  bool follows(const Op &later, const Op &earlier) const;

  /// The variable that an address or descriptor belongs to.
  std::string variableOf(ValueId address) const;
  /// The sum of the values as an expression, such as `n`, `.not. c` or `4`.
  std::string spell(llvm::ArrayRef<ValueId> values) const;
  std::vector<ClauseText> clausesOf(const Op &op) const;

private:
  /// A factor for each term. The empty term is the number 1.
  using Sum = std::map<std::string, int64_t>;
  void add(Sum &sum, ValueId value, int64_t factor) const;

  const Case &ir;
  /// Parents first.
  std::vector<const Op *> ops;
  llvm::DenseMap<const Op *, const Op *> parents;
  llvm::DenseMap<ValueId, const Op *> definers;
};

/// The IR has an op for each directive that says what the directive says, and
/// each data entry op has the exit op that its clause calls for.
Verdict checkIntents(const Source &source, const Case &ir);

} // namespace accfuzz::fortran

#endif // ACCFUZZ_ORACLES_ACC_FORTRAN_LOWERED_H
