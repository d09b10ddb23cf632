/// There is a worker for each target, and more if there are more cores. All
/// stay alive and take turns with triage, so a turn costs no start-up.

#include "fuzzers/Campaign.h"

#include "corpus/Corpus.h"
#include "fuzzers/Worker.h"
#include "support/Isolated.h"
#include "triage/Backlog.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

constexpr double turnSeconds = 0.125, saveSeconds = 5;

namespace {

/// A place for a process: for a target's worker, or else for triage.
struct Slot {
  const Target *target = nullptr;
  const Triage *triage = nullptr;
  WorkerMemory *memory = nullptr;
  std::unique_ptr<Process> process = nullptr;
  /// Time had, divided by the share it is due.
  double served = 0;
  double share = 1;
  bool isRunning = false;
  /// For a worker: its next process looks at the input on which the last one
  /// failed.
  enum { Fuzzing, HasFailed, Examining } state = Fuzzing;
  /// For triage: what it works on.
  const Backlog::Item *item = nullptr;

  bool hasCasesLeft() const {
    return !memory->endCase || memory->nextCase != memory->endCase;
  }
  Session &session() const { return triage->examiner.session; }
  std::string row() const { return target->rowName(session().dialect); }
};

/// It only passes messages on and writes files, and so never waits for MLIR.
class Supervisor {
public:
  Supervisor(Store &store, const CampaignOptions &options);
  Expected<size_t> run();

private:
  void shareOutCases();
  Error supervise();
  Error startTurn();
  Error startWorker(Slot &slot);
  bool startTriage(Slot &slot);
  Error hearWorker(Slot &slot);
  Error hearTriage(Slot &slot);
  Error keepUnjudged(const Slot &slot, const std::string &input,
                     const Failure &failure);
  Error save();

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         options.began)
        .count();
  }
  bool isFuzzing() const {
    return elapsed() < options.seconds &&
           any_of(
               slots,
               [](const Slot &slot) {
                 return slot.target && (slot.process || slot.hasCasesLeft() ||
                                        slot.state != Slot::Fuzzing);
               });
  }

  Store &store;
  Statistics &statistics = store.statistics;
  const CampaignOptions &options;
  Backlog backlog{store};
  std::vector<Slot> slots;
  uint8_t *edgesReached = allocateShared<uint8_t>(edgeCounters().size());
  double earlierSeconds = statistics.seconds, lastTurn = elapsed(),
         lastSave = 0, ownSeconds = 0;
  unsigned workersStarted = 0;
  /// What waits for a later run: its compiler is not in this one, or its triage
  /// failed.
  std::vector<Observation> postponed;
  /// CPU time of the workers that run passes, and of reducing their faults that
  /// may well be known; and how often that gave a finding.
  double passSeconds = 0, explainedSeconds = 0, explainedFindings = 0;
  StringSet<> failures;
  /// The ops that have shown each signature, until there is a finding to tell.
  std::map<std::pair<const Triage *, std::string>, std::set<std::string>>
      sightings;
};

} // namespace

Supervisor::Supervisor(Store &store, const CampaignOptions &options)
    : store(store), options(options) {
  // With more cores than targets, the heavier targets get more workers.
  std::map<const Assignment *, unsigned> workers;
  std::vector<const Assignment *> chosen;
  while (chosen.size() <
         std::max<size_t>(options.jobs, options.assignments.size()))
    ++workers[chosen.emplace_back(&*min_element(
        options.assignments, [&](const Assignment &a, const Assignment &b) {
          return workers[&a] * b.target->weight <
                 workers[&b] * a.target->weight;
        }))];
  auto *memory = allocateShared<WorkerMemory>(chosen.size());
  double total = 0;
  for (const Assignment *each : chosen)
    total += slots
                 .emplace_back(
                     Slot{.target = each->target,
                          .triage = each->triage,
                          .memory = memory++,
                          .share = static_cast<double>(each->target->weight) /
                                   workers[each]})
                 .share;
  if (options.runs)
    shareOutCases();
  // Triage is due half of the time, and seldom needs it. With more slots than
  // cores, a long reduction does not hold up the short ones.
  for (unsigned count = 2 * options.jobs, index = 0; index < count; ++index)
    slots.push_back({.share = total / count});
}

