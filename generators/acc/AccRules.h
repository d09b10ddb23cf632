/// The rules of the OpenACC dialect.

#ifndef ACCFUZZ_GENERATORS_ACC_ACCRULES_H
#define ACCFUZZ_GENERATORS_ACC_ACCRULES_H

#include "generators/grammar/Grammar.h"

namespace accfuzz {

const Rules &accRules();

/// The grammar of the acc dialect that this program was built with.
const Grammar &accGrammar();

/// `#acc.declare` for a clause such as `copyin`.
std::string declareAttribute(const Grammar &grammar, llvm::StringRef clause);

/// The parts of `accRules`.
std::vector<OpRule> accDataRules();
std::vector<OpRule> accConstructRules();
std::vector<OpRule> accRecipeRules();
std::vector<OpRule> accCodegenRules();
std::vector<AttributeRule> accAttributeRules();
std::vector<DirectiveRule> accDirectiveRules();

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_ACC_ACCRULES_H
