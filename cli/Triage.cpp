#include "cli/Command.h"
#include "cli/Reader.h"
#include "fuzzers/Target.h"
#include "oracles/core/Offloading.h"
#include "runtime/offload/Bundle.h"
#include "support/Text.h"
#include "triage/Inputs.h"
#include "triage/classify/Naming.h"
#include "triage/report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace accfuzz {

constexpr size_t batchSize = 256;

/// Choices are all but sure to hold control characters, and text few.
static bool looksLikeText(StringRef contents) {
  size_t odd =
      count_if(contents, [](char c) { return !isPrint(c) && !isSpace(c); });
  return odd * 4 < contents.size();
}

namespace {

struct Importer {
  const Triage &triage;
  Store &store;

  struct Input {
    std::string file, contents;
    Plan plan;
    /// Of a user's own MLIR, which must not be rejected unless it says so.
    std::optional<Chunk> chunk = {};
    /// What it is stored as. If it still shows that, nothing else is of
    /// interest.
    std::optional<Finding> entry = {};
  };
  /// What came of a file. One that is several inputs gets the best of theirs.
  struct Outcome {
    enum Kind { Unjudged, Sound, Faulty } kind = Unjudged;
    std::string why = {};
  };
  std::vector<Input> batch = {};
  Reader reader{triage.examiner};
  std::map<std::string, Outcome> outcomes = {};
  /// How many were left out, by their dialect.
  std::map<std::string, unsigned> foreignFindings = {};
  bool hasMerged = false;

  void note(const std::string &file, Outcome::Kind kind, std::string why = {}) {
    if (Outcome &outcome = outcomes[file];
        kind > outcome.kind || outcome.why.empty())
      outcome = {std::max(kind, outcome.kind), std::move(why)};
  }

  /// Whether it is a folder that stands for itself, and not for its files.
  bool addStored(const std::string &path) {
    if (sys::fs::equivalent(path, store.folder)) {
      hasMerged |= !store.findings.empty() || store.statistics.seconds > 0;
      return false;
    }
    if (sys::fs::exists(path + "/campaign.json"))
      addCampaign(path);
    else if (sys::fs::exists(path + "/finding.json"))
      addFinding(path);
    else
      return false;
    return true;
  }

  void addPath(const std::string &path) {
    std::vector<std::string> files{path};
    if (sys::fs::is_directory(path)) {
      if (addStored(path))
        return;
      files = findInputs(path, [&](const std::string &entry) {
        StringRef name = sys::path::filename(entry);
        bool isOurs =
            sys::fs::equivalent(sys::path::parent_path(entry), store.folder) &&
            (is_contained({"corpus", "findings", "lock", "unjudged"}, name) ||
             name.starts_with("damaged-"));
        if (isOurs || name.starts_with("."))
          return false;
        if (sys::fs::is_directory(entry))
          return !addStored(entry);
        // The files that fuzzers write have no extension.
        return Reader::hasKnownExtension(entry) ||
               is_contained({"", ".bin", ".fuzz", ".txt"},
                            sys::path::extension(entry).lower());
      });
    }
    for (const std::string &file : files) {
      if (Error error = addFile(file))
        complain(toString(std::move(error)));
      if (batch.size() >= batchSize)
        flush(triage);
    }
  }

  void addCampaign(const std::string &path) {
    Expected<CampaignRecord> other = CampaignRecord::read(path, complain);
    if (!other)
      return complain(toString(other.takeError()));
    hasMerged = true;
    for (const Finding &finding : other->findings)
      orFail(triage.merge(store, finding));
    for (const Observation &observation : other->pending)
      addPending(store.pending, observation);
  }

  /// A finding on its own, as in a catalogue, is replayed and written out anew.
  void addFinding(const std::string &path) {
    Expected<Finding> finding = readFinding(path);
    if (!finding)
      complain(path + ": " + toString(finding.takeError()));
    else if (finding->dialect != triage.examiner.session.grammar.dialect)
      ++foreignFindings[finding->dialect];
    else
      batch.push_back(
          {.file = path,
           .contents =
               finding->reproducerFor(triage.examiner.session.grammar).text,
           .plan = Plan::toShow(finding->oracle, finding->pass),
           .entry = *finding});
  }

