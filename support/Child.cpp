#include "support/Child.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

Expected<std::unique_ptr<Child>> Child::start(function_ref<void(Send)> main,
                                              bool keepsStderr) {
  outs().flush();
  std::fflush(nullptr);
  int ends[2];
  pid_t parent = getpid();
  pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (pid < 0)
    return createStringError("cannot start a process: " + sys::StrError());
  close(ends[pid == 0 ? 0 : 1]);
  if (pid != 0)
    return std::unique_ptr<Child>(new Child(pid, ends[0]));

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(0);
  // Ctrl-C reaches the whole group, and the parent decides what it means.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_DFL);
  if (!keepsStderr)
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  raw_fd_ostream channel(ends[1], /*shouldClose=*/false);
  main([&](const json::Value &message) {
    channel << message << '\n';
    channel.flush();
  });
  _exit(0);
}

Child::~Child() {
  signal(SIGKILL);
  wait();
  close(pipe);
}

void Child::signal(int number) const {
  // One that leads a group has programs of its own running.
  if (pid > 0)
    kill(getpgid(pid) == pid ? -pid : pid, number);
}

std::string Child::wait() {
  int status = 0;
  if (pid > 0)
    sys::RetryAfterSignal(-1, ::waitpid, std::exchange(pid, 0), &status, 0);
  if (WIFSIGNALED(status))
    return sigdescr_np(WTERMSIG(status));
  return status ? formatv("exit status {0}", WEXITSTATUS(status)).str() : "";
}

std::vector<json::Value> Child::receive(int milliseconds) {
  std::vector<json::Value> messages;
  pollfd watched = {.fd = pipe, .events = POLLIN};
  while (!ended && messages.empty() &&
         sys::RetryAfterSignal(-1, ::poll, &watched, 1, milliseconds) > 0) {
    char buffer[1 << 16];
    ssize_t size =
        sys::RetryAfterSignal(-1, ::read, pipe, &buffer[0], sizeof(buffer));
    ended = size <= 0;
    for (StringRef rest(buffer, ended ? 0 : size); !rest.empty();) {
      auto [line, after] = rest.split('\n');
      unread += line;
      if (line.size() < rest.size())
        if (auto message =
                expectedToOptional(json::parse(std::exchange(unread, {}))))
          messages.push_back(std::move(*message));
      rest = after;
    }
  }
  return messages;
}

std::vector<json::Value> Child::receiveOrKill(Limits limits) {
  std::vector<json::Value> messages =
      receive(std::min(60 + 20 * limits.seconds, 1e6) * 1000);
  if (messages.empty() && !ended)
    signal(SIGKILL);
  return messages;
}

void forEachIsolated(
    size_t count, Limits limits, function_ref<json::Value(size_t)> work,
    function_ref<void(size_t, Expected<json::Value>)> receive) {
  for (size_t next = 0; next < count;) {
    if (next > 0)
      preloadSymbols();
    auto child = Child::start([&](Child::Send send) {
      enforceLimits(limits);
      for (size_t i = next, before = crashCount();
           i < count && crashCount() == before; ++i)
        send(work(i));
    });
    if (!child) {
      receive(next++, child.takeError());
      continue;
    }
    size_t first = next;
    while (!(*child)->hasEnded())
      for (json::Value &result : (*child)->receiveOrKill(limits))
        receive(next++, std::move(result));
    // A death after other items may be their doing, so the item is tried again.
    if (next == first)
      receive(next++, createStringError("its child process ended early: " +
                                        (*child)->wait()));
  }
}

Expected<json::Value> runIsolated(Limits limits,
                                  function_ref<json::Value()> work) {
  std::optional<Expected<json::Value>> result;
  forEachIsolated(
      1, limits, [&](size_t) { return work(); },
      [&](size_t, Expected<json::Value> value) {
        result.emplace(std::move(value));
      });
  return std::move(*result);
}

} // namespace accfuzz
