/// The parts of `callAccBuilders`.

#ifndef ACCFUZZ_ORACLES_ACC_BUILDERS_H
#define ACCFUZZ_ORACLES_ACC_BUILDERS_H

#include "oracles/OdsBuilders.h"

namespace accfuzz {

const OdsOps &accOdsOps();
void callDataBuilders(Construction &construction);
void callRecipeBuilders(Construction &construction);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_BUILDERS_H
