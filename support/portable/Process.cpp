#include "support/portable/Process.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace accfuzz {

void Channel::sendBytes(const std::string &bytes) const {
  std::string framed = encoded(bytes);
  for (std::string_view rest = framed; !rest.empty();) {
    ssize_t sent = TEMP_FAILURE_RETRY(
        ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0)
      return;
    rest.remove_prefix(sent);
  }
}

std::optional<std::string> Channel::receiveBytes(int milliseconds) {
  pollfd watched = {.fd = socket, .events = POLLIN};
  while (!isClosed) {
    // Never past the message, so that `awaitAny` sees the next one.
    size_t missing = sizeof(size_t) - unread.size();
    if (unread.size() >= sizeof(size_t))
      missing += decoded<size_t>(unread);
    if (missing == 0)
      return std::exchange(unread, {}).substr(sizeof(size_t));
    if (TEMP_FAILURE_RETRY(poll(&watched, 1, milliseconds)) <= 0)
      break;
    std::array<char, 1 << 16> piece;
    ssize_t size = TEMP_FAILURE_RETRY(
        read(socket, piece.data(), std::min(missing, piece.size())));
    isClosed = size <= 0;
    unread.append(piece.data(), isClosed ? 0 : size);
  }
  return std::nullopt;
}

void awaitAny(const std::vector<const Channel *> &channels, int milliseconds) {
  std::vector<pollfd> sockets;
  for (const Channel *channel : channels) {
    sockets.push_back({.fd = channel->socket, .events = POLLIN});
    milliseconds = channel->isClosed ? 0 : milliseconds;
  }
  poll(sockets.data(), sockets.size(), milliseconds);
}

/// In the child. Safe after `vfork`.
static void bindTo(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(0);
  rlimit noCore = {};
  setrlimit(RLIMIT_CORE, &noCore);
}

void Process::noteStart() {
  channel.isClosed = pid < 0;
  if (pid < 0)
    end = {.status = 127,
           .description =
               std::string("cannot start a process: ") + std::strerror(errno)};
}

Process::Process(const std::function<void(Channel &)> &main, bool keepsOutput) {
  std::array<int, 2> ends = {-1, -1};
  pid_t parent = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0)
    pid = fork();
  noteStart();
  channel.socket = ends[pid == 0];
  close(ends[pid != 0]);
  if (pid != 0)
    return;
  bindTo(parent);
  (void)std::signal(SIGINT, SIG_IGN);
  (void)std::signal(SIGTERM, SIG_DFL);
  if (!keepsOutput)
    dup2(dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO),
         STDERR_FILENO);
  main(channel);
  _exit(0);
}

static std::vector<char *> pointersTo(const std::vector<std::string> &strings) {
  std::vector<char *> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i)
    pointers[i] = const_cast<char *>(strings[i].c_str());
  return pointers;
}

Process::Process(const std::vector<std::string> &command,
                 const std::vector<std::string> &defaults,
                 std::array<int, 3> streams) {
  std::vector<char *> arguments = pointersTo(command),
                      variables = pointersTo(defaults);
  // The first of a name counts.
  for (char **variable = environ; *variable; ++variable)
    variables.insert(variables.begin() + (variable - environ), *variable);
  pid_t parent = getpid();
  // `posix_spawn` cannot make a child die with its parent.
  // NOLINTBEGIN(clang-analyzer-*, bugprone-unsafe-functions)
  pid_t child = vfork();
  if (child == 0) {
    bindTo(parent);
    for (int i = 0; i < 3; ++i)
      dup2(streams[i], i);
    execve(arguments[0], arguments.data(), variables.data());
    _exit(127);
  }
  // NOLINTEND(clang-analyzer-*, bugprone-unsafe-functions)
  pid = child;
  noteStart();
}

Process::~Process() {
  kill();
  close(channel.socket);
}

void Process::signal(int number) const {
  if (pid > 0)
    ::kill(getpgid(pid) == pid ? -pid : pid, number);
}

bool Process::endsWithin(int milliseconds) const {
  auto hasEnded = [&] {
    siginfo_t info = {};
    return pid < 0 ||
           waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  };
  sigset_t child, earlier;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child, &earlier);
  timespec time = {milliseconds / 1000, milliseconds % 1000 * 1'000'000L};
  if (!hasEnded())
    sigtimedwait(&child, nullptr, &time);
  sigprocmask(SIG_SETMASK, &earlier, nullptr);
  return hasEnded();
}

const ProcessEnd &Process::wait() {
  if (pid < 0)
    return end;
  int status = 0;
  rusage usage = {};
  TEMP_FAILURE_RETRY(wait4(pid, &status, 0, &usage));
  pid = -1;
  for (timeval time : {usage.ru_utime, usage.ru_stime})
    end.cpuSeconds += time.tv_sec + time.tv_usec / 1e6;
  end.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  end.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (status != 0)
    end.description = end.signal ? strsignal(end.signal)
                                 : "exit status " + std::to_string(end.status);
  return end;
}

const ProcessEnd &Process::kill() {
  signal(SIGKILL);
  return wait();
}

void dieOnCrash() {
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    (void)std::signal(number, SIG_DFL);
}

} // namespace accfuzz
