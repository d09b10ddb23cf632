#include "runtime/offload/core/Isolation.h"

#include "runtime/offload/core/Failure.h"
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace accfuzz::offload {
namespace {

using Clock = std::chrono::steady_clock;
using Status = TaskOutcome::Status;

/// A child says `Ready` or `Refused` once. Then it is sent the number of a task
/// at a time, and replies to each.
enum class Reply : uint64_t { Ready, Refused, Answer, LastAnswer };

struct Header {
  Reply reply;
  uint64_t size;
};

struct Child {
  /// 0 once it has ended.
  pid_t id = 0;
  int socket = -1;
  /// None while it starts.
  std::optional<size_t> task;
  Clock::time_point deadline;
  std::string received;
};

class Supervisor {
public:
  explicit Supervisor(const Tasks &tasks)
      : tasks(tasks), outcomes(tasks.count) {}
  std::vector<TaskOutcome> run();

private:
  void spawn(Child &child);
  void assign(Child &child);
  void receive(Child &child);
  void lose(Child &child, Status status, const std::string &reason);

  const Tasks &tasks;
  std::vector<TaskOutcome> outcomes;
  size_t next = 0;
  /// Why the last child that could not start did not.
  std::string refusal;
};

} // namespace

static void sendAll(int socket, const void *data, size_t size) {
  std::string_view rest(static_cast<const char *>(data), size);
  while (!rest.empty()) {
    ssize_t sent = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

/// An exception must not unwind into the child's copy of the caller.
[[noreturn]] static void serve(const Tasks &tasks, int socket) noexcept {
  // The parent's handlers would report a task's crash as the tool's own.
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM,
                     SIGINT, SIGTERM})
    (void)std::signal(signal, SIG_DFL);
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  prctl(PR_SET_PDEATHSIG, SIGKILL);

  auto reply = [&](Reply kind, const std::string &text) {
    Header header = {kind, text.size()};
    sendAll(socket, &header, sizeof header);
    sendAll(socket, text.data(), text.size());
  };
  try {
    tasks.start();
  } catch (const Failure &failure) {
    reply(Reply::Refused, failure.reason);
    _exit(0);
  }
  reply(Reply::Ready, "");
  size_t task = 0;
  while (TEMP_FAILURE_RETRY(recv(socket, &task, sizeof task, MSG_WAITALL)) ==
         sizeof task) {
    bool spent = false;
    std::string answer = tasks.run(task, spent);
    reply(spent ? Reply::LastAnswer : Reply::Answer, answer);
  }
  _exit(0);
}

/// Ends the child, and says how it ended if it had already.
static std::string reap(Child &child) {
  kill(child.id, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child.id, &status, 0));
  close(child.socket);
  child = {};
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "early exit";
}

void Supervisor::spawn(Child &child) {
  // A driver can take long to wake a GPU, however short the tasks are.
  constexpr std::chrono::seconds startTimeout(120);
  if (next == tasks.count)
    return;
  std::array<int, 2> ends = {-1, -1};
  pid_t id = -1;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0)
    id = fork();
  if (id == 0) {
    close(ends[0]);
    serve(tasks, ends[1]);
  }
  if (id < 0) {
    refusal = std::string("cannot start a process: ") + std::strerror(errno);
    close(ends[0]);
  } else {
    child = {
        .id = id, .socket = ends[0], .deadline = Clock::now() + startTimeout};
  }
  close(ends[1]);
}

void Supervisor::assign(Child &child) {
  if (next == tasks.count) {
    reap(child);
    return;
  }
  child.task = next++;
  child.deadline = Clock::now() + tasks.timeout;
  sendAll(child.socket, &*child.task, sizeof(size_t));
}

/// A child that never started is not replaced. The others take its share, as
/// they must where a device admits only one process.
void Supervisor::lose(Child &child, Status status, const std::string &reason) {
  std::optional<size_t> task = child.task;
  std::string end = reap(child);
  std::string text = reason.empty() ? end : reason;
  if (!task) {
    refusal = text;
    return;
  }
  outcomes[*task] = {status, text};
  spawn(child);
}

void Supervisor::receive(Child &child) {
  std::array<char, 1 << 16> chunk;
  ssize_t size =
      TEMP_FAILURE_RETRY(read(child.socket, chunk.data(), chunk.size()));
  if (size <= 0) {
    lose(child, Status::Crashed, "");
    return;
  }
  child.received.append(chunk.data(), size);
  Header header{};
  if (child.received.size() < sizeof header)
    return;
  std::memcpy(&header, child.received.data(), sizeof header);
  if (child.received.size() < sizeof header + header.size)
    return;
  std::string text = child.received.substr(sizeof header);
  child.received.clear();

  if (header.reply == Reply::Refused) {
    lose(child, Status::NotStarted, text);
    return;
  }
  if (child.task)
    outcomes[*child.task] = {Status::Answered, std::move(text)};
  if (header.reply == Reply::LastAnswer) {
    reap(child);
    spawn(child);
  } else {
    assign(child);
  }
}

std::vector<TaskOutcome> Supervisor::run() {
  constexpr int tickMilliseconds = 20;
  std::vector<Child> children(
      std::min<size_t>(std::max(tasks.jobs, 1U), tasks.count));
  for (Child &child : children)
    spawn(child);
  while (std::ranges::any_of(children, &Child::id)) {
    std::vector<pollfd> sockets;
    sockets.reserve(children.size());
    for (const Child &child : children)
      sockets.push_back({child.socket, POLLIN, 0});
    if (poll(sockets.data(), sockets.size(), tickMilliseconds) < 0)
      continue;
    Clock::time_point now = Clock::now();
    for (size_t index = 0; index < children.size(); ++index) {
      Child &child = children[index];
      if (sockets[index].revents)
        receive(child);
      else if (child.id && now > child.deadline)
        lose(child, Status::TimedOut, "out of time");
    }
  }
  for (; next < tasks.count; ++next)
    outcomes[next].text = refusal;
  return std::move(outcomes);
}

std::vector<TaskOutcome> runIsolated(const Tasks &tasks) {
  return Supervisor(tasks).run();
}

} // namespace accfuzz::offload
