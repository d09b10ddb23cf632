/// The data clauses of structured constructs.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_DATAOPS_H
#define ACCFUZZ_RUNTIME_INTERPRETER_DATAOPS_H

#include "runtime/interpreter/Machine.h"

namespace accfuzz::interpreter {

/// What `openData` did, for `closeData`.
struct OpenData {
  size_t outerClauses = 0;
  /// Entries that have no exit op, so that the construct itself ends them.
  llvm::SmallVector<DataEntry *> withoutExit;
};

/// Makes a construct's clauses visible and, if it is `enabled`, does their
/// entry actions. An entry that another construct holds is not entered again.
OpenData openData(Machine &machine, const Clauses &clauses, Queue queue,
                  bool enabled);
void closeData(Machine &machine, const OpenData &open);

/// Every element of a view, which must have no gaps.
Section sectionOf(const View &view);

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_DATAOPS_H
