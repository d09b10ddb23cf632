/// What running a program gave, on any backend.

#ifndef ACCFUZZ_RUNTIME_EXECUTION_H
#define ACCFUZZ_RUNTIME_EXECUTION_H

#include <optional>
#include <string>
#include <vector>

namespace accfuzz {

/// One thing that the OpenACC runtime was asked to do.
struct TraceEvent {
  enum class Kind {
    Allocate,
    Free,
    ToDevice,
    ToHost,
    Launch,
    Loop,
    Call,
    Wait,
    Configure
  };
  Kind kind;
  /// Names no SSA value or location, so it survives printing and parsing.
  std::string detail;

  bool operator==(const TraceEvent &) const = default;
};

/// The final contents of a memref argument (`arg0`) or a global (`@name`).
struct MemoryContents {
  std::string name;
  std::string elements;

  bool operator==(const MemoryContents &) const = default;
};

struct Execution {
  enum class Status { Finished, Undefined, Unsupported, StepLimit };

  Status status = Status::Finished;
  /// Why the program did not finish.
  std::string reason;

  std::string output;
  std::vector<std::string> returned;
  /// Every memref argument, then the globals that changed, sorted by name.
  std::vector<MemoryContents> memory;
  std::vector<TraceEvent> trace;

  // What the result depends on. Some passes promise nothing for such programs.

  /// More gangs than one, where `num_gangs` is absent, give another result.
  bool dependsOnLaunch = false;
  /// A `parallel` construct ran with more gangs than one, and some code that
  /// every gang runs changed shared memory or a reduction variable.
  bool gangRedundantEffects = false;
  /// The device ran a loop or atomic construct of a routine.
  bool runsOrphansOnDevice = false;
  /// A scalar that is firstprivate only by default was written.
  bool writesImplicitPrivate = false;
  /// A combined construct's reduction variable is in no data clause.
  bool impliesReductionCopy = false;
  /// A region names a privatized variable by its original value, not by the
  /// result of its `acc.private`, `acc.firstprivate` or `acc.reduction`. The
  /// same goes for `acc.deviceptr`.
  bool namesOriginalOfPrivate = false;

  bool finished() const { return status == Status::Finished; }
};

const char *toString(Execution::Status status);
std::string toString(const TraceEvent &event);

/// The first difference in status, output, returned values or memory.
std::optional<std::string> compareResults(const Execution &expected,
                                          const Execution &actual);

/// The first difference between the traces.
std::optional<std::string> compareTraces(const Execution &expected,
                                         const Execution &actual);

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_EXECUTION_H
