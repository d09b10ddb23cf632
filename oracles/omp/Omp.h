#ifndef ACCFUZZ_ORACLES_OMP_OMP_H
#define ACCFUZZ_ORACLES_OMP_OMP_H

#include "oracles/Session.h"

namespace accfuzz {

/// The OpenMP dialect, as this program links it.
const LinkedDialect &ompDialect();

std::vector<llvm::StringRef> ompTraitsOf(const Case &source);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_OMP_OMP_H
