/// Which device runs programs, and in which versions.

#ifndef ACCFUZZ_ORACLES_OFFLOADING_H
#define ACCFUZZ_ORACLES_OFFLOADING_H

#include "oracles/Session.h"
#include "oracles/Verdict.h"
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
enum class Version { AsGiven, Reparsed, AfterPasses };
constexpr unsigned versionCount = 3;

/// Null if a step fails or crashes, which other oracles report.
OwnedOp versionOf(Session &session, mlir::Operation *module, Version version,
                  llvm::ArrayRef<std::string> passes);

/// `as generated`, `after print and reparse`, or `after ` and the passes with
/// `; ` between them.
std::string labelOf(Version version, llvm::ArrayRef<std::string> passes);
/// The passes that a label names.
std::vector<std::string> passesIn(llvm::StringRef label);

/// What a run on a device has wrong: `status` is `faulted`, `hung` or other.
Fault deviceFault(llvm::StringRef status, const std::string &detail);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_OFFLOADING_H
