#include "fuzzers/Worker.h"

#include "fuzzers/Mutator.h"
#include "generators/mutate/Mutations.h"
#include "support/Text.h"
#include "triage/Backlog.h"
#include "llvm/ADT/StringExtras.h"
#include <chrono>
#include <unistd.h>

using namespace llvm;

extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*callback)(const uint8_t *, size_t));

namespace accfuzz {

constexpr unsigned timedCases = 16;

namespace {

class Worker {
public:
  Worker(const WorkerSetup &setup, Channel &channel)
      : setup(setup), channel(channel), session(setup.session),
        runner(session, setup.target) {}

  /// Returns whether libFuzzer may keep the input.
  bool run(ArrayRef<uint8_t> bytes) {
    unsigned earlierCrashes = crashCount();
    setup.memory.inputSize = std::min(bytes.size(), setup.memory.input.size());
    std::copy_n(bytes.begin(), setup.memory.inputSize,
                setup.memory.input.begin());
    // Reading the CPU clock is a system call, so only some cases are timed.
    bool isTimed =
        ++caseCount % timedCases == 0 && session.compiler.batchSize == 1;
    double start = isTimed ? cpuSeconds() : 0;
    Verdict verdict = runner.run(bytes);
    bool isCutShort =
        crashCount() != earlierCrashes ||
        any_of(verdict.faults, std::mem_fn(&Fault::isProvisional));
    if (isTimed && isCutShort)
      knownSeconds += timedCases * (cpuSeconds() - start);
    if (hasMutated() && !std::exchange(hasStarted, true))
      restartSeconds = cpuSeconds();

    for (const Fault &fault : verdict.faults)
      observe(fault, bytes);
    append_range(blockingShapes, verdict.blockingShapes);
    if (verdict.failure)
      report.failure = verdict.failure;
    isCorrupt |= verdict.failure || hasPassedLimit() ||
                 refusesValidInput(verdict, bytes);
    // One that crashes would do so again in each worker that loads the corpus.
    return !isCutShort;
  }

  /// Between cases: reports if it is time, and exits if the process is used up.
  void checkIn(bool isLast = false) {
    std::ranges::transform(edges, edgeCounters(), edges.begin(), std::bit_or());
    // With a budget in cases, none may depend on those before it.
    if (!setup.memory.endCase)
      runner.stepAround(blockingShapes);
    blockingShapes.clear();
    auto now = std::chrono::steady_clock::now();
    bool isDue = isLast || isCorrupt || now - lastReport > interval;
    if (isDue) {
      lastReport = now;
      interval = std::min(2 * interval, std::chrono::milliseconds(100));
      addStatistics();
      setup.memory.megabytes = peakMegabytes();
    }
    if (isDue || !report.faults.empty())
      channel.send(std::exchange(report, {}));
    if (isDue && (isLast || isCorrupt ||
                  peakMegabytes() > startMegabytes + maxGrowthMegabytes))
      _exit(0);
  }

  /// Without guidance, every input is a fresh one.
  void runUnguided() {
    WorkerMemory &memory = setup.memory;
    if (!memory.endCase)
      memory.nextCase = uint64_t{setup.seed} << 32;
    size_t most = session.compiler.batchSize;
    for (size_t size = memory.endCase ? most : std::min<size_t>(most, 32);;) {
      size_t count = std::min(size, memory.endCase - memory.nextCase);
      uint64_t first = std::exchange(memory.nextCase, memory.nextCase + count);
      double start = most > 1 ? cpuSeconds() : 0;
      session.compiler.forEachCase(session, count, setup.limits, [&](size_t i) {
        run(freshInput(first + i));
      });
      checkIn(memory.nextCase == memory.endCase);
      // The batch that is running when the campaign ends is lost.
      if (size < most && cpuSeconds() - start < 1.5 + start / 4)
        size = std::min(4 * size, most);
    }
  }

private:
  std::vector<uint8_t> freshInput(uint64_t seed) {
    std::vector<uint8_t> bytes =
        randomInput(session.grammar, setup.target.input, seed);
    // Each pipeline of a batch takes processes of its own, so neighbours share
    // one.
    if (setup.target.runsPasses() && session.compiler.batchSize > 1)
      takePipeline(bytes,
                   randomInput(session.grammar, setup.target.input, seed / 16));
    if (setup.target.input != InputKind::Text)
      return bytes;
    Choices random = Choices::fromSeed(seed + 1);
    std::string text = mutateTokens(toStringRef(bytes), dictionary, random);
    return {text.begin(), text.end()};
  }