/// A case depends only on the seed, its target and its number there, which goes
/// on from where the last run stopped.
void Supervisor::shareOutCases() {
  uint64_t casesLeft = options.runs, weightLeft = 0;
  for (const Assignment &each : options.assignments)
    weightLeft += each.target->weight;
  for (const Assignment &each : options.assignments) {
    uint64_t cases = divideCeil(casesLeft * each.target->weight, weightLeft);
    casesLeft -= cases;
    weightLeft -= each.target->weight;
    auto own =
        to_vector(make_pointer_range(make_filter_range(slots, [&](Slot &slot) {
          return slot.target == each.target && slot.triage == each.triage;
        })));
    uint64_t first =
        (xxh3_64bits(each.target->name.str() + utostr(options.seed)) >> 1) +
        statistics.targets[own[0]->row()]["cases"];
    for (auto [index, slot] : enumerate(own)) {
      slot->memory->nextCase = first + cases * index / own.size();
      slot->memory->endCase = first + cases * (index + 1) / own.size();
    }
  }
}

Error Supervisor::startWorker(Slot &slot) {
  const Examiner &examiner = slot.triage->examiner;
  Session &session = examiner.session;
  // Earlier inputs may have caused the failure, so this one gets a fresh
  // process.
  if (slot.state == Slot::HasFailed) {
    slot.state = Slot::Examining;
    slot.process = std::make_unique<Process>([&](Channel &channel) {
      setpgid(0, 0);
      channel.send(examineLastInput(examiner, *slot.target, *slot.memory));
    });
    return Error::success();
  }

  // libFuzzer takes seed 0 to mean the clock.
  unsigned seed =
      std::max(1U, options.seed * 7919 + ++workersStarted +
                       static_cast<unsigned>(earlierSeconds * 1000));
  WorkerSetup setup{session,         *slot.target, "",          seed,
                    examiner.limits, *slot.memory, edgesReached};
  // A generated case takes microseconds. What passes this is tried again with
  // the full limit before it is believed.
  setup.limits.seconds = std::min(setup.limits.seconds, 1.0);
  // Coverage depends on addresses, so a guided run cannot be repeated. The
  // folder is made for each worker, since a user may delete it at any time.
  if (session.compiler.isInProcess && !options.runs) {
    setup.corpusFolder = store.folder + "/corpus/" + slot.target->name.str();
    if (Error error = makeFolder(setup.corpusFolder))
      return error;
    for (auto [name, contents] : embeddedCorpus())
      if (std::string path =
              (setup.corpusFolder + "/" + sys::path::filename(name)).str();
          options.usesSeeds && slot.target->input == InputKind::Text &&
          session.grammar.deviceType && name.starts_with("seeds/") &&
          !sys::fs::exists(path))
        if (Error error = writeFile(path, contents))
          return error;
  }
  slot.process = std::make_unique<Process>([&](Channel &channel) {
    // So that its own children stop and go on when it does.
    setpgid(0, 0);
    runWorker(setup, channel);
  });
  return Error::success();
}

bool Supervisor::startTriage(Slot &slot) {
  bool fuzzing = isFuzzing();
  // With a budget in cases, the order must not depend on the clock.
  if (options.runs && (fuzzing || any_of(slots, [](const Slot &other) {
                         return other.item &&
                                other.item->observation.fault.isProvisional;
                       })))
    return false;
  // Faults that may well be known get much time only while that finds
  // something.
  double spare = fuzzing ? 0.02 * passSeconds - explainedSeconds : 0;
  bool takesRare = fuzzing && explainedSeconds < 0.5 * passSeconds &&
                   spare + 10 + 3 * explainedFindings > 0;
  slot.item = backlog.take(spare > 0   ? Backlog::Explained
                           : takesRare ? Backlog::ExplainedRareMessage
                                       : Backlog::Known);
  if (!slot.item)
    return false;
  slot.triage = slot.item->triage;
  slot.process = std::make_unique<Process>([&](Channel &channel) {
    setpgid(0, 0);
    channel.send(slot.triage->diagnose(slot.item->observation, store));
  });
  return true;
}

