/// There is a worker for each target, and more if there are more cores. All
/// stay alive and take turns, so a turn costs no start-up.

#include "fuzzers/Campaign.h"

#include "corpus/Corpus.h"
#include "fuzzers/Worker.h"
#include "triage/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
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
  bool isRunning = false;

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
  Error startTurn();
  Error start(Slot &slot);
  void listen(Slot &slot);
  void examineDeath(Slot &slot, const std::string &how);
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

  for (auto [target, triager] : options.assignments) {
    if (triager->examiner.session.dialect.tool)
      continue;
    std::string folder = corpusOf(*target);
    if (std::error_code error = sys::fs::create_directories(folder))
      return createFileError(folder, error);
    if (!options.usesSeeds || target->input != InputKind::Text ||
        !triager->examiner.session.grammar.deviceType)
      continue;
    for (auto [path, contents] : embeddedCorpus())
      if (path.starts_with("seeds/"))
        if (Error error =
                writeFile(folder + "/" + sys::path::filename(path), contents))
          return error;
  }
  preloadSymbols();
  return Error::success();
}

Error Campaign::start(Slot &slot) {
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

/// The guard did not catch this one, so the input is tried in a fresh process.
void Campaign::examineDeath(Slot &slot, const std::string &how) {
  Triager &triager = *slot.triager;
  ++statistics.skips[slot.row()]["a worker ended with: " + how];
  Session &session = triager.examiner.session;
  ArrayRef<uint8_t> bytes =
      ArrayRef(slot.memory->input).take_front(slot.memory->inputSize);
  auto decoded = expectedToOptional(runIsolated(triager.examiner.limits, [&] {
    return toHex(decodeInput(session.grammar, slot.target->input, bytes));
  }));
  std::string input = decoded ? fromHex(*decoded->getAsString()) : "";
  Plan plan = decodePlan(session, *slot.target, bytes);
  if (auto verdict = expectedToOptional(triager.examiner.judge(input, plan)))
    for (Fault &fault : verdict->faults)
      suspicions.push_back(
          {std::move(fault), input, &slot, earlierSeconds + elapsed()});
}

void Campaign::listen(Slot &slot) {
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
    return;
  ++statistics.targets[slot.row()]["restarts"];
  if (std::string how = slot.process->wait(); !how.empty())
    examineDeath(slot, how);
  slot.process.reset();
}

Error Campaign::triageOne() {
  Suspicion suspicion = std::move(suspicions.front());
  suspicions.pop_front();
  std::string signature = suspicion.fault.signature();
  if (store.find(signature) || ++confirmations[signature] > maxConfirmations)
    return Error::success();
  size_t earlier = store.findings.size();
  Expected<const Finding *> finding = suspicion.slot->triager->submit(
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

Error Campaign::run() {
  if (Error error = prepare())
    return error;
  auto catchUp = [&] {
    for (Slot &slot : slots)
      if (slot.process)
        listen(slot);
    statistics.seconds = earlierSeconds + elapsed();
    statistics.coverable =
        slots[0].session().dialect.tool ? 0 : edgeCounters().size();
    statistics.coverage = std::max<int64_t>(
        statistics.coverage,
        std::count(edgesReached(), edgesReached() + statistics.coverable, 1));
    statistics.markTime(store.findings.size());
  };

  bool goesOn = true;
  while (goesOn && elapsed() < options.seconds) {
    if (Error error = startTurn())
      return error;
    auto turnEnd = std::chrono::steady_clock::now() + turnLength;
    while (!suspicions.empty() && std::chrono::steady_clock::now() < turnEnd)
      if (Error error = triageOne())
        return error;
    // In short naps, so that no worker waits long on a full pipe.
    while (std::chrono::steady_clock::now() < turnEnd) {
      std::this_thread::sleep_for(turnLength / 10);
      for (Slot &slot : slots)
        if (slot.process && slot.isRunning)
          listen(slot);
    }
    catchUp();
    if (elapsed() - lastSave > 5)
      if (Error error = save())
        return error;
    goesOn = options.onProgress(elapsed());
  }

  for (Slot &slot : slots)
    slot.process.reset();
  // An interrupted campaign drops what is waiting; a resumed one finds it
  // again.
  while (!suspicions.empty() && goesOn && options.onProgress(elapsed()))
    if (Error error = triageOne())
      return error;
  statistics.markTime(store.findings.size());
  return save();
}

Error runCampaign(Store &store, const CampaignOptions &options) {
  return Campaign(store, options).run();
}

} // namespace accfuzz
