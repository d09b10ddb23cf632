/// Does a batch of tasks in child processes, so that a crash or a hang costs
/// only the task that had it.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_ISOLATION_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_ISOLATION_H

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace accfuzz::offload {

struct TaskOutcome {
  enum class Status { Answered, Crashed, TimedOut, NotStarted };
  Status status = Status::NotStarted;
  /// The answer, or else what went wrong.
  std::string text;
};

struct Tasks {
  size_t count = 0;
  unsigned jobs = 1;
  /// For each task.
  std::chrono::milliseconds timeout;
  /// Runs first in every child, and may throw a `Failure`.
  std::function<void()> start = [] {};
  /// Gives a task's answer. It sets `spent` if the child must do no more.
  std::function<std::string(size_t task, bool &spent)> run;
};

std::vector<TaskOutcome> runIsolated(const Tasks &tasks);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_ISOLATION_H
