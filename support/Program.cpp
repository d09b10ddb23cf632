#include "support/Program.h"

#include "support/Files.h"
#include "support/portable/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <cstring>
#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

constexpr int ticksPerSecond = 20;
/// Reading a large program's debug information is no hang.
constexpr double secondsToDump = 60;
/// A program may wait this much longer than it may work, as on a slow disk.
constexpr double spareSleep = 10;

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
  static ErrorOr<std::string> symbolizer =
      sys::findProgramByName("llvm-symbolizer-" + itostr(LLVM_VERSION_MAJOR));
  if (symbolizer)
    variables.push_back("LLVM_SYMBOLIZER_PATH=" + *symbolizer);
  return variables;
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

static pid_t firstChildOf(pid_t pid) {
  pid_t child = 0;
  std::ifstream("/proc/" + itostr(pid) + "/task/" + itostr(pid) +
                "/children") >>
      child;
  return child;
}

/// The process that does the work, which a wrapper script may have started.
/// Zero while that waits for a symbolizer.
static pid_t workerOf(pid_t pid) {
  for (pid_t child = firstChildOf(pid); child; child = firstChildOf(pid)) {
    std::string name;
    std::ifstream("/proc/" + itostr(child) + "/comm") >> name;
    if (name.starts_with("llvm-symbolizer"))
      return 0;
    pid = child;
  }
  return pid;
}

static void killWithDescendants(pid_t pid) {
  if (pid_t child = firstChildOf(pid))
    killWithDescendants(child);
  kill(pid, SIGKILL);
}

/// Returns when the process has ended, or has passed a limit. It counts ticks,
/// which stand still while a campaign has us stopped.
static std::optional<Crash::Kind> watch(const Process &process,
                                        const Stream &output,
                                        const Stream &errors, Limits limits) {
  off_t written = 0;
  double lastCpu = 0, cpuAtOutput = 0, asleep = 0;
  while (!process.endsWithin(1000 / ticksPerSecond)) {
    pid_t worker = workerOf(process.id());
    if (!worker)
      continue;
    double cpu = cpuSecondsOf(worker);
    asleep =
        std::exchange(lastCpu, cpu) == cpu ? asleep + 1.0 / ticksPerSecond : 0;
    off_t size = output.size();
    if (std::exchange(written, size) != size)
      cpuAtOutput = cpu;
    if (megabytesOf(worker) + ((size + errors.size()) >> 20) > limits.megabytes)
      return Crash::OutOfMemory;
    if (cpu - cpuAtOutput > limits.seconds ||
        asleep > spareSleep + limits.seconds)
      return Crash::Hang;
  }
  return std::nullopt;
}

/// Makes the program print its stack, and waits for its end.
static void abortProgram(const Process &process) {
  pid_t pid = process.id();
  if (pid_t worker = workerOf(pid))
    kill(worker, SIGABRT);
  for (int tick = 0; !process.endsWithin(1000 / ticksPerSecond); ++tick)
    if (tick > ticksPerSecond * (workerOf(pid) ? spareSleep : secondsToDump))
      killWithDescendants(pid);
}

std::string ProgramRun::whyNotRun() const {
  // A shell in front of the program adds 128 to a signal.
  int ending = signal ? signal : status - 128;
  if (!limit &&
      is_contained({SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGXFSZ},
                   ending))
    return std::string("it was stopped from outside: ") + strsignal(ending);
  if (status != 126 && status != 127)
    return {};
  StringRef line = StringRef(errors).trim().split('\n').first;
  return "it exits with " + itostr(status) + (line.empty() ? "" : ": ") +
         line.str();
}

ProgramRun runProgram(ArrayRef<std::string> command, StringRef input,
                      Limits limits, bool symbolizes) {
  Stream in, out, errors;
  if (pwrite(in.descriptor, input.data(), input.size(), 0) !=
      static_cast<ssize_t>(input.size()))
    return {.errors = "cannot write its input: " + sys::StrError(),
            .status = 127};
  // A program that is killed while it symbolizes leaves files behind.
  std::optional<TemporaryFolder> scratch;
  std::vector<std::string> words = command;
  if (symbolizes)
    words.insert(words.begin(),
                 {"/usr/bin/env", "TMPDIR=" + scratch.emplace().path});
  Process process(words, environmentFor(symbolizes),
                  {in.descriptor, out.descriptor, errors.descriptor});
  if (process.id() < 0)
    return {.errors = process.wait().description, .status = 127};
  std::optional<Crash::Kind> limit = watch(process, out, errors, limits);
  if (limit)
    abortProgram(process);
  const ProcessEnd &end = process.wait();
  return {out.contents(), errors.contents(), end.status, end.signal, limit};
}

} // namespace accfuzz
