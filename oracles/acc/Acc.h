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

/// The part of the `accessors` oracle for the ops that constructs lower to.
void callCodegenAccessors(AccessorTest &test);

/// One sentence for each op's method that ODS declares and no check knows.
std::vector<std::string> uncheckedAccMethods(const Grammar &grammar);
/// It returns a constant string.
bool isTrivialAccMethod(llvm::StringRef name);

/// The part of the `queries` oracle that calls `Dialect/OpenACC/Utils`.
void callAccUtilities(AccessorTest &test);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_ACC_H
