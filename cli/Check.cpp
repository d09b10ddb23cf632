#include "cli/Command.h"
#include "oracles/fortran/Flang.h"
#include "oracles/tool/Tool.h"
#include "triage/Files.h"
#include "triage/Fortran.h"
#include "triage/Inputs.h"
#include "triage/Report.h"
#include "triage/Versions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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
  std::optional<Examiner> firExaminer = {};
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
    erase_if(*files, [](StringRef file) {
      return !isFortranFile(file) && !is_contained({".mlir", ".mlirbc", ".fir"},
                                                   sys::path::extension(file));
    });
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

  /// Null, with the file counted as unsupported, if flang cannot be had.
  Flang *flangFor(const std::string &path, StringRef language) {
    Expected<Flang &> flang =
        examiners[0].session.grammar.dialect == "acc"
            ? Flang::find()
            : createStringError("that is done only for the acc dialect");
    if (!flang) {
      refuse(path, "unsupported",
             formatv("{0}: {1} is read with flang, but {2}", path, language,
                     toString(flang.takeError())));
      return nullptr;
    }
    if (!firExaminer)
      firExaminer.emplace(Examiner{flang->session(), examiners[0].limits});
    return &*flang;
  }

  void addFortran(const std::string &path) {
    Flang *flang = flangFor(path, "Fortran");
    if (!flang)
      return;
    auto [ir, verdict] = flang->lowerFile(path, firExaminer->limits);
    if (!ir.empty())
      return add({path, 0, {std::move(ir)}}, *firExaminer);
    if (!verdict.skips.empty())
      return refuse(path, "unsupported", path + ": " + verdict.skips[0]);
    for (Fault &fault : verdict.faults) {
      fault.oracle = flangOracle;
      fault.firstDetail = fault.detail;
    }
    flush();
    record({path, 0, {}, {std::move(verdict)}});
  }

  void addFile(const std::string &path) {
    Expected<std::string> contents = readInput(path);
    if (contents && isFortranFile(path))
      return addFortran(path);
    Expected<std::vector<Chunk>> chunks =
        contents ? splitIntoChunks(path, *contents) : contents.takeError();
    if (!chunks)
      return refuse(path, "rejected", toString(chunks.takeError()));
    // A tool that the user has named may well know FIR itself.
    bool needsFirOpt = !examiners[0].session.dialect.tool &&
                       !isBytecode(*contents) && usesFir(*contents);
    if (needsFirOpt && !flangFor(path, "FIR"))
      return;
    for (auto [index, chunk] : enumerate(*chunks))
      add({path, index, std::move(chunk)},
          needsFirOpt ? ArrayRef(*firExaminer) : examiners);
  }

  void flush() {
    SmallVector<Examiner::Item> items;
    for (const Piece &piece : batch)
      items.push_back({&piece.chunk.contents, plan});
    // Each but the last keeps its verdicts, to be shown with the last one's.
    for (const Examiner &examiner : judges)
      examiner.judgeEach(items, [&](size_t i, Expected<Verdict> verdict) {
        batch[i].verdicts.push_back(
            verdict ? std::move(*verdict)
                    : Verdict::ourFailure(toString(verdict.takeError())));
        if (batch[i].verdicts.size() == judges.size())
          record(batch[i]);
      });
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
          StringRef(message).contains("' not found for custom op");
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
            standingOf(fault, verdict);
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
      bool isKnown = catalogue.find(signature);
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
  Plan plan;
  for (const Examiner &examiner : examiners)
    plan = oracleFlags.plan(examiner.session);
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