  /// A pass can write out of bounds. Then this context refuses what a new one
  /// accepts.
  bool refusesValidInput(const Verdict &verdict,
                         ArrayRef<uint8_t> bytes) const {
    if (verdict.wasAccepted() || !setup.target.runsPasses() ||
        !session.compiler.isInProcess)
      return false;
    Session fresh(session.dialect);
    return judge(fresh, runner.textOf(bytes), {}).wasAccepted();
  }

  void observe(Fault fault, ArrayRef<uint8_t> bytes) {
    hash_code key =
        hash_combine(messageOf(fault), hash_combine_range(fault.inputOps));
    for (InputFeature feature : fault.inputFeatures)
      key = hash_combine(key, feature.name);
    Sighting &sighting = sightings[key];
    if (!fault.isProvisional && sighting.ops.insert(fault.op).second)
      report.ops[fault.signature()].insert(fault.op);
    if (++sighting.count < sighting.nextReported) {
      if (fault.isProvisional)
        runner.tally.noteSkip(notReduced(fault));
      return;
    }
    sighting.nextReported *= 4;
    if (fault.input.empty())
      fault.input = runner.textOf(bytes);
    // Triage finds these again, and they can be long.
    fault.argument = fault.before = fault.after = {};
    report.faults.push_back(std::move(fault));
  }

  void addStatistics() {
    for (auto [index, reached] : enumerate(edges))
      if (reached)
        setup.edgesReached[index] = 1;
    std::string name = setup.target.rowName(session.dialect);
    report.statistics = runner.tally.take(name);
    auto &row = report.statistics.targets[name];
    double now = cpuSeconds();
    row["microseconds"] = (now - std::exchange(lastClock, now)) * 1e6;
    row["knownMicroseconds"] = std::exchange(knownSeconds, 0) * 1e6;
    row["restartMicroseconds"] = std::exchange(restartSeconds, 0) * 1e6;
  }

  struct Sighting {
    uint64_t count = 0, nextReported = 1;
    std::set<std::string> ops;
  };

  const WorkerSetup &setup;
  Channel &channel;
  Session &session;
  TargetRunner runner;
  WorkerReport report;
  std::map<size_t, Sighting> sightings;
  std::vector<std::string> blockingShapes,
      dictionary = makeDictionary(session.grammar);
  std::vector<uint8_t> edges = std::vector<uint8_t>(edgeCounters().size());
  std::chrono::steady_clock::time_point lastReport;
  /// Short at first: what is not reported when the campaign ends is not
  /// counted.
  std::chrono::milliseconds interval{1};
  double lastClock = cpuSeconds();
  /// Lost since the last report: on cases that a fault cut short, and on
  /// replaying the corpus.
  double knownSeconds = 0, restartSeconds = 0;
  uint64_t caseCount = 0;
  bool hasStarted = false, isCorrupt = false;
  unsigned startMegabytes = peakMegabytes();
};

} // namespace

void runWorker(const WorkerSetup &setup, Channel &channel) {
  static Worker *worker;
  worker = new Worker(setup, channel);
  mutateFor(setup.session.grammar, setup.target);
  describeStacks(false);
  enforceLimits(setup.limits);
  if (setup.corpusFolder.empty())
    return worker->runUnguided();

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
    bool isWorthKeeping = worker->run({data, size});
    worker->checkIn();
    return isWorthKeeping ? 0 : -1;
  });
}

WorkerReport examineLastInput(const Examiner &examiner, const Target &target,
                              const WorkerMemory &memory) {
  ArrayRef<uint8_t> bytes = ArrayRef(memory.input).take_front(memory.inputSize);
  std::string input =
      decodeInput(examiner.session.grammar, target.input, bytes);
  Plan plan = decodePlan(examiner.session, target, bytes);
  Verdict verdict = examiner.judge(input, plan);
  for (Fault &fault : verdict.faults)
    fault.input = fault.inputOr(input);
  for (const std::string &pass : plan.passes)
    verdict.failure.message += ", with --pass " + shellQuoted(pass);
  return {
      .faults = verdict.faults, .failure = verdict.failure, .unjudged = input};
}

} // namespace accfuzz
