#include "support/portable/Tasks.h"

#include <algorithm>
#include <list>

namespace accfuzz {

using Clock = std::chrono::steady_clock;
using Status = TaskOutcome::Status;

namespace {

/// A child first says whether it could start. Then it is sent the number of a
/// task at a time, and replies to each. `first` says that it does no more.
using Reply = std::pair<bool, std::string>;

struct Child {
  explicit Child(const Tasks &tasks)
      : process([&](Channel &channel) { serve(tasks, channel); },
                tasks.keepsOutput) {}

  static void serve(const Tasks &tasks, Channel &channel) {
    std::string refusal = tasks.start();
    channel.send(Reply(!refusal.empty(), refusal));
    while (std::optional<size_t> task = channel.receive<size_t>(-1)) {
      Reply reply;
      reply.second = tasks.run(*task, reply.first);
      channel.send(reply);
    }
  }

  Process process;
  /// None while it starts.
  std::optional<size_t> task;
  bool hasAnswered = false;
  /// A driver can take long to wake a GPU, however short the tasks are.
  Clock::time_point deadline = Clock::now() + std::chrono::seconds(120);
};

struct Pool {
  const Tasks &tasks;
  std::vector<TaskOutcome> outcomes = std::vector<TaskOutcome>(tasks.count);
  std::list<Child> children = {};
  size_t next = 0;
  /// These wait for a fresh child.
  std::vector<size_t> retried = {};
  /// Why the last child that could not start did not.
  std::string refusal = {};

  /// Returns whether the child goes on.
  bool attend(Child &child) {
    Channel &channel = child.process.channel;
    std::optional<Reply> reply = channel.receive<Reply>(0);
    if (!reply && !channel.isClosed && Clock::now() < child.deadline)
      return true;
    TaskOutcome outcome =
        reply ? TaskOutcome{Status::Answered, std::move(reply->second)}
        : channel.isClosed
            ? TaskOutcome{Status::Crashed, child.process.kill().description}
            : TaskOutcome{Status::TimedOut, "out of time"};
    if (!reply && outcome.text.empty())
      outcome.text = "early exit";
    bool goesOn = reply && !reply->first;
    // A child that never started is not replaced. The others take its share,
    // as they must where a device admits only one process.
    if (!child.task && !goesOn) {
      refusal = outcome.text;
      return false;
    }
    if (!reply && tasks.retries && child.hasAnswered)
      retried.push_back(*child.task);
    else if (child.task)
      outcomes[*child.task] = std::move(outcome);
    child.hasAnswered = child.task.has_value();
    if (next == tasks.count &&
        (retried.empty() || (goesOn && child.hasAnswered)))
      return false;
    if (!goesOn) {
      child.process.kill();
      tasks.beforeRestart();
      children.emplace_back(tasks);
      return false;
    }
    if (child.hasAnswered || retried.empty()) {
      child.task = next++;
    } else {
      child.task = retried.back();
      retried.pop_back();
    }
    child.deadline = Clock::now() + tasks.timeout;
    channel.send(*child.task);
    return true;
  }
};

} // namespace

std::vector<TaskOutcome> runTasks(const Tasks &tasks) {
  Pool pool{tasks};
  while (pool.children.size() <
         std::min<size_t>(std::max(tasks.jobs, 1U), tasks.count))
    pool.children.emplace_back(tasks);
  while (!pool.children.empty()) {
    std::vector<const Channel *> channels;
    for (auto child = pool.children.begin(); child != pool.children.end();) {
      if (pool.attend(*child))
        channels.push_back(&child++->process.channel);
      else
        child = pool.children.erase(child);
    }
    awaitAny(channels, channels.empty() ? 0 : 20);
  }
  for (TaskOutcome &outcome : pool.outcomes)
    if (outcome.status == Status::NotStarted)
      outcome.text = pool.refusal;
  return std::move(pool.outcomes);
}

} // namespace accfuzz
