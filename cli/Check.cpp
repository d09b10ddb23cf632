#include "cli/Command.h"
#include "cli/Reader.h"
#include "support/Isolated.h"
#include "support/Text.h"
#include "triage/Inputs.h"
#include "triage/classify/Versions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

/// Files are read a batch at a time, so that memory does not grow with a
/// folder.
constexpr size_t batchBytes = 16 << 20, batchChunks = 4096;

namespace {

struct Piece {
  std::string file;
  size_t index;
  Chunk chunk;
  /// One for each examiner.
  std::vector<Verdict> verdicts = {};
};

struct Checker {
  ArrayRef<Examiner> examiners;
  const Catalogue &catalogue;
  Plan plan;
  bool isJson;

  std::vector<Piece> batch = {};
  size_t bytes = 0;
  /// Who judges the batch: `examiners`, or else the one that has fir-opt.
  ArrayRef<Examiner> judges = examiners;
  Reader reader{examiners};
  /// By signature: whether triage found it in the catalogue.
  std::map<std::string, bool> isKnown = {};
  std::map<StringRef, unsigned> statuses = {};
  std::map<std::string, unsigned> skips = {};
  /// Chunks on which all that was asked for has run.
  unsigned judged = 0;
  /// Why the first of the others was left unchecked.
  std::string whyUnchecked = {};

  void addPath(const std::string &path) {
    if (!sys::fs::is_directory(path))
      return addFile(path);
    std::vector<std::string> files =
        findInputs(path, [](const std::string &entry) {
          return sys::fs::is_directory(entry) ||
                 Reader::hasKnownExtension(entry);
        });
    if (files.empty())
      complain(path + ": holds no .mlir or .mlirbc file, nor FIR or Fortran");
    for (const std::string &file : files)
      addFile(file);
  }

  /// For a file that no oracle gets to see.
  void refuse(const std::string &path, StringRef status,
              const std::string &message) {
    flush();
    show({path, 0, {}}, status, {}, message);
    complain(message);
  }

  void add(Piece piece, ArrayRef<Examiner> itsJudges) {
    if (itsJudges.data() != judges.data() || bytes > batchBytes ||
        batch.size() == batchChunks)
      flush();
    judges = itsJudges;
    bytes += piece.chunk.contents.size();
    batch.push_back(std::move(piece));
  }

  void addFile(const std::string &path) {
    Expected<std::string> contents = readInput(path);
    if (!contents)
      return refuse(path, "rejected", toString(contents.takeError()));
    Reading reading = reader.read(path, *contents);
    if (!reading.problem.empty())
      return refuse(path, reading.isUnsupported ? "unsupported" : "rejected",
                    reading.problem);
    if (reading.chunks.empty()) {
      flush();
      for (const Fault &fault : reading.lowering.faults)
        isKnown[fault.signature()] = catalogue.find(fault.signature());
      return record({path, 0, {}, {std::move(reading.lowering)}});
    }
    if (std::string error = findPlanError(reading.judges, plan); !error.empty())
      return refuse(path, "unsupported", path + ": " + error);
    for (auto [index, chunk] : enumerate(reading.chunks))
      add({path, index, std::move(chunk)}, reading.judges);
  }

  /// Gives each fault its final signature. Its detail stays about the user's
  /// input.
  void classify(const Examiner &examiner) {
    std::vector<Fault *> faults;
    for (Piece &piece : batch)
      for (Fault &fault : piece.verdicts.back().faults)
        if (fault.isProvisional ||
            isKnown.try_emplace(fault.signature()).second) {
          fault.input = fault.inputOr(piece.chunk.contents);
          faults.push_back(&fault);
        }
    Triage triage{examiner, catalogue};
    auto diagnoses = mapIsolated(
        faults.size(), scaledFor(bytes, examiner.limits),
        [&](size_t i) { return triage.classify(*faults[i]); }, examiner.jobs);
    for (auto [fault, result] : zip(faults, diagnoses))
      if (std::optional<Diagnosis> diagnosis =
              expectedToOptional(std::move(result))) {
        diagnosis->fault->detail = fault->detail;
        *fault = *diagnosis->fault;
        isKnown[fault->signature()] = triage.entryFor(*diagnosis);
      }
  }

  void flush() {
    for (const Examiner &examiner : judges) {
      Plan own = plan;
      if (!findPlanError(examiner, plan).empty())
        own.passes.clear();
      SmallVector<Examiner::Item> items;
      for (const Piece &piece : batch)
        items.push_back({&piece.chunk.contents, own});
      for (auto [piece, verdict] : zip(batch, examiner.judgeEach(items)))
        piece.verdicts.push_back(std::move(verdict));
      classify(examiner);
    }
    for (const Piece &piece : batch)
      record(piece);
    batch.clear();
    bytes = 0;
  }

  /// `line:column: message`, with the line counted in the file.
  static std::string locate(const Piece &piece, StringRef rejection) {
    unsigned line = 0;
    if (rejection.consumeInteger(10, line))
      return formatv("{0}:{1}: {2}", piece.file, piece.chunk.lineOffset + 1,
                     rejection);
    return formatv("{0}:{1}{2}", piece.file, piece.chunk.lineOffset + line,
                   rejection);
  }

