#include "cli/Command.h"
#include "cli/Reader.h"
#include "fuzzers/Target.h"
#include "oracles/Offloading.h"
#include "oracles/tool/Tool.h"
#include "runtime/offload/Bundle.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/Inputs.h"
#include "triage/Report.h"
#include "triage/Triager.h"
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

struct Intake {
  Triager &triager;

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
  Reader reader{triager.examiner};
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
    if (sys::fs::equivalent(path, triager.store.folder))
      hasMerged = true;
    else if (sys::fs::exists(path + "/campaign.json"))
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
        if (sys::path::filename(entry).starts_with("."))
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
        flush(triager);
    }
  }

  void addCampaign(const std::string &path) {
    Expected<CampaignRecord> other = CampaignRecord::read(path, complain);
    if (!other)
      return complain(toString(other.takeError()));
    hasMerged = true;
    for (const Finding &finding : other->findings)
      orFail(triager.merge(finding));
  }

  /// A finding on its own, as in a catalogue, is replayed and written out anew.
  void addFinding(const std::string &path) {
    Expected<Finding> finding = readFinding(path);
    if (!finding)
      complain(path + ": " + toString(finding.takeError()));
    else if (finding->dialect != triager.examiner.session.grammar.dialect)
      ++foreignFindings[finding->dialect];
    else
      batch.push_back({.file = path,
                       .contents = finding->reproducer(),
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
      Plan plan{.variant = 0, .passes = passesIn(failure.label)};
      if (failure.label != labelOf(Version::AsGiven, {}))
        plan.oracles = {
            findOracle(plan.passes.empty() ? "execution" : "passes")};
      Verdict verdict = triager.examiner.judge(failure.text, plan);
      for (const Fault &fault : verdict.faults)
        orFail(triager.submit(failure.text, fault));
      Fault own = deviceFault(failure.status, "On " + results->device + ", " +
                                                  failure.label + ": " +
                                                  failure.problem);
      if (verdict.faults.empty() && !triager.store.find(own.signature()))
        orFail(triager.record(failure.text, failure.text, own));
    }
    return Error::success();
  }

  Error addSource(const std::string &path, StringRef contents) {
    Expected<Reading> reading = reader.readIr(path, contents);
    if (!reading)
      return reading.takeError();
    const Examiner &judge = reading->judges[0];
    bool isFir = &judge != &triager.examiner;
    if (isFir)
      flush(triager);
    for (Chunk &chunk : reading->chunks)
      batch.push_back({path, chunk.contents, Plan::forFiles(), chunk});
    if (isFir) {
      Triager forFir{judge, triager.store, triager.catalogue,
                     judge.session.dialect.tool->path};
      flush(forFir);
    }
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
    Session &session = triager.examiner.session;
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

  void flush(Triager &by) {
    SmallVector<Examiner::Item> items;
    for (const Input &input : batch)
      items.push_back({&input.contents, input.plan});
    std::vector<std::pair<const Input *, Fault>> seen;
    by.examiner.judgeEach(items, [&](size_t i, Verdict verdict) {
      const Input &input = batch[i];
      if (verdict.failure)
        complain(input.file + ": " + verdict.failure.message);
      if (input.entry)
        keepStoredFault(input, verdict.faults);
      for (Fault &fault : verdict.faults)
        seen.emplace_back(&input, std::move(fault));
      if (verdict.failure || !verdict.faults.empty())
        return note(input.file, Outcome::Unjudged);
      noteNoFault(input, verdict);
    });
    for (auto &[input, fault] : seen) {
      Finding *stored = orFail(by.submit(input->contents, fault));
      if (!stored) {
        complain(input->file +
                 ": not confirmed in a fresh process: " + fault.signature());
        continue;
      }
      note(input->file, Outcome::Faulty);
      if (input->entry && input->entry->signature == stored->signature)
        orFail(by.store.keepNotes(*stored, *input->entry));
    }
    batch.clear();
  }

  static void keepStoredFault(const Input &input, std::vector<Fault> &faults) {
    auto isOther = [&](const Fault &fault) {
      return !is_contained({input.entry->signature, input.entry->sameAs},
                           fault.signature());
    };
    if (!all_of(faults, isOther))
      erase_if(faults, isOther);
    else if (!faults.empty())
      warn(input.file + ": now fails as: " + faults[0].signature());
  }

  void noteNoFault(const Input &input, const Verdict &verdict) {
    Plan plan = input.plan;
    if (input.entry)
      plan.named = plan.oracles;
    std::string rejection = "MLIR rejects it: " + verdict.rejection;
    if (verdict.rejection.empty()) {
      std::string why = plan.whyUnchecked(verdict);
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
  Triager triager{examiner, *store, catalogue, tool};
  orFail(triager.refresh());
  preloadSymbols();
  Intake intake{triager};
  for (const std::string &path : paths)
    intake.addPath(path);
  intake.flush(triager);
  for (const auto &[dialect, count] : intake.foreignFindings)
    warn(formatv("left out {0} findings that need --dialect {1}", count,
                 dialect));

  sortFindings(store->findings);
  writeTextReport(outs(), *store);
  intake.summarize();
  return store->findings.empty() ? NothingFound : Found;
}

} // namespace accfuzz
