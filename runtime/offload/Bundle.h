/// Takes programs to a GPU machine that has no LLVM, and results back.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_BUNDLE_H
#define ACCFUZZ_RUNTIME_OFFLOAD_BUNDLE_H

#include "runtime/offload/Result.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz {

struct BundleEntry {
  /// These two only come back with a failure.
  std::string text, label;
  /// What is lowered and run.
  mlir::Operation *module = nullptr;
  Execution expected;
  Compared compared = Compared::OutputAndTrace;
};

/// How many programs were left out, for each reason.
using UnsupportedCounts = std::map<std::string, unsigned>;

struct BundleSummary {
  /// Entries that will run, and copies of some with a wrong expectation.
  unsigned programs = 0, planted = 0;
  UnsupportedCounts unsupported;
  uint64_t bytes = 0;
};

/// Writes a .tar.gz with the programs, a runner and the `gpu-check` script.
llvm::Expected<BundleSummary> writeBundle(const std::string &path,
                                          llvm::ArrayRef<BundleEntry> entries,
                                          unsigned jobs = 1);

struct BundleResults {
  struct Failure {
    std::string text, label;
    /// `Finished` if it gave a wrong result.
    OffloadResult::Status status = OffloadResult::Status::Finished;
    std::string problem;
  };

  /// The backend, the device and its driver.
  std::string device;
  double seconds = 0;
  unsigned agreed = 0;
  /// The device went away before these had their turn.
  unsigned notRun = 0;
  unsigned planted = 0, caught = 0;
  UnsupportedCounts unsupported;
  std::vector<Failure> failures;

  /// Every program ran, and every wrong expectation was caught.
  bool isConclusive() const {
    return notRun == 0 && planted != 0 && caught == planted;
  }
};

/// Whether a file's contents, or their start, are what `gpu-check` writes.
bool isBundleResults(llvm::StringRef contents);
llvm::Expected<BundleResults> readBundleResults(const std::string &path);

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OFFLOAD_BUNDLE_H
