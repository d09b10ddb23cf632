#ifndef ACCFUZZ_ORACLES_OMP_OMP_H
#define ACCFUZZ_ORACLES_OMP_OMP_H

#include "oracles/core/Verdict.h"

namespace accfuzz {

/// The OpenMP dialect, as this program links it.
const LinkedDialect &ompDialect();

std::vector<InputFeature> ompFeaturesOf(const Case &source);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_OMP_OMP_H