  /// A failure that the reference shows too goes to the parser or pass at
  /// fault.
  Error addGpuResults(const std::string &path) {
    Expected<BundleResults> results = readBundleResults(path);
    if (!results)
      return results.takeError();
    outs() << formatv("{0}: {1} programs agreed and {2} failed on {3}; {4} of "
                      "{5} wrong expectations were caught.\n",
                      path, results->agreed, results->failures.size(),
                      forTerminal(results->device), results->caught,
                      results->planted);
    if (!results->isConclusive())
      complain(path + ": the run is not conclusive, since programs were left "
                      "out or wrong expectations missed");
    note(path, results->failures.empty() ? Outcome::Sound : Outcome::Faulty);
    for (const BundleResults::Failure &failure : results->failures) {
      Preparation preparation = Preparation::fromLabel(failure.label);
      Plan plan{.variant = 0, .passes = preparation.passes};
      if (preparation.kind != Preparation::AsGiven)
        plan.oracles = {
            findOracle(plan.passes.empty() ? "execution" : "passes")};
      Verdict verdict = triage.examiner.judge(failure.text, plan);
      for (const Fault &fault : verdict.faults)
        submit(triage, fault, failure.text);
      Diagnosis own{deviceFault(failure.status, "On " + results->device + ", " +
                                                    failure.label + ": " +
                                                    failure.problem)};
      own.fault->input = failure.text;
      if (verdict.faults.empty() && !store.find(own.fault->signature()))
        orFail(store.add(triage.writeUp({*own.fault}, own)));
    }
    return Error::success();
  }

  Error addSource(const std::string &path, StringRef contents) {
    Expected<Reading> reading = reader.readIr(path, contents);
    if (!reading)
      return reading.takeError();
    const Examiner &judge = reading->judges[0];
    bool isFir = &judge != &triage.examiner;
    if (isFir)
      flush(triage);
    for (Chunk &chunk : reading->chunks)
      batch.push_back({path, chunk.contents, Plan::forFiles(), chunk});
    if (isFir)
      flush({judge, triage.catalogue});
    return Error::success();
  }

  /// It may be a fuzzer's input, to be taken as it is, or somebody's MLIR.
  Error addText(const std::string &path, const std::string &contents) {
    if (Error error = checkNesting(path, contents))
      return error;
    if (auto chunks = expectedToOptional(splitIntoChunks(path, contents));
        chunks && (chunks->size() > 1 ||
                   !StringRef(chunks->front().contents).starts_with(contents)))
      for (Chunk &chunk : *chunks)
        batch.push_back({path, std::move(chunk.contents), Plan::forFiles()});
    batch.push_back({path, contents, Plan::forFiles()});
    return Error::success();
  }

  Error addFile(const std::string &path) {
    Expected<std::string> contents = readInput(path);
    if (!contents)
      return contents.takeError();
    if (isBundleResults(*contents))
      return addGpuResults(path);
    if (Reader::hasKnownExtension(path) || isBytecode(*contents) ||
        contents->empty())
      return addSource(path, *contents);
    if (looksLikeText(*contents))
      return addText(path, *contents);
    // OSS-Fuzz names the target in the file's name. libFuzzer does not.
    auto isNamed = [&](const Target &target) {
      StringRef name = sys::path::filename(path);
      std::string program = target.name.str() + "_fuzzer";
      return name.starts_with(program) || name.contains("-" + program);
    };
    bool namesOne = any_of(allTargets(), isNamed);
    Session &session = triage.examiner.session;
    ArrayRef<uint8_t> bytes = arrayRefFromStringRef(*contents);
    for (const Target &target : allTargets()) {
      if (namesOne ? !isNamed(target) : !target.isDefault)
        continue;
      std::string text = decodeInput(session.grammar, target.input, bytes);
      if (Error error = checkNesting(path, text))
        return error;
      batch.push_back(
          {path, std::move(text), decodePlan(session, target, bytes)});
    }
    return Error::success();
  }

  void flush(const Triage &by) {
    SmallVector<Examiner::Item> items;
    for (const Input &input : batch)
      items.push_back({&input.contents, input.plan});
    for (auto [input, verdict] : zip(batch, by.examiner.judgeEach(items))) {
      if (verdict.failure)
        complain(input.file + ": " + verdict.failure.message);
      if (verdict.failure || !verdict.faults.empty())
        note(input.file, Outcome::Unjudged);
      else
        noteNoFault(input, verdict);
      if (input.entry)
        keepStoredFault(*input.entry, verdict.faults);
      for (const Fault &fault : verdict.faults)
        noteFinding(input, fault, submit(by, fault, input.contents));
    }
    batch.clear();
  }

  Finding *submit(const Triage &by, Fault fault, const std::string &input) {
    fault.input = fault.inputOr(input);
    // Its verdict is from a fresh process already, so a stored one needs no
    // more.
    return orFail(
        by.store(store, store.find(fault.signature()) && !fault.isProvisional
                            ? Diagnosis{fault}
                            : by.diagnose({fault}, store)));
  }

