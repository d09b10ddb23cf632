/// Each oracle's property, and what they all use to run MLIR safely.

#ifndef ACCFUZZ_ORACLES_CORE_CHECKS_H
#define ACCFUZZ_ORACLES_CORE_CHECKS_H

#include "oracles/Oracle.h"

namespace accfuzz {

Verdict checkAccessors(const Subject &subject, unsigned variant);
Verdict checkAgreement(const Subject &subject, unsigned variant);
Verdict checkBuilders(const Subject &subject, unsigned variant);
Verdict checkBytecode(const Subject &subject, unsigned version);
Verdict checkCustom(const Subject &subject, unsigned variant);
Verdict checkExecution(const Subject &subject, unsigned device);
Verdict checkFlang(const Subject &subject, unsigned variant);
Verdict checkGeneric(const Subject &subject, unsigned variant);
Verdict checkOffload(const Subject &subject, unsigned version);
Verdict checkPasses(const Subject &subject, unsigned device);
Verdict checkQueries(const Subject &subject, unsigned variant);
Verdict checkSpelling(const Subject &subject, unsigned style);
Verdict checkSymmetry(const Subject &subject, unsigned pair);

/// Runs a check under a guard. `argument` is read only after a crash.
Verdict attempt(Action action, const std::string &argument,
                llvm::function_ref<Verdict()> check);

/// Runs a step of reading a module. Nothing if that passes, and else the final
/// verdict.
std::optional<Verdict> checkReading(Session &session, Reach reach,
                                    llvm::function_ref<bool()> step);
/// Verifies the module, and then runs the plan's oracles.
Verdict runOracles(const Subject &subject, const Plan &plan);
/// `verdict`, with what fails only on malformed IR put down to the verifier.
Verdict blameVerifier(const Subject &subject, const Plan &plan,
                      Verdict verdict);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_CHECKS_H
