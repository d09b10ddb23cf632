#include "support/Guard.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <bit>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <new>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

// A program may have ASan though this library was built without.
#pragma weak __asan_get_report_description
#pragma weak __asan_set_error_report_callback
#pragma weak __sanitizer_set_report_fd

namespace accfuzz {

constexpr int crashSignals[] = {SIGSEGV, SIGBUS,  SIGILL,
                                SIGFPE,  SIGABRT, SIGTRAP};
constexpr long ticksPerSecond = 20;
constexpr unsigned samplesAtLimit = 24, samplesOfHang = 64;

namespace {

/// Shared with signal handlers, so nothing in it allocates.
struct State {
  sigjmp_buf *volatile escape = nullptr;
  volatile bool hasCrash = false;
  Crash::Kind kind = Crash::Signal;
  char message[512] = {};
  Stack stack;

  struct sigaction previous[NSIG] = {};
  Limits limits;
  volatile unsigned ticks = 0;
  unsigned samplesLeft = 0;

  unsigned crashCount = 0;
  bool isWatched = false, hasPassedLimit = false;
  bool showsReports = true, isReportMuted = false, hasStrayReport = false;
};

} // namespace

static State state;

/// Keeps the first of several: a sanitizer report may be followed by a signal.
static void record(Crash::Kind kind, const char *message) {
  if (state.hasCrash)
    return;
  state.hasCrash = true;
  state.kind = kind;
  state.hasPassedLimit |= kind == Crash::Hang || kind == Crash::OutOfMemory;
  std::snprintf(state.message, sizeof(state.message), "%s", message);
  state.stack.capture();
}

[[noreturn]] static void abandon(Crash::Kind kind, const char *message) {
  if (!state.escape) {
    std::fprintf(stderr, "%s\n", message);
    std::abort();
  }
  record(kind, message);
  siglongjmp(*state.escape, 1);
}

/// No unwinder gets past a call through a wild pointer, so this makes it look
/// as if the call itself had faulted.
static void undoWildCall([[maybe_unused]] mcontext_t &machine,
                         [[maybe_unused]] uintptr_t faulting) {
#ifdef __x86_64__
  if (static_cast<uintptr_t>(machine.gregs[REG_RIP]) != faulting)
    return;
  machine.gregs[REG_RIP] = *std::bit_cast<greg_t *>(machine.gregs[REG_RSP]) - 1;
  machine.gregs[REG_RSP] += sizeof(greg_t);
#elif defined(__aarch64__)
  if (machine.pc == faulting)
    machine.pc = machine.regs[30] - 4;
#endif
}

static void onCrashSignal(int number, siginfo_t *info, void *context) {
  if (state.escape && number == SIGSEGV && !state.hasCrash)
    undoWildCall(static_cast<ucontext_t *>(context)->uc_mcontext,
                 reinterpret_cast<uintptr_t>(info->si_addr));
  if (state.escape)
    abandon(Crash::Signal, sigdescr_np(number));
  sigaction(number, &state.previous[number], nullptr);
  raise(number);
}

static void setTickRate(long perSecond) {
  timeval period = {.tv_usec = 1'000'000 / perSecond};
  itimerval timer = {period, period};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

/// Past a limit, takes some quick samples of the stack and then gives up.
static void onTick(int, siginfo_t *, void *) {
  static volatile bool isBusy = false;
  if (isBusy)
    return;
  if (!state.escape) {
    // Stuck in accfuzz's own code, as on a heap that an earlier fault
    // corrupted.
    state.ticks = state.ticks + 1;
    if (state.ticks > std::max(state.limits.seconds, 5.0) * ticksPerSecond)
      std::_Exit(EXIT_FAILURE);
    return;
  }
  if (state.samplesLeft > 0) {
    isBusy = true;
    Stack sample;
    sample.capture();
    state.stack.keepCommonWith(sample);
    isBusy = false;
    if (--state.samplesLeft == 0)
      siglongjmp(*state.escape, 1);
    return;
  }
  state.ticks = state.ticks + 1;
  if (peakMegabytes() > state.limits.megabytes)
    record(Crash::OutOfMemory, "the memory limit was passed");
  else if (state.ticks > state.limits.seconds * ticksPerSecond)
    record(Crash::Hang, "the time limit was passed");
  else
    return;
  // A loop may spend most of its time in one callee, and only a sample outside
  // it names the loop. Memory cannot be left to grow for that long.
  state.samplesLeft =
      state.kind == Crash::Hang ? samplesOfHang : samplesAtLimit;
  setTickRate(1000);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  // With no signal blocked in a handler, the jump needs no system call.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(number, &action, &state.previous[number]);
}

static void sendReportsTo(intptr_t descriptor) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __sanitizer_set_report_fd(reinterpret_cast<void *>(descriptor));
}

static void afterSanitizerReport(const char *) {
  if (std::exchange(state.isReportMuted, false))
    sendReportsTo(STDERR_FILENO);
  if (!state.escape) {
    // Fatal, but not yet: ASan would take an abort for a fault in its own
    // report, and exit before an engine has saved the input.
    state.hasStrayReport = true;
    std::atexit(std::abort);
    return;
  }
  char message[sizeof(state.message)];
  std::snprintf(message, sizeof(message), "AddressSanitizer: %s",
                __asan_get_report_description());
  record(Crash::Sanitizer, message);
}

static bool installHandlers() {
  // A stack overflow leaves no room to handle it in.
  static char spareStack[1 << 18];
  stack_t spare = {.ss_sp = spareStack, .ss_size = sizeof(spareStack)};
  sigaltstack(&spare, nullptr);
  for (int number : crashSignals)
    handle(number, onCrashSignal);

  // A child must not jump into its parent's code.
  pthread_atfork(nullptr, nullptr, [] { state.escape = nullptr; });

  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    abandon(Crash::FatalError, reason);
  });
  llvm::install_bad_alloc_error_handler([](void *, const char *reason, bool) {
    abandon(Crash::OutOfMemory, reason);
  });
  std::set_new_handler([] { abandon(Crash::OutOfMemory, "new failed"); });
  if (__asan_set_error_report_callback)
    __asan_set_error_report_callback(afterSanitizerReport);
  return true;
}

