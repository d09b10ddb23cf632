#include "cli/Command.h"
#include "cli/Reader.h"
#include "fuzzers/Target.h"
#include "oracles/Offloading.h"
#include "oracles/tool/Tool.h"
#include "runtime/offload/Bundle.h"
#include "triage/Files.h"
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
    /// It is somebody's MLIR, so a rejection is worth a word.
    bool shouldBeValid;
    /// If there are any, no other fault is of interest.
    std::vector<std::string> signatures = {};
  };
  std::vector<Input> batch = {};
  Reader reader{triager.examiner};
  std::set<std::string> files = {}, filesWithFaults = {};
  /// How many were left out, by their dialect.
  std::map<std::string, unsigned> foreignFindings = {};
  bool hasFailed = false;

  void complain(const Twine &message) {
    warn(message);
    hasFailed = true;
  }

  void addPath(const std::string &path) {
    if (!sys::fs::is_directory(path)) {
      if (Error error = addFile(path))
        complain(toString(std::move(error)));
      if (batch.size() >= batchSize)
        flush(triager);
    } else if (sys::fs::equivalent(path, triager.store.folder)) {
      return;
    } else if (CampaignRecord::existsIn(path)) {
      addCampaign(path);
    } else if (sys::fs::exists(path + "/finding.json")) {
      addFinding(path);
    } else if (auto entries = listFolder(path)) {
      for (const std::string &entry : *entries)
        if (isWorthReading(entry))
          addPath(entry);
    } else {
      complain(toString(entries.takeError()));
    }
  }

  /// In a folder: MLIR, other folders, and the files that fuzzers write, which
  /// have no extension.
  static bool isWorthReading(StringRef path) {
    if (sys::path::filename(path).starts_with("."))
      return false;
    if (sys::fs::is_directory(path))
      return !sys::fs::is_symlink_file(path);
    return Reader::hasKnownExtension(path) ||
           is_contained({"", ".bin", ".fuzz"}, sys::path::extension(path));
  }

  void addCampaign(const std::string &path) {
    Expected<CampaignRecord> other = CampaignRecord::read(path, warn);
    if (!other)
      return complain(toString(other.takeError()));
    for (Finding &finding : other->findings)
      orFail(triager.merge(std::move(finding)));
  }

  /// A finding on its own, as in a catalogue, is replayed and written out anew.
  void addFinding(const std::string &path) {
    Expected<Finding> finding = readFinding(path);
    if (finding &&
        finding->dialect != triager.examiner.session.grammar.dialect) {
      ++foreignFindings[finding->dialect];
      return;
    }
    if (finding)
      batch.push_back({path,
                       finding->reproducer(),
                       Plan::toShow(finding->oracle, finding->pass),
                       false,
                       {finding->signature, finding->sameAs}});
    else
      complain(path + ": " + toString(finding.takeError()));
    files.insert(path);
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
    for (const BundleResults::Failure &failure : results->failures) {
      filesWithFaults.insert(path);
      Plan plan{.variant = 0, .passes = passesIn(failure.label)};
      if (failure.label != labelOf(Version::AsGiven, {}))
        plan.oracles = {
            findOracle(plan.passes.empty() ? "execution" : "passes")};
      Verdict verdict = orFail(triager.examiner.judge(failure.text, plan));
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
      batch.push_back({path, std::move(chunk.contents), Plan::forFiles(),
                       !chunk.expectsError});
    if (isFir) {
      Triager forFir{judge, triager.store, triager.catalogue,
                     judge.session.dialect.tool->path};
      flush(forFir);
    }
    return Error::success();
  }

  Error addFile(const std::string &path) {
    Expected<std::string> contents = readInput(path);
    if (!contents)
      return contents.takeError();
    files.insert(path);
    if (isBundleResults(*contents))
      return addGpuResults(path);
    if (Reader::hasKnownExtension(path) || isBytecode(*contents) ||
        contents->empty())
      return addSource(path, *contents);
    if (looksLikeText(*contents)) {
      batch.push_back({path, std::move(*contents), Plan::forFiles(), false});
      return Error::success();
    }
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
      batch.push_back({path, decodeInput(session.grammar, target.input, bytes),
                       decodePlan(session, target, bytes), false});
    }
    return Error::success();
  }

  void flush(Triager &by) {
    SmallVector<Examiner::Item> items;
    for (const Input &input : batch)
      items.push_back({&input.contents, input.plan});
    std::vector<std::pair<const Input *, Fault>> seen;
    by.examiner.judgeEach(items, [&](size_t i, Expected<Verdict> verdict) {
      if (!verdict)
        return complain(batch[i].file + ": " + toString(verdict.takeError()));
      if (batch[i].shouldBeValid && !verdict->rejection.empty())
        complain(batch[i].file + ": MLIR rejects it: " + verdict->rejection);
      for (Fault &fault : verdict->faults)
        if (batch[i].signatures.empty() ||
            is_contained(batch[i].signatures, fault.signature()))
          seen.emplace_back(&batch[i], std::move(fault));
    });
    for (auto &[input, fault] : seen)
      if (orFail(by.submit(input->contents, fault)))
        filesWithFaults.insert(input->file);
    batch.clear();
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
  std::unique_ptr<Store> store = orFail(Store::open(out, warn));
  Triager triager{examiner, *store, catalogue, tool};
  orFail(triager.refreshKnown());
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
  if (!intake.files.empty())
    outs() << formatv("{0} of {1} files showed a fault.\n",
                      intake.filesWithFaults.size(), intake.files.size());
  return intake.hasFailed          ? Failed
         : store->findings.empty() ? NothingFound
                                   : Found;
}

} // namespace accfuzz
