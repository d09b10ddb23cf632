/// The variables of one Fortran scope, each standing for a value of a case.

#ifndef ACCFUZZ_GENERATORS_FORTRAN_VARIABLES_H
#define ACCFUZZ_GENERATORS_FORTRAN_VARIABLES_H

#include "generators/fortran/DataClause.h"
#include <deque>

namespace accfuzz::fortran {

enum class Storage {
  /// A scalar, or an array of constant shape.
  Fixed,
  /// An array whose extent is a dummy argument.
  Adjustable,
  AssumedShape,
  OptionalShape,
  AssumedSize,
  Allocatable,
  Pointer,
  /// An array inside a variable of derived type.
  Component
};

struct VariableType {
  /// A type specifier, such as `real(8)`.
  llvm::StringRef element;
  Storage storage = Storage::Fixed;
  unsigned rank = 0;

  /// The counterpart of a pointer-like MLIR type. `pointee` may be empty.
  static VariableType of(llvm::StringRef pointer, llvm::StringRef pointee);
  /// Changes what `clause` would not allow.
  void fit(const DataClause &clause, bool hasSection);
  bool isNumeric() const;

  bool operator==(const VariableType &) const = default;
};

/// The type specifier for an MLIR type.
llvm::StringRef elementFor(llvm::StringRef type);

struct Variable {
  ValueId value;
  VariableType type;
  std::string name;

  /// The whole object that a clause names.
  std::string whole() const;
  /// A scalar in it.
  std::string firstElement() const;
};

class Variables {
public:
  /// The same variable each time for a value and type.
  const Variable &get(ValueId value, VariableType type);

  std::vector<std::string> declarations() const;
  std::vector<std::string> dummyArguments() const;

private:
  bool has(llvm::function_ref<bool(const VariableType &)> test) const;

  std::deque<Variable> all;
};

} // namespace accfuzz::fortran

#endif // ACCFUZZ_GENERATORS_FORTRAN_VARIABLES_H
