/// How an offloaded program ends early.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_FAILURE_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_FAILURE_H

#include "runtime/offload/Result.h"

namespace accfuzz::offload {

struct Failure {
  OffloadResult::Status status;
  std::string reason;
};

[[noreturn]] inline void fault(std::string reason) {
  throw Failure{OffloadResult::Status::Faulted, std::move(reason)};
}

/// The program may be right, but is beyond this runtime.
[[noreturn]] inline void refuse(std::string reason) {
  throw Failure{OffloadResult::Status::Unsupported, std::move(reason)};
}

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_FAILURE_H
