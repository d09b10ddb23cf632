/// Does tasks in child processes, so that a crash or a hang costs only the task
/// that had it.

#ifndef ACCFUZZ_SUPPORT_PORTABLE_TASKS_H
#define ACCFUZZ_SUPPORT_PORTABLE_TASKS_H

#include "support/portable/Process.h"
#include <chrono>

namespace accfuzz {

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
  /// Runs first in every child. It returns why the child cannot work, if so.
  std::function<std::string()> start = [] {
    return dieOnCrash(), std::string();
  };
  /// Gives a task's answer. It sets `isLast` if the child must do no more.
  std::function<std::string(size_t task, bool &isLast)> run;
  /// Runs in the parent before it replaces a child.
  std::function<void()> beforeRestart = [] {};
  /// Whether a task is tried again if earlier ones may have killed its child.
  bool retries = false;
  bool keepsOutput = true;
};

std::vector<TaskOutcome> runTasks(const Tasks &tasks);

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_PORTABLE_TASKS_H
