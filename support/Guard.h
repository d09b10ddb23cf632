/// Turns a crash into a value, so that a shallow crash costs microseconds and
/// not a process, and keeps it from corrupting the heap.

#ifndef ACCFUZZ_SUPPORT_GUARD_H
#define ACCFUZZ_SUPPORT_GUARD_H

#include "support/Stack.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace accfuzz {

struct Crash {
  enum Kind { Signal, Assertion, FatalError, Sanitizer, Hang, OutOfMemory };
  Kind kind;
  std::string message;
  Stack stack;
};

/// Runs `action`, and abandons it if it crashes. What it had allocated leaks,
/// and what it was changing stays half changed, so nothing found after a crash
/// is believed until a fresh process has found it too.
std::optional<Crash> guarded(llvm::function_ref<void()> action);

/// Abandons the guarded action with another process's crash, which has
/// corrupted nothing here and so is not counted.
[[noreturn]] void abandonWith(const Crash &crash);

/// Runs `action` outside the current guard, so that it may switch to another
/// stack.
void unguarded(llvm::function_ref<void()> action);

/// Whether ASan prints the reports that `guarded` returns. It does by default.
void showSanitizerReports(bool enabled);

struct Limits {
  /// For one guarded action. CPU time, so that a busy machine is no hang.
  double seconds = 10;
  /// For the process.
  unsigned megabytes = 2560;
};

/// Makes `guarded` abandon actions that pass a limit, in this process. One
/// that spends as long outside any guard exits.
void enforceLimits(Limits limits);
Limits currentLimits();

/// How many guarded actions this process has abandoned.
unsigned crashCount();

/// Whether an action was abandoned at a limit. That can happen inside `malloc`,
/// so the process should report and exit.
bool hasPassedLimit();

/// The CPU time of this process and of its children that have ended.
double cpuSeconds();

/// The most memory that this process has held.
unsigned peakMegabytes();

/// While one exists, freed memory is not reused. A fault then shows the same
/// way in every process, and does not make the next input fail. It works only
/// in a program that links `accfuzz::quarantine`, and not under ASan, which
/// reports the use itself.
class Quarantine {
public:
  Quarantine();
  Quarantine(const Quarantine &) = delete;
  ~Quarantine();

  /// Never frees what has been held so far, which may be no block at all.
  static void leak();
  /// For `free`: whether it must leave the block alone.
  static bool holds(void *block);
};

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_GUARD_H