  void record(const Piece &piece) {
    // With several tools, an input is rejected only if each rejects it, and
    // unchecked only if none has checked it.
    Verdict verdict{.rejection = piece.verdicts[0].rejection};
    std::optional<std::string> unchecked;
    for (const Verdict &each : piece.verdicts) {
      verdict.add(each);
      if (!each.rejection.empty())
        continue;
      verdict.rejection.clear();
      if (unchecked != "")
        unchecked = piece.chunk.whyUnchecked(plan, each);
    }
    std::string message;
    StringRef status = verdict.faults.empty() ? "ok" : "finding";
    if (verdict.failure) {
      message = locate(piece, verdict.failure.message);
      status = verdict.faults.empty() ? "unsupported" : status;
      complain(message);
    } else if (!verdict.faults.empty() ||
               (verdict.rejection.empty() && unchecked->empty())) {
      ++judged;
    } else if (!verdict.rejection.empty()) {
      message = locate(piece, verdict.rejection);
      bool isExpected = piece.chunk.expects(verdict.rejection);
      bool lacksDialect =
          piece.verdicts[0].rejectionKind == Diagnostic::Unsupported;
      status = lacksDialect && !isExpected ? "unsupported" : "rejected";
      if (!isExpected)
        complain(message);
      else if (all_of(plan.named, [](auto *oracle) { return !oracle->check; }))
        ++judged;
    } else {
      status = "unchecked";
      message = locate(piece, "not checked: " + *unchecked);
      if (whyUnchecked.empty())
        whyUnchecked = message;
      if (!isJson)
        outs() << forTerminal(message) << "\n";
    }
    show(piece, status, verdict, message);
  }

  /// Empty unless there are several tools.
  std::map<std::string, std::string> versionsOf(const Piece &piece,
                                                const Fault &fault) const {
    std::map<std::string, std::string> versions;
    if (piece.verdicts.size() > 1)
      for (auto [examiner, verdict] : zip(examiners, piece.verdicts))
        versions[examiner.session.compiler.label] =
            !fault.pass.empty() && !findPlanError(examiner, plan).empty()
                ? lacksThePass
                : statusOf(fault, verdict);
    return versions;
  }

  void show(const Piece &piece, StringRef status, const Verdict &verdict,
            StringRef message) {
    ++statuses[status];
    for (const std::string &skip : verdict.skips)
      ++skips[skip];
    MapVector<std::string, std::vector<const Fault *>,
              std::map<std::string, unsigned>>
        bySignature;
    for (const Fault &fault : verdict.faults)
      bySignature[fault.signature()].push_back(&fault);

    json::Array findings;
    for (const auto &[signature, faults] : bySignature) {
      const Fault &fault = *faults[0];
      std::map<std::string, std::string> versions = versionsOf(piece, fault);
      if (!isJson) {
        outs() << forTerminal(formatv("{0}:{1}: {2}: {3} [{4}{5}]", piece.file,
                                      piece.chunk.lineOffset + 1,
                                      nameOf(fault.severity), signature,
                                      fault.oracle,
                                      isKnown[signature] ? ", known" : "")
                                  .str())
               << "\n"
               << forTerminal(fault.detail, "    ") << "\n";
        if (!versions.empty())
          outs() << forTerminal("versions: " + describe(versions), "    ")
                 << "\n";
        continue;
      }
      json::Array ops;
      for (const Fault *each : faults)
        if (!each->op.empty())
          ops.push_back(asUtf8(each->op));
      findings.push_back(json::Object{{"signature", asUtf8(signature)},
                                      {"oracle", fault.oracle},
                                      {"severity", nameOf(fault.severity)},
                                      {"known", isKnown[signature]},
                                      {"reach", nameOf(fault.reach)},
                                      {"ops", std::move(ops)},
                                      {"detail", asUtf8(fault.detail)}});
      if (!versions.empty())
        (*findings.back().getAsObject())["versions"] = jsonTexts(versions);
    }
    if (!isJson) {
      for (const std::string &how : verdict.disagreements)
        outs() << forTerminal(locate(piece, "disagreement: " + how)) << "\n";
      return;
    }
    json::Object line{{"file", asUtf8(piece.file)},
                      {"chunk", piece.index},
                      {"status", status},
                      {"findings", std::move(findings)}};
    if (!message.empty())
      line["message"] = asUtf8(message);
    if (!verdict.skips.empty())
      line["skipped"] = json::Array(map_range(verdict.skips, asUtf8));
    if (!verdict.disagreements.empty())
      line["disagreements"] =
          json::Array(map_range(verdict.disagreements, asUtf8));
    outs() << json::Value(std::move(line)) << "\n";
  }

  void summarize() {
    for (const auto &[reason, count] : skips)
      outs() << formatv("left out in {0} chunk{1}: {2}\n", count,
                        count == 1 ? "" : "s", forTerminal(reason));
    outs() << formatv(
        "{0} ok, {1} with findings, {2} rejected, {3} unsupported",
        statuses["ok"], statuses["finding"], statuses["rejected"],
        statuses["unsupported"]);
    if (statuses["unchecked"])
      outs() << ", " << statuses["unchecked"] << " unchecked";
    outs() << "\n";
  }
};

} // namespace

ExitStatus runCheck(const Command &command) {
  cl::sub sub(command.flags);
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore, sub,
                              cl::desc("PATH..."));
  cl::opt<bool> json("json", sub,
                     cl::desc("Print a JSON line for each file or chunk"));
  OracleFlags oracleFlags(command);
  ExaminerFlags examinerFlags(command);
  CatalogueFlags catalogueFlags(command);
  command.parse();

  ArrayRef<Examiner> examiners = examinerFlags.examiners();
  Plan plan = oracleFlags.plan(examiners);
  Catalogue catalogue = catalogueFlags.load(examiners[0]);
  Checker checker{examiners, catalogue, plan, json};
  for (const std::string &path : paths)
    checker.addPath(path);
  checker.flush();
  if (!json)
    checker.summarize();
  if (checker.judged == 0 && !hasComplained())
    complain("nothing was checked: " + (checker.whyUnchecked.empty()
                                            ? "MLIR rejects each input"
                                            : checker.whyUnchecked));
  return checker.statuses["finding"] ? Found : NothingFound;
}

} // namespace accfuzz
