#ifndef ACCFUZZ_ORACLES_ACC_UTILITIES_H
#define ACCFUZZ_ORACLES_ACC_UTILITIES_H

namespace accfuzz {

class Inspection;

/// The part of the `queries` oracle that calls `Dialect/OpenACC/Utils`.
void callAccUtilities(Inspection &inspection);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_UTILITIES_H