Error Supervisor::startTurn() {
  double now = elapsed(), length = now - std::exchange(lastTurn, now);
  std::vector<Slot *> queue;
  for (Slot &slot : slots) {
    slot.served += slot.isRunning * length / slot.share;
    queue.push_back(&slot);
  }
  std::ranges::sort(queue, {}, [](Slot *slot) {
    return std::tuple(slot->state == Slot::Fuzzing, slot->served, slot);
  });
  unsigned running = 0;
  for (Slot *slot : queue) {
    bool wasRunning = std::exchange(slot->isRunning, false);
    if (running < options.jobs && !slot->target)
      slot->isRunning = slot->process || startTriage(*slot);
    else if (running < options.jobs)
      slot->isRunning =
          slot->state != Slot::Fuzzing ||
          (now < options.seconds && (slot->process || slot->hasCasesLeft()));
    running += slot->isRunning;
    if (slot->process && slot->isRunning != wasRunning)
      slot->process->signal(slot->isRunning ? SIGCONT : SIGSTOP);
    else if (!slot->process && slot->isRunning)
      if (Error error = startWorker(*slot))
        return error;
  }
  return Error::success();
}

Error Supervisor::keepUnjudged(const Slot &slot, const std::string &input,
                               const Failure &failure) {
  if (failure.kind == Failure::BrokenTool)
    return createStringError(failure.message);
  if (!failure || input.empty() || !failures.insert(failure.message).second)
    return Error::success();
  std::string path =
      formatv("{0}/unjudged/{1}-{2:x-8}.mlir", store.folder, slot.target->name,
              static_cast<uint32_t>(xxh3_64bits(input)));
  options.complain("cannot judge " + path + ": " + failure.message);
  if (Error error = makeFolder(sys::path::parent_path(path)))
    return error;
  return writeFile(path, input);
}

Error Supervisor::hearWorker(Slot &slot) {
  Channel &channel = slot.process->channel;
  bool hasFailed = false;
  while (std::optional<WorkerReport> report =
             channel.receive<WorkerReport>(0)) {
    if (Error error = keepUnjudged(slot, report->unjudged, report->failure))
      return error;
    for (Fault &fault : report->faults)
      backlog.add({std::move(fault), slot.session().grammar.dialect,
                   slot.triage->examiner.flags, slot.row(),
                   earlierSeconds + elapsed()},
                  *slot.triage);
    statistics.addCounts(report->statistics);
    if (slot.target->runsPasses())
      passSeconds += report->statistics.total("microseconds") / 1e6;
    for (auto &[signature, ops] : report->ops)
      sightings[{slot.triage, signature}].merge(ops);
    hasFailed |= static_cast<bool>(report->failure);
  }
  if (!channel.isClosed && !hasFailed)
    return Error::success();
  std::string end = slot.process->kill().description;
  slot.process.reset();
  if (std::exchange(slot.state, Slot::Fuzzing) == Slot::Examining) {
    if (!end.empty() && !hasFailed)
      options.complain("cannot try the last input of " + slot.row() +
                       " again: " + end);
    return Error::success();
  }
  statistics.targets[slot.row()]["restarts"] += slot.hasCasesLeft();
  if (!end.empty() && !hasFailed)
    ++statistics.skips[slot.row()]["a worker ended with: " + end];
  if (!end.empty() || hasFailed)
    slot.state = Slot::HasFailed;
  return Error::success();
}

Error Supervisor::hearTriage(Slot &slot) {
  std::optional<Diagnosis> diagnosis =
      slot.process->channel.receive<Diagnosis>(0);
  if (!diagnosis && !slot.process->channel.isClosed)
    return Error::success();
  ProcessEnd end = slot.process->kill();
  slot.process.reset();
  if (!diagnosis)
    diagnosis = {.failure = Verdict::internalFailure("triage ended with: " +
                                                     end.description)
                                .failure};
  const Observation &observation = slot.item->observation;
  if (Failure failure = diagnosis->failure) {
    if (failure.kind == Failure::BrokenTool)
      return createStringError(failure.message);
    if (failures.insert("triage: " + failure.message).second)
      options.complain("cannot triage " + observation.fault.signature() + ": " +
                       failure.message);
    addPending(postponed, observation);
    backlog.finish(*std::exchange(slot.item, nullptr), false);
    return Error::success();
  }
  size_t earlier = store.findings.size();
  Expected<Finding *> finding =
      slot.triage->store(store, std::move(*diagnosis));
  if (!finding)
    return finding.takeError();
  if (store.findings.size() > earlier)
    options.onFinding(**finding);
  if (!*finding && !observation.target.empty())
    ++statistics
          .skips[observation.target]["not seen again in a fresh process: " +
                                     observation.fault.signature()];
  statistics.overhead["triage"]["microseconds"] += end.cpuSeconds * 1e6;
  if (slot.item->urgency > Backlog::Known) {
    explainedSeconds += end.cpuSeconds;
    explainedFindings += store.findings.size() - earlier;
  }
  backlog.finish(*std::exchange(slot.item, nullptr), *finding);
  return Error::success();
}

