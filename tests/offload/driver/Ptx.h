/// Reads the PTX that LLVM writes for our kernels, so that the double of the
/// driver runs the very text that a GPU would get.

#ifndef ACCFUZZ_TESTS_OFFLOAD_DRIVER_PTX_H
#define ACCFUZZ_TESTS_OFFLOAD_DRIVER_PTX_H

#include "runtime/offload/core/Code.h"

namespace accfuzz::test {

struct PtxKernel {
  std::string name;
  /// In bytes.
  std::vector<unsigned> parameterSizes;
  offload::Code code;
};

/// Throws an `offload::Failure` on whatever it does not know.
std::vector<PtxKernel> readPtx(std::string_view text);

} // namespace accfuzz::test

#endif // ACCFUZZ_TESTS_OFFLOAD_DRIVER_PTX_H