  /// What an earlier run, or a merged campaign, has left to do.
  void finishPending() {
    for (const Observation &observation : orFail(triage.resume(store))) {
      Diagnosis diagnosis = triage.diagnose(observation, store);
      if (diagnosis.failure) {
        complain(diagnosis.failure.message);
        store.pending.push_back(observation);
      }
      orFail(triage.store(store, std::move(diagnosis)));
    }
    orFail(store.saveStatistics());
    if (!store.pending.empty())
      complain("some observations still wait for triage with the flags that "
               "they were found with");
  }

  void keepStoredFault(const Finding &entry, std::vector<Fault> &faults) const {
    auto isOther = [&](const Fault &fault) {
      auto signatures =
          possibleSignatures(fault, triage.examiner.session.dialect.passRules);
      return !is_contained(signatures, entry.signature) &&
             !is_contained(signatures, entry.sameAs);
    };
    if (!all_of(faults, isOther))
      erase_if(faults, isOther);
  }

  void noteFinding(const Input &input, const Fault &fault, Finding *stored) {
    if (!stored)
      return complain(input.file + ": not confirmed in a fresh process: " +
                      fault.signature());
    note(input.file, Outcome::Faulty);
    if (input.entry && input.entry->signature == stored->signature)
      orFail(store.keepNotes(*stored, *input.entry));
    else if (input.entry &&
             stored != store.find(input.entry->signature, input.entry->sameAs))
      warn(input.file + ": now fails as: " + stored->signature);
  }

  void noteNoFault(const Input &input, const Verdict &verdict) {
    Plan plan = input.plan;
    if (input.entry)
      plan.named = plan.oracles;
    std::string rejection = "MLIR rejects it: " + verdict.rejection;
    if (verdict.rejection.empty()) {
      std::string why =
          input.chunk.value_or(Chunk()).whyUnchecked(plan, verdict);
      note(input.file, why.empty() ? Outcome::Sound : Outcome::Unjudged,
           why.empty() ? "" : "not checked: " + why);
    } else if (!input.chunk) {
      note(input.file, Outcome::Unjudged, rejection);
    } else if (input.chunk->expects(verdict.rejection)) {
      note(input.file, Outcome::Sound);
    } else {
      note(input.file, Outcome::Unjudged);
      complain(input.file + ": " + rejection);
    }
  }

  void summarize() {
    std::array<unsigned, 3> counts = {};
    for (const auto &[file, outcome] : outcomes) {
      ++counts[outcome.kind];
      if (outcome.kind == Outcome::Unjudged && !outcome.why.empty())
        warn(file + ": " + outcome.why);
    }
    if (!outcomes.empty())
      outs() << formatv("{0} of {1} files showed a fault{2}.\n",
                        counts[Outcome::Faulty], outcomes.size(),
                        counts[Outcome::Unjudged]
                            ? formatv(", and {0} could not be judged",
                                      counts[Outcome::Unjudged])
                                  .str()
                            : "");
    if (counts[Outcome::Unjudged] == outcomes.size() && !hasMerged &&
        !hasComplained())
      complain("there was nothing to judge in the inputs");
  }
};

} // namespace

ExitStatus runTriage(const Command &command) {
  cl::sub sub(command.flags);
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore, sub,
                              cl::desc("PATH..."));
  cl::opt<std::string> out(
      "out", sub, cl::Required, cl::value_desc("DIR"),
      cl::desc("The campaign folder to add the findings to"));
  ExaminerFlags examinerFlags(command);
  CatalogueFlags catalogueFlags(command);
  StockToolFlag stockTool(command);
  command.parse();

  const Examiner &examiner = examinerFlags.examiner();
  Catalogue catalogue = catalogueFlags.load(examiner);
  std::string tool = stockTool.tool(examiner);
  std::unique_ptr<Store> store = openStore(out);
  Triage triage{examiner, catalogue, tool};
  preloadSymbols();
  Importer importer{triage, *store};
  for (const std::string &path : paths)
    importer.addPath(path);
  importer.flush(triage);
  importer.finishPending();
  for (const auto &[dialect, count] : importer.foreignFindings)
    warn(formatv("left out {0} findings that need --dialect {1}", count,
                 dialect));

  sortFindings(store->findings);
  writeTextReport(outs(), *store);
  importer.summarize();
  return store->findings.empty() ? NothingFound : Found;
}

} // namespace accfuzz
