#ifndef ACCFUZZ_ORACLES_ACC_ACC_H
#define ACCFUZZ_ORACLES_ACC_ACC_H

#include "oracles/Session.h"

namespace accfuzz {

/// The OpenACC dialect, as this program links it.
const LinkedDialect &accDialect();

const PassRules &accPassRules();
std::vector<llvm::StringRef> accTraitsOf(const Case &source);
constexpr llvm::StringRef privatizedTrait = "a privatized variable",
                          negativeStepTrait = "a negative step";
bool isTraitOfConstruct(llvm::StringRef name);
void callAccAccessors(Inspection &inspection);
void callAccQueries(Inspection &inspection);
void callAccBuilders(Construction &construction);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_ACC_H
