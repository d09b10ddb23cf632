#ifndef ACCFUZZ_ORACLES_ACC_ACC_H
#define ACCFUZZ_ORACLES_ACC_ACC_H

#include "oracles/core/Verdict.h"

namespace accfuzz {

/// The OpenACC dialect, as this program links it.
const LinkedDialect &accDialect();

const PassRules &accPassRules();
std::vector<InputFeature> accFeaturesOf(const Case &source);
constexpr llvm::StringRef privatizedFeature = "a privatized variable",
                          negativeStepFeature = "a negative step";
void callAccAccessors(AccessorTest &test);
void callAccQueries(AccessorTest &test);
void callAccBuilders(BuilderTest &test);

class AccessorTest;

/// The part of the `queries` oracle that calls `Dialect/OpenACC/Utils`.
void callAccUtilities(AccessorTest &test);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_ACC_H