std::optional<Crash> guarded(llvm::function_ref<void()> action) {
  [[maybe_unused]] static bool isInstalled = installHandlers();
  if (state.hasStrayReport)
    std::abort();
  const void *prettyStack = llvm::SavePrettyStackState();
  sigjmp_buf *outer = state.escape;
  sigjmp_buf escape;
  if (sigsetjmp(escape, /*savemask=*/0) == 0) {
    state.ticks = 0;
    state.escape = &escape;
    action();
  }
  state.escape = outer;
  if (!state.hasCrash)
    return std::nullopt;
  if (state.isWatched && state.hasPassedLimit)
    setTickRate(ticksPerSecond);
  state.samplesLeft = 0;
  llvm::RestorePrettyStackState(prettyStack);
  state.hasCrash = false;
  state.ticks = 0;
  state.crashCount += !state.stack.isForeign();
  return Crash{state.kind, state.message, state.stack};
}

void abandonWith(const Crash &crash) {
  state.hasCrash = true;
  state.kind = crash.kind;
  state.stack = crash.stack;
  std::snprintf(state.message, sizeof(state.message), "%s",
                crash.message.c_str());
  abandon(crash.kind, state.message);
}

void unguarded(llvm::function_ref<void()> action) {
  sigjmp_buf *own = state.escape;
  state.escape = nullptr;
  action();
  state.ticks = 0;
  state.escape = own;
}

void showSanitizerReports(bool enabled) { state.showsReports = enabled; }

void enforceLimits(Limits limits) {
  state.limits = limits;
  state.isWatched = true;
  handle(SIGPROF, onTick);
  setTickRate(ticksPerSecond);
}

Limits currentLimits() { return state.limits; }

unsigned crashCount() { return state.crashCount; }

bool hasPassedLimit() { return state.hasPassedLimit; }

double cpuSeconds() {
  double seconds = 0;
  for (int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage = {};
    getrusage(who, &usage);
    for (timeval time : {usage.ru_utime, usage.ru_stime})
      seconds += time.tv_sec + time.tv_usec / 1e6;
  }
  return seconds;
}

unsigned peakMegabytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

[[noreturn]] static void failAssertion(const char *condition, const char *file,
                                       unsigned line) {
  char message[sizeof(state.message)];
  const char *slash = std::strrchr(file, '/');
  std::snprintf(message, sizeof(message), "%s:%u: Assertion `%s' failed",
                slash ? slash + 1 : file, line, condition);
  abandon(Crash::Assertion, message);
}

} // namespace accfuzz

// These replace the C and C++ libraries' own, which print and give no text.
// NOLINTBEGIN(bugprone-reserved-identifier,
// bugprone-std-namespace-modification, misc-use-internal-linkage)
extern "C" void __assert_fail(const char *condition, const char *file,
                              unsigned line, const char *) noexcept {
  accfuzz::failAssertion(condition, file, line);
}

#ifdef __GLIBCXX__
void std::__glibcxx_assert_fail(const char *file, int line, const char *,
                                const char *condition) noexcept {
  accfuzz::failAssertion(condition, file, line);
}
#endif

#if LLVM_ADDRESS_SANITIZER_BUILD
/// ASan calls this before a report. Only our own build is sure to recover from
/// one, and a fatal report must not be lost.
extern "C" void __asan_on_error() {
  accfuzz::State &state = accfuzz::state;
  // With `allow_user_segv_handler=0`, ASan has kept the signals.
  struct sigaction current = {};
  sigaction(SIGSEGV, nullptr, &current);
  state.isReportMuted = state.escape && !state.showsReports &&
                        current.sa_sigaction == accfuzz::onCrashSignal;
  static int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (state.isReportMuted)
    accfuzz::sendReportsTo(nowhere);
}
#endif

/// An abandoned action leaks, whatever `ASAN_OPTIONS` asks for.
extern "C" int __lsan_is_turned_off() { return 1; }

/// The packaged MLIR does not unpoison what its allocators hand out.
/// Reports must not stop or repeat only once, since
/// they become verdicts.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0:"
         "halt_on_error=0:suppress_equal_pcs=0:symbolize=0:"
         "allocator_may_return_null=1:detect_stack_use_after_return=0:"
         "quarantine_size_mb=32";
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-std-namespace-modification,
// misc-use-internal-linkage)