Error Supervisor::save() {
  lastSave = elapsed();
  for (auto &[key, ops] : sightings)
    if (Finding *finding = ops.empty() ? nullptr : store.find(key.second))
      if (Error error =
              key.first->addSighting(store, *finding, std::exchange(ops, {})))
        return error;
  store.pending = postponed;
  for (const Observation &observation : backlog.unfinished())
    addPending(store.pending, observation);
  double own = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  statistics.overhead["supervisor"]["microseconds"] +=
      (own - std::exchange(ownSeconds, own)) * 1e6;
  return store.saveStatistics();
}

Error Supervisor::supervise() {
  // Triage may use most of the slack that `--time` has.
  double deadline = options.seconds + std::max(2.0, 0.07 * options.seconds);
  while (elapsed() < deadline) {
    if (Error error = startTurn())
      return error;
    std::vector<const Channel *> channels;
    for (Slot &slot : slots)
      if (slot.isRunning)
        channels.push_back(&slot.process->channel);
    if (channels.empty())
      break;
    // A turn also ends when one of its processes does.
    for (bool goesOn = true; goesOn && elapsed() < lastTurn + turnSeconds;) {
      awaitAny(channels,
               1 + 1000 * std::max(0.0, lastTurn + turnSeconds - elapsed()));
      for (Slot &slot : slots)
        if (slot.isRunning) {
          if (Error error = slot.target ? hearWorker(slot) : hearTriage(slot))
            return error;
          goesOn &= slot.process != nullptr;
        }
    }
    statistics.seconds = earlierSeconds + elapsed();
    statistics.coverable =
        slots[0].session().compiler.isInProcess ? edgeCounters().size() : 0;
    statistics.coverage = std::max<int64_t>(
        statistics.coverage,
        std::count(edgesReached, edgesReached + statistics.coverable, 1));
    unsigned megabytes = 0;
    for (const Slot &slot : slots)
      megabytes = std::max(megabytes, slot.memory ? slot.memory->megabytes : 0);
    statistics.markTime(store.findings.size(), megabytes);
    if (elapsed() - lastSave > saveSeconds)
      if (Error error = save())
        return error;
    if (!options.onProgress(elapsed()))
      break;
  }
  return Error::success();
}

Expected<size_t> Supervisor::run() {
  SmallPtrSet<const Triage *, 4> resumed;
  for (auto [target, triage] : options.assignments) {
    if (!resumed.insert(triage).second)
      continue;
    Expected<std::vector<Observation>> left = triage->resume(store);
    if (!left)
      return left.takeError();
    for (Observation &observation : *left)
      backlog.add(std::move(observation), *triage, /*isResumed=*/true);
  }
  postponed = store.pending;
  preloadSymbols();

  Error error = supervise();
  for (Slot &slot : slots) {
    // What a worker has sent is not lost.
    if (!error && slot.process && slot.target)
      error = hearWorker(slot);
    slot.process.reset();
    if (slot.state != Slot::Fuzzing)
      options.complain(
          "a worker of " + slot.row() +
          " failed, and the run ended before its input was tried again");
  }
  backlog.dropExplained();
  if (Error both = joinErrors(std::move(error), save()))
    return both;
  return backlog.unfinished(Backlog::Unexplained).size() + postponed.size();
}

Expected<size_t> runCampaign(Store &store, const CampaignOptions &options) {
  return Supervisor(store, options).run();
}

} // namespace accfuzz
