/// What an offloaded program gave, and how that is compared. It needs no LLVM.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_RESULT_H
#define ACCFUZZ_RUNTIME_OFFLOAD_RESULT_H

#include "runtime/Execution.h"

namespace accfuzz {

enum class Backend { Cpu, Cuda };

struct OffloadResult {
  enum class Status {
    Finished,
    /// The lowering or the runtime cannot run the program.
    Unsupported,
    Faulted,
    Hung,
    /// The machine is at fault, not the program: no driver, or no device.
    NoDevice
  };

  Status status = Status::Finished;
  /// Why the program did not finish.
  std::string reason;
  std::string output;
  /// Spelled as the reference's. The loops and calls of a launch are in no
  /// particular order.
  std::vector<TraceEvent> trace;
  /// False if a loop clause has an argument that a kernel computes. It may then
  /// differ among threads, so the trace has no loops and calls.
  bool tracesLoops = true;
  /// The backend and device that ran it. Empty if none did.
  std::string device;

  /// It got as far as a device, so it can agree or differ.
  bool ran() const {
    return status != Status::Unsupported && status != Status::NoDevice;
  }
};

const char *toString(OffloadResult::Status status);

/// Passes may change a trace, so compare only the output across them.
enum class Compared { Output, OutputAndTrace };

/// Why the reference's run says nothing about an offloaded one, if it does not.
std::optional<std::string> whyIncomparable(const Execution &expected);

/// The first difference from a comparable run of the reference. Not to have
/// finished is one, so check `ran()` first.
std::optional<std::string>
compareOffloaded(const Execution &expected, const OffloadResult &actual,
                 Compared compared = Compared::OutputAndTrace);

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OFFLOAD_RESULT_H
