/// Which device runs programs, and how they are prepared for it.

#ifndef ACCFUZZ_ORACLES_CORE_OFFLOADING_H
#define ACCFUZZ_ORACLES_CORE_OFFLOADING_H

#include "oracles/core/Verdict.h"
#include "runtime/offload/Offload.h"

namespace accfuzz {

struct LocalDevice {
  Backend backend;
  /// Names the backend, the device and its driver.
  std::string name;
};

/// The GPU if there is one, and else the `cpu` backend.
const LocalDevice &localDevice();

/// What happens to a program before it is offloaded.
struct Preparation {
  enum Kind { AsGiven, Reparsed, AfterPasses } kind;
  static constexpr unsigned kinds = 3;
  std::vector<std::string> passes = {};

  /// Null if a step fails or crashes, which other oracles report.
  OwnedOp apply(Session &session, mlir::Operation *module) const;

  /// As the results of `gpu-check` store it.
  std::string label() const;
  static Preparation fromLabel(llvm::StringRef label);
};

/// What a run on a device has wrong.
Fault deviceFault(OffloadResult::Status status, const std::string &detail);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_OFFLOADING_H
