/// Atomic reads, writes, updates and the pairs that a capture holds. OpenACC
/// and OpenMP share the interfaces that verify them.

#ifndef ACCFUZZ_GENERATORS_SYNTAX_ATOMICS_H
#define ACCFUZZ_GENERATORS_SYNTAX_ATOMICS_H

#include "generators/Rules.h"

namespace accfuzz {

struct AtomicOps {
  llvm::StringRef read, write, update, capture;
};

std::vector<OpRule> atomicRules(const AtomicOps &ops);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_SYNTAX_ATOMICS_H
