#include "cli/Command.h"
#include "cli/Reader.h"
#include "oracles/tool/Tool.h"
#include "triage/Files.h"
#include "triage/Inputs.h"
#include "triage/Report.h"
#include "triage/Versions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

/// Files are read a batch at a time, so that memory does not grow with a
/// folder.
constexpr size_t batchBytes = 16 << 20;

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
  /// A tool's signatures, as the linked MLIR has them.
  StringMap<std::string> linkedSignatures = StringMap<std::string>();
  std::map<StringRef, unsigned> statuses = {};
  std::map<std::string, unsigned> skips = {};
  bool hasFailed = false;

  void complain(const Twine &message) {
    warn(message);
    hasFailed = true;
  }

  void addPath(const std::string &path) {
    if (!sys::fs::is_directory(path))
      return addFile(path);
    Expected<std::vector<std::string>> files =
        listFolder(path, /*recursive=*/true);
    if (!files)
      return complain(toString(files.takeError()));
    erase_if(*files,
             [](StringRef file) { return !Reader::hasKnownExtension(file); });
    if (files->empty())
      complain(path + ": holds no .mlir or .mlirbc file, nor FIR or Fortran");
    for (const std::string &file : *files)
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
    if (itsJudges.data() != judges.data() || bytes > batchBytes)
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
      return record({path, 0, {}, {std::move(reading.lowering)}});
    }
    if (std::string error = findPlanError(reading.judges, plan); !error.empty())
      return refuse(path, "unsupported", path + ": " + error);
    for (auto [index, chunk] : enumerate(reading.chunks))
      add({path, index, std::move(chunk)}, reading.judges);
  }

  void flush() {
    // Each but the last keeps its verdicts, to be shown with the last one's.
    for (const Examiner &examiner : judges) {
      Plan own = plan;
      if (!findPlanError(examiner, plan).empty())
        own.passes.clear();
      SmallVector<Examiner::Item> items;
      for (const Piece &piece : batch)
        items.push_back({&piece.chunk.contents, own});
      examiner.judgeEach(items, [&](size_t i, Expected<Verdict> verdict) {
        batch[i].verdicts.push_back(
            verdict ? std::move(*verdict)
                    : Verdict::ourFailure(toString(verdict.takeError())));
        if (batch[i].verdicts.size() == judges.size())
          record(batch[i]);
      });
    }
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
    // With several tools, an input is rejected only if each rejects it.
    Verdict verdict{.rejection = piece.verdicts[0].rejection};
    for (const Verdict &each : piece.verdicts) {
      verdict.add(each);
      if (each.rejection.empty())
        verdict.rejection.clear();
    }
    for (auto [examiner, each] : zip(judges, piece.verdicts))
      for (const Fault &fault : each.faults) {
        auto [entry, isNew] =
            linkedSignatures.try_emplace(fault.signature(), fault.signature());
        if (isNew && !catalogue.find(entry->second) &&
            !piece.chunk.contents.empty())
          if (auto linked = seeInLinkedMlir(
                  examiner, fault.inputOr(piece.chunk.contents), fault))
            entry->second = linked->fault.signature();
      }
    std::string message;
    StringRef status = "ok";
    if (!verdict.faults.empty()) {
      status = "finding";
    } else if (verdict.isOurFailure()) {
      message = locate(piece, verdict.skips.back());
      show(piece, "unsupported", {}, message);
      return complain(message);
    } else if (!verdict.rejection.empty()) {
      message = locate(piece, verdict.rejection);
      bool lacksDialect =
          StringRef(message).contains("' not found for custom op") ||
          StringRef(message).contains(unreadableOutput);
      status = lacksDialect && !piece.chunk.expectsError ? "unsupported"
                                                         : "rejected";
      if (!piece.chunk.expectsError)
        complain(message);
    }
    show(piece, status, verdict, message);
  }

  /// Empty unless there are several tools.
  std::map<std::string, std::string> versionsOf(const Piece &piece,
                                                const Fault &fault) const {
    std::map<std::string, std::string> versions;
    if (piece.verdicts.size() > 1)
      for (auto [examiner, verdict] : zip(examiners, piece.verdicts))
        versions[examiner.session.dialect.tool->label] =
            !fault.pass.empty() && !findPlanError(examiner, plan).empty()
                ? lacksThePass
                : standingOf(fault, verdict);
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
      bySignature[linkedSignatures.lookup(fault.signature())].push_back(&fault);

    json::Array findings;
    for (const auto &[linkedSignature, faults] : bySignature) {
      const Fault &fault = *faults[0];
      std::string signature = fault.signature();
      bool isKnown = catalogue.find(linkedSignature);
      std::map<std::string, std::string> versions = versionsOf(piece, fault);
      if (!isJson) {
        outs() << forTerminal(formatv("{0}:{1}: {2}: {3} [{4}{5}]", piece.file,
                                      piece.chunk.lineOffset + 1,
                                      nameOf(fault.severity), signature,
                                      fault.oracle, isKnown ? ", known" : "")
                                  .str())
               << "\n"
               << forTerminal(fault.firstDetail, "    ") << "\n";
        if (!versions.empty())
          outs() << forTerminal("versions: " + describe(versions), "    ")
                 << "\n";
        continue;
      }
      json::Array ops;
      for (const Fault *each : faults)
        if (!each->op.empty())
          ops.push_back(each->op);
      findings.push_back(json::Object{{"signature", signature},
                                      {"oracle", fault.oracle},
                                      {"severity", nameOf(fault.severity)},
                                      {"known", isKnown},
                                      {"reach", nameOf(fault.reach)},
                                      {"ops", std::move(ops)},
                                      {"detail", fault.firstDetail}});
      if (!versions.empty())
        (*findings.back().getAsObject())["versions"] = jsonTexts(versions);
    }
    if (!isJson) {
      for (const std::string &how : verdict.disagreements)
        outs() << forTerminal(locate(piece, "disagreement: " + how)) << "\n";
      return;
    }
    json::Object line{{"file", jsonText(piece.file)},
                      {"chunk", piece.index},
                      {"status", status},
                      {"findings", std::move(findings)}};
    if (!message.empty())
      line["message"] = jsonText(message);
    if (!verdict.skips.empty())
      line["skipped"] = json::Array(verdict.skips);
    if (!verdict.disagreements.empty())
      line["disagreements"] = json::Array(verdict.disagreements);
    outs() << json::Value(std::move(line)) << "\n";
  }

  void summarize() {
    for (const auto &[reason, count] : skips)
      outs() << formatv("left out in {0} chunk{1}: {2}\n", count,
                        count == 1 ? "" : "s", forTerminal(reason));
    outs() << formatv(
        "{0} ok, {1} with findings, {2} rejected, {3} unsupported\n",
        statuses["ok"], statuses["finding"], statuses["rejected"],
        statuses["unsupported"]);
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
  return checker.hasFailed             ? Failed
         : checker.statuses["finding"] ? Found
                                       : NothingFound;
}

} // namespace accfuzz
