/// There is a worker for each target, and more if there are more cores. All
/// stay alive and take turns, so a turn costs no start-up.

#include "fuzzers/Campaign.h"

#include "corpus/Corpus.h"
#include "fuzzers/Worker.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <chrono>
#include <csignal>
#include <deque>
#include <sys/mman.h>
#include <thread>

using namespace llvm;

namespace accfuzz {

constexpr std::chrono::milliseconds turnLength(250);
/// A suspicion that no fresh process confirms is dropped after so many inputs.
constexpr unsigned maxConfirmations = 4;

namespace {

struct Slot : Assignment {
  WorkerMemory *memory = nullptr;
  std::unique_ptr<Child> process = nullptr;
  /// Time had, divided by the share it is due.
  double served = 0;
  double share = 1;
  bool isRunning = false, hasFailed = false;

  bool isDone() const {
    return !process && memory->endCase && memory->nextCase == memory->endCase;
  }
  Session &session() const { return triager->examiner.session; }
  std::string row() const { return target->rowName(session().dialect); }
};

struct Suspicion {
  Fault fault;
  std::string input;
  const Slot *slot;
  double seenAfter;
};

class Campaign {
public:
  Campaign(Store &store, const CampaignOptions &options)
      : store(store), statistics(store.statistics), options(options) {}
  ~Campaign() {
    slots.clear();
    if (shared != MAP_FAILED)
      munmap(shared, sharedSize);
  }

  Error run();

private:
  Error prepare();
  Error fuzz();
  Error startTurn();
  Error start(Slot &slot);
  void shareOutCases();
  Error makeCorpus(const Slot &slot);
  Error listen(Slot &slot);
  Error examineLastInput(Slot &slot);
  Error triageOne();
  Error save();

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         began)
        .count();
  }
  std::string corpusOf(const Target &target) const {
    return store.folder + "/corpus/" + target.name.str();
  }
  uint8_t *edgesReached() const {
    return static_cast<uint8_t *>(shared) + slots.size() * sizeof(WorkerMemory);
  }

  Store &store;
  Statistics &statistics;
  const CampaignOptions &options;
  std::chrono::steady_clock::time_point began =
      std::chrono::steady_clock::now();
  double earlierSeconds = statistics.seconds, lastTurn = 0, lastSave = 0;

  std::vector<Slot> slots;
  void *shared = MAP_FAILED;
  size_t sharedSize = 0;
  unsigned workersStarted = 0;
  std::deque<Suspicion> suspicions;
  StringMap<unsigned> confirmations;
  StringSet<> failures;
  /// The ops that have shown each signature to each triager's workers.
  std::map<Triager *, StringMap<std::set<std::string>>> sightings;
};

} // namespace

