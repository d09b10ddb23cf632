#include "fuzzers/Worker.h"

#include "fuzzers/Mutator.h"
#include "generators/TextMutator.h"
#include "oracles/tool/Tool.h"
#include "support/Text.h"
#include "triage/Examiner.h"
#include "llvm/ADT/StringExtras.h"
#include <chrono>
#include <set>
#include <unistd.h>

using namespace llvm;

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] uint8_t __start___sancov_cntrs[],
    __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier)
extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*callback)(const uint8_t *, size_t));

namespace accfuzz {

/// Abandoned crashes leak, so a worker that has grown by this much is replaced.
constexpr unsigned maxGrowthMegabytes = 384;
constexpr std::chrono::milliseconds reportInterval(200);
constexpr unsigned timedCases = 16;
/// A batch costs a tool some twenty processes, whatever its size.
constexpr size_t firstBatchSize = 16, maxBatchSize = 16384;

ArrayRef<uint8_t> edgeCounters() {
  return {__start___sancov_cntrs, __stop___sancov_cntrs};
}

namespace {

class Worker {
public:
  Worker(const WorkerSetup &setup, Child::Send send)
      : setup(setup), send(send), runner(setup.session, setup.target) {
    runner.known = setup.catalogued;
    runner.known.insert_range(setup.stored.keys());
    runner.budgetsNaming = !isCounted();
  }

  /// Returns whether libFuzzer may keep the input.
  bool run(ArrayRef<uint8_t> bytes) {
    unsigned earlierCrashes = crashCount();
    setup.memory.inputSize = std::min(bytes.size(), setup.memory.input.size());
    std::copy_n(bytes.begin(), setup.memory.inputSize,
                setup.memory.input.begin());
    // Reading the CPU clock is a system call, so only some cases are timed.
    bool isTimed = ++caseCount % timedCases == 0;
    double start = isTimed ? cpuSeconds() - runner.namingSeconds : 0;
    Verdict verdict = runner.run(bytes);
    bool isCutShort = crashCount() != earlierCrashes || verdict.hasBrokenPass;
    if (isTimed && isCutShort)
      knownSeconds +=
          timedCases * (cpuSeconds() - runner.namingSeconds - start);
    if (hasMutated() && !std::exchange(hasStarted, true))
      restartSeconds = cpuSeconds();
    note(verdict, [&] { return runner.textOf(bytes); });
    std::ranges::transform(edges, edgeCounters(), edges.begin(), std::bit_or());

    // One that crashes would do so again in each worker that loads the corpus.
    bool isWorthKeeping = !isCutShort;
    bool isSpoiled = hasPassedLimit() || showsCorruption(verdict, bytes);
    auto now = std::chrono::steady_clock::now();
    if (now - lastReport < reportInterval && !isSpoiled)
      return isWorthKeeping;
    lastReport = now;
    report();
    if (isSpoiled || peakMegabytes() > startMegabytes + maxGrowthMegabytes)
      _exit(0);
    return isWorthKeeping;
  }

  bool isCounted() const { return setup.memory.endCase != 0; }

  /// Empty once the budget is used up.
  std::vector<std::vector<uint8_t>> freshInputs(size_t count) {
    uint64_t &seed = isCounted() ? setup.memory.nextCase : nextSeed;
    std::vector<std::vector<uint8_t>> inputs(
        isCounted() ? std::min(count, setup.memory.endCase - seed) : count);
    for (std::vector<uint8_t> &bytes : inputs) {
      bytes = randomInput(setup.session.grammar, setup.target.input, seed++);
      if (setup.target.input != InputKind::Text)
        continue;
      Choices random = Choices::fromSeed(seed);
      std::string text = mutateTokens(toStringRef(bytes), dictionary, random);
      bytes.assign(text.begin(), text.end());
    }
    return inputs;
  }

  /// Coverage depends on addresses, so libFuzzer never makes the same run
  /// twice.
  void runCounted() {
    hasStarted = true;
    while (setup.memory.nextCase != setup.memory.endCase)
      run(freshInputs(1)[0]);
    report();
  }

  /// A tool has no coverage to show, so every input is a fresh one.
  void driveTool() {
    // So that the tool stops and goes on when the worker does.
    setpgid(0, 0);
    for (size_t size = isCounted() ? 1024 : firstBatchSize;
         peakMegabytes() < startMegabytes + maxGrowthMegabytes;) {
      std::vector<std::vector<uint8_t>> inputs = freshInputs(size);
      if (inputs.empty())
        return;
      double start = cpuSeconds();
      restartTools(setup.session.dialect, setup.limits);
      runner.runAll(inputs,
                    [&](const Verdict &verdict, const std::string &text) {
                      note(verdict, [&] { return text; });
                    });
      report();
      // The batch that is running when the campaign ends is lost.
      if (cpuSeconds() - start < 1.5 + start / 4)
        size = std::min((size < 1024 ? 4 : 2) * size, maxBatchSize);
    }
  }

private:
  struct Sighting {
    uint64_t count = 0;
    std::set<std::string> ops;
  };

