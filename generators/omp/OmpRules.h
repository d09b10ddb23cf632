/// The rules of the OpenMP dialect.

#ifndef ACCFUZZ_GENERATORS_OMP_OMPRULES_H
#define ACCFUZZ_GENERATORS_OMP_OMPRULES_H

#include "generators/grammar/Grammar.h"

namespace accfuzz {

const Rules &ompRules();

/// The grammar of the omp dialect that this program was built with.
const Grammar &ompGrammar();

/// The parts of `ompRules`.
std::vector<OpRule> ompClauseRules();
std::vector<OpRule> ompMapRules();
std::vector<OpRule> ompDeclarationRules();
std::vector<OpRule> ompConstructRules();
std::vector<OpRule> ompLoopRules();
std::vector<OpRule> ompCanonicalLoopRules();
std::vector<OpRule> ompStandaloneRules();
std::vector<OpRule> ompDefectRules();
std::vector<OpRule> ompEntryBlockRules();
std::vector<DirectiveRule> ompDirectiveRules();

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_OMP_OMPRULES_H
