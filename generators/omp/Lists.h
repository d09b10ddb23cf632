/// The clauses that take a list of variables, and their parallel arrays.

#ifndef ACCFUZZ_GENERATORS_OMP_LISTS_H
#define ACCFUZZ_GENERATORS_OMP_LISTS_H

#include "generators/case/Case.h"

namespace accfuzz::omp {

struct ListClause {
  llvm::StringRef keyword;
  /// An operand group. The clause is on each op that has it.
  llvm::StringRef variables;
  /// An operand group with one operand for each variable.
  llvm::StringRef partners;
  /// Arrays with one element for each variable. The second may be absent.
  llvm::StringRef array, optionalArray;
  /// A property that applies to the whole list.
  llvm::StringRef modifier;

  /// Whether the region sees each variable as an argument of its entry block.
  bool hasEntryArguments(const Op &op) const;
};

/// Entry block arguments come in this order.
llvm::ArrayRef<ListClause> listClauses();
const ListClause &listClause(llvm::StringRef keyword);

/// The ops that have at least one of them.
const std::vector<llvm::StringRef> &opsWithLists();

/// The types that the op's clauses give the arguments of its entry block.
std::vector<std::string> entryTypes(const Case &source, const Op &op);

} // namespace accfuzz::omp

#endif // ACCFUZZ_GENERATORS_OMP_LISTS_H