  /// A pass can write out of bounds. Then our own code fails, or this context
  /// refuses what a new one accepts.
  bool showsCorruption(const Verdict &verdict, ArrayRef<uint8_t> bytes) const {
    if (verdict.failure)
      return true;
    if (verdict.wasAccepted() || !setup.target.runsPasses())
      return false;
    Session fresh(setup.session.dialect);
    return judge(fresh, runner.textOf(bytes), {}).wasAccepted();
  }

  void note(const Verdict &verdict, function_ref<std::string()> input) {
    if (verdict.failure && !std::exchange(hasFailed, true))
      send(json::Object{
          {"failure", asUtf8(verdict.failure.message)},
          {"broken", verdict.failure.kind == Failure::BrokenTool}});
    for (const Fault &fault : verdict.faults)
      noteFault(fault, input);
    // What is stepped around would make a case depend on those before it.
    if (!isCounted())
      runner.stepAround(verdict);
  }

  void noteFault(const Fault &fault, function_ref<std::string()> input) {
    std::string signature = fault.signature();
    runner.known.insert(signature);
    Sighting &sighting = sightings[signature];
    ++sighting.count;
    if (isPowerOf2_64(sighting.count) && countr_zero(sighting.count) % 2 == 0 &&
        !setup.stored.contains(signature))
      send(json::Object{{"fault", toJson(fault)}, {"input", toHex(input())}});
    if (sighting.ops.insert(fault.op).second)
      newOps[asUtf8(signature)].push_back(fault.op);
  }

  void report() {
    for (auto [index, reached] : enumerate(edges))
      if (reached)
        setup.edgesReached[index] = 1;
    std::string row = setup.target.rowName(setup.session.dialect);
    Statistics statistics = runner.tally.take(row);
    double now = cpuSeconds();
    statistics.targets[row]["microseconds"] =
        (now - std::exchange(lastClock, now)) * 1e6;
    knownSeconds += std::exchange(runner.secondsNamingKnown, 0);
    statistics.targets[row]["knownMicroseconds"] =
        std::exchange(knownSeconds, 0) * 1e6;
    statistics.targets[row]["restartMicroseconds"] =
        std::exchange(restartSeconds, 0) * 1e6;
    json::Object ops;
    for (auto &[signature, names] : std::exchange(newOps, {}))
      ops[signature] = json::Array(map_range(names, asUtf8));
    send(json::Object{{"statistics", statistics}, {"ops", std::move(ops)}});
  }

  const WorkerSetup &setup;
  Child::Send send;
  TargetRunner runner;
  StringMap<Sighting> sightings;
  std::map<std::string, std::vector<std::string>> newOps;
  std::vector<uint8_t> edges = std::vector<uint8_t>(edgeCounters().size());
  std::chrono::steady_clock::time_point lastReport =
      std::chrono::steady_clock::now();
  double lastClock = cpuSeconds();
  /// Lost since the last report: on cases that a fault cut short, and on
  /// replaying the corpus.
  double knownSeconds = 0, restartSeconds = 0;
  uint64_t caseCount = 0;
  uint64_t nextSeed = uint64_t{setup.seed} << 32;
  std::vector<std::string> dictionary = makeDictionary(setup.session.grammar);
  bool hasStarted = false, hasFailed = false;
  unsigned startMegabytes = peakMegabytes();
};

} // namespace

void runWorker(const WorkerSetup &setup, Child::Send send) {
  static Worker *worker;
  worker = new Worker(setup, send);
  mutateFor(setup.session.grammar, setup.target);
  describeStacks(false);
  enforceLimits(setup.limits);
  if (setup.session.dialect.tool)
    return worker->driveTool();
  if (worker->isCounted())
    return worker->runCounted();

  // The guard watches time, memory and signals, and goes on where libFuzzer
  // would stop.
  std::vector<std::string> flags{
      "accfuzz",
      setup.corpusFolder,
      "-seed=" + std::to_string(setup.seed),
      "-max_len=" + std::to_string(setup.target.maxInputSize()),
      "-reload=30",
      "-verbosity=0",

      "-timeout=0",
      "-rss_limit_mb=0",
      "-malloc_limit_mb=0",
      "-detect_leaks=0",
      "-report_slow_units=1000000"};
  append_range(flags, tunedFlags);
  for (const char *signal :
       {"segv", "bus", "abrt", "ill", "fpe", "trap", "int", "term", "xfsz"})
    flags.push_back(std::string("-handle_") + signal + "=0");
  SmallVector<char *> arguments;
  for (std::string &flag : flags)
    arguments.push_back(flag.data());
  int argc = arguments.size();
  arguments.push_back(nullptr);
  char **argv = arguments.data();
  LLVMFuzzerRunDriver(&argc, &argv, [](const uint8_t *data, size_t size) {
    return worker->run({data, size}) ? 0 : -1;
  });
}

} // namespace accfuzz
