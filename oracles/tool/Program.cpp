#include "oracles/tool/Program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <fstream>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

constexpr int ticksPerSecond = 20;
/// Reading a large program's debug information is no hang.
constexpr double secondsToDump = 60;

namespace {

/// A file in memory, so that neither side ever waits on a full pipe.
struct Stream {
  Stream() = default;
  Stream(const Stream &) = delete;
  ~Stream() { close(descriptor); }

  off_t size() const { return lseek(descriptor, 0, SEEK_END); }
  std::string contents() const {
    std::string text(size(), '\0');
    text.resize(
        std::max<ssize_t>(0, pread(descriptor, text.data(), text.size(), 0)));
    return text;
  }

  int descriptor = memfd_create("accfuzz", MFD_CLOEXEC);
};

} // namespace

static std::vector<std::string> environmentFor(bool symbolizes) {
  // LLVM looks up return addresses, which may already belong to the next line.
  std::vector<std::string> variables{"LLVM_SYMBOLIZER_OPTS=--adjust-vma=1"};
  if (!symbolizes)
    variables.emplace_back("LLVM_DISABLE_SYMBOLIZATION=1");
  for (char **variable = environ; *variable; ++variable)
    variables.emplace_back(*variable);
  // Last, so that the user's own setting wins.
  static ErrorOr<std::string> symbolizer =
      sys::findProgramByName("llvm-symbolizer-" + itostr(LLVM_VERSION_MAJOR));
  if (symbolizer)
    variables.push_back("LLVM_SYMBOLIZER_PATH=" + *symbolizer);
  return variables;
}

static std::vector<char *> pointersTo(ArrayRef<std::string> strings) {
  std::vector<char *> pointers;
  for (const std::string &each : strings)
    pointers.push_back(const_cast<char *>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// LLVM's own function cannot make a child die with its parent.
static pid_t spawn(char **arguments, char **environment,
                   std::array<int, 3> streams) {
  // NOLINTBEGIN(clang-analyzer-*, bugprone-unsafe-functions)
  pid_t pid = vfork();
  if (pid != 0)
    return pid;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit noCore = {};
  setrlimit(RLIMIT_CORE, &noCore);
  for (int i = 0; i < 3; ++i)
    dup2(streams[i], i);
  execve(arguments[0], arguments, environment);
  _exit(127);
  // NOLINTEND(clang-analyzer-*, bugprone-unsafe-functions)
}

static double cpuSecondsOf(pid_t pid) {
  clockid_t clock = {};
  timespec time = {};
  if (clock_getcpuclockid(pid, &clock) == 0)
    clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static size_t megabytesOf(pid_t pid) {
  size_t pages = 0, resident = 0;
  std::ifstream("/proc/" + itostr(pid) + "/statm") >> pages >> resident;
  return resident * getpagesize() >> 20;
}

/// Returns when the process has ended.
static std::optional<Crash::Kind> watch(pid_t pid, const Stream &output,
                                        const Stream &errors, Limits limits) {
  pollfd end = {.fd = static_cast<int>(syscall(SYS_pidfd_open, pid, 0)),
                .events = POLLIN};
  std::optional<Crash::Kind> limit;
  off_t written = 0;
  // Ticks, unlike the clock, stand still while a campaign has us stopped.
  double ticks = 0, idleSince = 0;
  while (sys::RetryAfterSignal(-1, ::poll, &end, 1, 1000 / ticksPerSecond) ==
         0) {
    double now = cpuSecondsOf(pid), waited = ++ticks / ticksPerSecond;
    off_t size = output.size();
    if (limit) {
      if (waited > secondsToDump)
        kill(pid, SIGKILL);
    } else if (megabytesOf(pid) + ((size + errors.size()) >> 20) >
               limits.megabytes) {
      limit = Crash::OutOfMemory;
    } else if (std::exchange(written, size) != size) {
      ticks = 0;
      idleSince = now;
    } else if (now - idleSince > limits.seconds ||
               waited > secondsToDump + 10 * limits.seconds) {
      limit = Crash::Hang;
    }
    if (limit && std::exchange(written, -1) != -1) {
      ticks = 0;
      kill(pid, SIGABRT);
    }
  }
  close(end.fd);
  return limit;
}

ProgramRun runProgram(ArrayRef<std::string> command, StringRef input,
                      Limits limits, bool symbolizes) {
  Stream in, out, errors;
  bool hasInput = pwrite(in.descriptor, input.data(), input.size(), 0) ==
                  static_cast<ssize_t>(input.size());
  std::vector<std::string> environment = environmentFor(symbolizes);
  pid_t pid =
      hasInput
          ? spawn(pointersTo(command).data(), pointersTo(environment).data(),
                  {in.descriptor, out.descriptor, errors.descriptor})
          : -1;
  if (pid < 0)
    return {.errors = "cannot start a process: " + sys::StrError(),
            .status = 127};
  ProgramRun run{.limit = watch(pid, out, errors, limits)};
  int status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, pid, &status, 0);
  run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  run.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  run.output = out.contents();
  run.errors = errors.contents();
  return run;
}

} // namespace accfuzz
