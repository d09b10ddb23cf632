/// An acc case as Fortran with `!$acc` directives, and what a compiler must
/// make of them.

#ifndef ACCFUZZ_GENERATORS_FORTRAN_FORTRAN_H
#define ACCFUZZ_GENERATORS_FORTRAN_FORTRAN_H

#include "generators/fortran/ClauseText.h"
#include "generators/fortran/DataClause.h"

namespace accfuzz::fortran {

/// The subscripts of one dimension. An empty one was left out.
struct Section {
  std::string lower, upper;
};

/// One variable in a data clause.
struct DataIntent {
  const DataClause *clause;
  /// The variable's name, and all that was written for it, as in `a%p(2:4)`.
  std::string variable, designator;
  std::vector<Section> sections = {};
  /// For a reduction, the dialect's keyword.
  std::string reductionOperator = {};
};

/// An op that the compiler must generate for a directive.
struct Intent {
  /// Empty where the data op stands alone, as for `cache`.
  std::string op;
  /// One name for all the directives that a compiler is likely to lower with
  /// the same code, such as "a compute construct".
  llvm::StringRef family;
  std::vector<ClauseText> clauses = {};
  std::vector<DataIntent> data = {};
  /// Operand groups, each with the expression that its first operand holds.
  std::vector<std::pair<llvm::StringRef, std::string>> operands = {};
  /// The ops of an atomic capture, in order.
  std::vector<Intent> inner = {};
  /// For a loop with no `seq`, `auto` or `independent` for all devices: those
  /// that OpenACC lets it have.
  std::vector<llvm::StringRef> impliedModes = {};
  bool isCombined = false;
  /// The line that the op's location must name.
  unsigned line = 0;
};

struct Source {
  /// In free form.
  std::string text;
  std::vector<Intent> intents;
};

/// What Fortran cannot say is left out, or changed to the nearest thing that it
/// can. The result depends only on what `writeGeneric` shows of the case.
Source translate(const Case &source);

/// How an `Intent` names the address of a variable, or of a part of it.
inline std::string addressOf(llvm::StringRef variable) {
  return "the address of " + variable.str();
}

} // namespace accfuzz::fortran

#endif // ACCFUZZ_GENERATORS_FORTRAN_FORTRAN_H