Error Campaign::prepare() {
  // With more cores than targets, the heavier targets get more workers.
  std::map<std::pair<const Target *, Triager *>, unsigned> counts;
  auto workers = [&](const Assignment &each) -> unsigned & {
    return counts[{each.target, each.triager}];
  };
  for (size_t i = 0;
       i < std::max<size_t>(options.jobs, options.assignments.size()); ++i) {
    const Assignment &next = *min_element(
        options.assignments, [&](const Assignment &a, const Assignment &b) {
          return workers(a) * b.target->weight < workers(b) * a.target->weight;
        });
    ++workers(next);
    slots.push_back({next});
  }
  sharedSize = slots.size() * sizeof(WorkerMemory) + edgeCounters().size();
  shared = mmap(nullptr, sharedSize, PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return errorCodeToError(errnoAsErrorCode());
  for (auto [index, slot] : enumerate(slots)) {
    slot.memory = static_cast<WorkerMemory *>(shared) + index;
    slot.share = static_cast<double>(slot.target->weight) / workers(slot);
  }

  if (options.runs)
    shareOutCases();
  preloadSymbols();
  return Error::success();
}

/// A case depends only on the seed, its target and its number there, which goes
/// on from where the last run stopped.
void Campaign::shareOutCases() {
  uint64_t casesLeft = options.runs, weightLeft = 0;
  for (const Assignment &each : options.assignments)
    weightLeft += each.target->weight;
  for (const Assignment &each : options.assignments) {
    uint64_t cases = divideCeil(casesLeft * each.target->weight, weightLeft);
    casesLeft -= cases;
    weightLeft -= each.target->weight;
    auto own =
        to_vector(make_pointer_range(make_filter_range(slots, [&](Slot &slot) {
          return slot.target == each.target && slot.triager == each.triager;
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

/// For each worker anew, since a user may delete the folder at any time.
Error Campaign::makeCorpus(const Slot &slot) {
  if (slot.session().dialect.tool || options.runs)
    return Error::success();
  std::string folder = corpusOf(*slot.target);
  if (Error error = makeFolder(folder))
    return error;
  if (!options.usesSeeds || slot.target->input != InputKind::Text ||
      !slot.session().grammar.deviceType)
    return Error::success();
  for (auto [name, contents] : embeddedCorpus())
    if (std::string path = (folder + "/" + sys::path::filename(name)).str();
        name.starts_with("seeds/") && !sys::fs::exists(path))
      if (Error error = writeFile(path, contents))
        return error;
  return Error::success();
}

Error Campaign::start(Slot &slot) {
  if (Error error = makeCorpus(slot))
    return error;
  Triager &triager = *slot.triager;
  // A generated case takes microseconds. What passes this is tried again with
  // the full limit before it is believed.
  Limits limits = triager.examiner.limits;
  limits.seconds = std::min(limits.seconds, 1.0);
  // libFuzzer takes seed 0 to mean the clock.
  unsigned seed =
      std::max(1U, options.seed * 7919 + ++workersStarted +
                       static_cast<unsigned>(earlierSeconds * 1000));
  WorkerSetup setup{triager.examiner.session,
                    *slot.target,
                    corpusOf(*slot.target),
                    seed,
                    limits,
                    *slot.memory,
                    edgesReached()};
  for (const Finding &finding : store.findings)
    setup.stored.insert(finding.signature);
  for (const Finding &entry : triager.catalogue.entries)
    setup.catalogued.insert(entry.signature);
  return Child::start([&](Child::Send send) { runWorker(setup, send); })
      .moveInto(slot.process);
}

Error Campaign::startTurn() {
  double now = elapsed(), length = now - std::exchange(lastTurn, now);
  std::vector<Slot *> queue;
  for (Slot &slot : slots) {
    slot.served += slot.isRunning * length / slot.share;
    if (!slot.isDone())
      queue.push_back(&slot);
  }
  std::ranges::sort(queue, {},
                    [](Slot *slot) { return std::pair(slot->served, slot); });
  for (auto [rank, slot] : enumerate(queue)) {
    slot->isRunning = rank < options.jobs;
    if (slot->process)
      slot->process->signal(slot->isRunning ? SIGCONT : SIGSTOP);
    else if (slot->isRunning)
      if (Error error = start(*slot))
        return error;
  }
  return Error::success();
}

/// For a worker that died or could not judge, which earlier inputs may have
/// caused. So its last one is tried in a fresh process.
Error Campaign::examineLastInput(Slot &slot) {
  Triager &triager = *slot.triager;
  Session &session = triager.examiner.session;
  ArrayRef<uint8_t> bytes =
      ArrayRef(slot.memory->input).take_front(slot.memory->inputSize);
  auto decoded = expectedToOptional(runIsolated(triager.examiner.limits, [&] {
    return toHex(decodeInput(session.grammar, slot.target->input, bytes));
  }));
  std::string input = decoded ? fromHex(*decoded->getAsString()) : "";
  Plan plan = decodePlan(session, *slot.target, bytes);
  Verdict verdict = triager.examiner.judge(input, plan);
  for (Fault &fault : verdict.faults)
    suspicions.push_back(
        {std::move(fault), input, &slot, earlierSeconds + elapsed()});
  if (!verdict.failure || !failures.insert(verdict.failure.message).second)
    return Error::success();
  std::string path =
      formatv("{0}/unjudged/{1}-{2:x-8}.mlir", store.folder, slot.target->name,
              static_cast<uint32_t>(xxh3_64bits(input)));
  options.complain("cannot judge " + path + ": " + verdict.failure.message);
  return joinErrors(makeFolder(sys::path::parent_path(path)),
                    writeFile(path, input));
}

Error Campaign::listen(Slot &slot) {
  for (std::vector<json::Value> batch;
       !(batch = slot.process->receive(0)).empty();) {
    for (const json::Value &value : batch) {
      const json::Object &message = *value.getAsObject();
      if (const json::Value *fault = message.get("fault")) {
        suspicions.push_back({faultFromJson(*fault),
                              fromHex(*message.getString("input")), &slot,
                              earlierSeconds + elapsed()});
        continue;
      }
      if (message.getBoolean("broken").value_or(false))
        return createStringError(*message.getString("failure"));
      if (message.get("failure")) {
        slot.hasFailed = true;
        continue;
      }
      Statistics counts;
      json::Path::Root root;
      fromJSON(*message.get("statistics"), counts, root);
      statistics.addCounts(counts);
      for (const auto &[signature, ops] : *message.getObject("ops"))
        for (const json::Value &op : *ops.getAsArray())
          sightings[slot.triager][signature].emplace(*op.getAsString());
    }
  }
  if (!slot.process->hasEnded())
    return Error::success();
  std::string how = slot.process->wait();
  slot.process.reset();
  statistics.targets[slot.row()]["restarts"] += !slot.isDone();
  if (!how.empty())
    ++statistics.skips[slot.row()]["a worker ended with: " + how];
  return std::exchange(slot.hasFailed, false) || !how.empty()
             ? examineLastInput(slot)
             : Error::success();
}

Error Campaign::triageOne() {
  Suspicion suspicion = std::move(suspicions.front());
  suspicions.pop_front();
  std::string signature = suspicion.fault.signature();
  if (store.find(signature) || ++confirmations[signature] > maxConfirmations)
    return Error::success();
  size_t earlier = store.findings.size();
  Expected<Finding *> finding = suspicion.slot->triager->submit(
      suspicion.input, suspicion.fault, suspicion.seenAfter);
  if (!finding)
    return finding.takeError();
  if (store.findings.size() > earlier)
    options.onFinding(**finding);
  else if (*finding)
    confirmations[signature] = maxConfirmations;
  else
    ++statistics.skips[suspicion.slot->row()]
                      ["not seen again in a fresh process: " + signature];
  return Error::success();
}

Error Campaign::save() {
  lastSave = elapsed();
  for (auto &[triager, opsBySignature] : sightings)
    for (Finding &finding : store.findings)
      if (auto ops = opsBySignature.find(finding.signature);
          ops != opsBySignature.end())
        if (Error error = joinErrors(triager->addVersion(finding),
                                     triager->addOps(finding, ops->second)))
          return error;
  return store.saveStatistics();
}

Error Campaign::fuzz() {
  auto listenToAll = [&]() -> Error {
    for (Slot &slot : slots)
      if (slot.process)
        if (Error error = listen(slot))
          return error;
    return Error::success();
  };
  auto hasWork = [&] {
    return any_of(
        slots, [](const Slot &slot) { return slot.isRunning && slot.process; });
  };
  while (elapsed() < options.seconds &&
         !all_of(slots, std::mem_fn(&Slot::isDone))) {
    if (Error error = startTurn())
      return error;
    auto turnEnd = std::chrono::steady_clock::now() + turnLength;
    while (!options.runs && !suspicions.empty() &&
           std::chrono::steady_clock::now() < turnEnd)
      if (Error error = triageOne())
        return error;
    // In short naps, so that no worker waits long on a full pipe.
    do {
      std::this_thread::sleep_for(turnLength / 25);
      if (Error error = listenToAll())
        return error;
    } while (hasWork() && std::chrono::steady_clock::now() < turnEnd);
    statistics.seconds = earlierSeconds + elapsed();
    statistics.coverable =
        slots[0].session().dialect.tool ? 0 : edgeCounters().size();
    statistics.coverage = std::max<int64_t>(
        statistics.coverage,
        std::count(edgesReached(), edgesReached() + statistics.coverable, 1));
    statistics.markTime(store.findings.size());
    if (elapsed() - lastSave > 5)
      if (Error error = save())
        return error;
    if (!options.onProgress(elapsed()))
      break;
  }
  return Error::success();
}

Error Campaign::run() {
  if (Error error = prepare())
    return error;
  if (Error error = fuzz())
    return joinErrors(std::move(error), save());
  for (Slot &slot : slots)
    slot.process.reset();
  // In an order that does not depend on which worker was faster.
  std::ranges::sort(suspicions, {}, [](const Suspicion &each) {
    return std::tuple(each.input.size(), StringRef(each.input),
                      each.fault.signature());
  });
  while (!suspicions.empty() && options.onProgress(elapsed()))
    if (Error error = triageOne())
      return error;
  if (size_t count = count_if(suspicions, [&](const Suspicion &each) {
        std::string signature = each.fault.signature();
        return !store.find(signature) &&
               !each.slot->triager->catalogue.find(signature);
      }))
    options.complain(
        Twine(count) +
        " failures were seen and not confirmed yet; resume the campaign");
  statistics.markTime(store.findings.size());
  return save();
}

Error runCampaign(Store &store, const CampaignOptions &options) {
  return Campaign(store, options).run();
}

} // namespace accfuzz
