#include "runtime/host/HostBackend.h"

#include "runtime/host/Jit.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <csignal>
#include <cstring>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace accfuzz {

using Status = Execution::Status;

// The child writes these fields to a pipe, each ended by a zero byte: an empty
// one once it has compiled, or else the reason why not; the output; the result.

[[noreturn]] static void runChild(mlir::Operation *module,
                                  const HostOptions &options, int descriptor) {
  // The parent's handlers would report the program's crash as the tool's own.
  for (int signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM})
    (void)std::signal(signal, SIG_DFL);
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  alarm(options.timeoutSeconds);

  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  llvm::Expected<host::Compiled> compiled =
      host::compile(module, options.entry);
  if (!compiled) {
    out << toString(compiled.takeError()) << '\0';
  } else {
    (out << '\0').flush();
    std::string output;
    std::string returned = (*compiled)(output);
    out << output << '\0' << returned << '\0';
  }
  out.flush();
  _exit(0);
}

static std::string readAll(int descriptor) {
  std::string text;
  std::array<char, 4096> chunk{};
  while (true) {
    ssize_t size = llvm::sys::RetryAfterSignal(-1, read, descriptor,
                                               chunk.data(), chunk.size());
    if (size <= 0)
      return text;
    text.append(chunk.data(), size);
  }
}

static Execution decode(llvm::StringRef report, int status) {
  llvm::SmallVector<llvm::StringRef> fields;
  report.split(fields, '\0');
  fields.pop_back();
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGALRM)
    return {.status = Status::StepLimit, .reason = "out of time"};
  std::string end = signal ? strsignal(signal) : "early exit";
  if (fields.empty())
    return {.status = Status::Unsupported, .reason = "while lowering: " + end};
  if (!fields[0].empty())
    return {.status = Status::Unsupported, .reason = fields[0].str()};
  if (fields.size() != 3)
    return {.status = Status::Undefined, .reason = "while running: " + end};
  Execution execution = {.output = fields[1].str()};
  if (!fields[2].empty())
    execution.returned.push_back(fields[2].str());
  return execution;
}

Execution runOnHost(mlir::Operation *module, const HostOptions &options) {
  host::prepareJit();
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0)
    return {.status = Status::Unsupported, .reason = llvm::sys::StrError()};
  pid_t child = fork();
  if (child == 0)
    runChild(module, options, ends[1]);
  std::string failure = child < 0 ? llvm::sys::StrError() : "";
  close(ends[1]);
  std::string report = readAll(ends[0]);
  close(ends[0]);
  if (child < 0)
    return {.status = Status::Unsupported, .reason = failure};
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return decode(report, status);
}

} // namespace accfuzz
