#include "cli/Command.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace accfuzz {

/// A finding, a file of one, a campaign, or a folder of findings.
static std::vector<Finding> readPath(StringRef path) {
  if (sys::fs::is_regular_file(path))
    path =
        sys::path::has_parent_path(path) ? sys::path::parent_path(path) : ".";
  if (sys::fs::exists(path + "/finding.json")) {
    Expected<Finding> finding = readFinding(path);
    if (!finding)
      fail("cannot read " + path + ": " + toString(finding.takeError()));
    return {std::move(*finding)};
  }
  if (CampaignRecord::existsIn(path))
    return orFail(CampaignRecord::read(path, complain)).findings;
  // The catalogue's parent is as good a name for it.
  return orFail(readFindings(sys::fs::is_directory(path + "/findings")
                                 ? path + "/findings"
                                 : Twine(path),
                             complain));
}

/// Changes one key, so that whatever else the file holds stays.
static Error record(const Finding &finding, const std::string &version,
                    Replayed::State state) {
  std::string path = finding.folder + "/finding.json";
  json::Value value = orFail(parseJson(orFail(readFile(path))));
  std::map<std::string, std::string> states = finding.states;
  states[version] = nameOf(state);
  (*value.getAsObject())["states"] = jsonTexts(states);
  return writeFile(path, prettyJson(value));
}

static void show(const Finding &finding, const Replayed &result, bool isJson) {
  if (isJson)
    outs() << json::Value(json::Object{{"signature", asUtf8(finding.signature)},
                                       {"state", nameOf(result.state)},
                                       {"why", asUtf8(result.why)},
                                       {"dialect", asUtf8(finding.dialect)},
                                       {"path", asUtf8(finding.folder)}})
           << "\n";
  else
    outs() << formatv("{0,-8} {1}\n{2}\n", nameOf(result.state),
                      forTerminal(finding.signature),
                      forTerminal(result.why, "           "));
}

/// Each dialect has a program of its own, with its overlay.
static ExitStatus replayDialect(const Command &command, StringRef dialect) {
  std::string program =
      sys::fs::getMainExecutable(command.arguments[0], nullptr);
  SmallVector<StringRef> words(command.arguments.begin(),
                               command.arguments.end());
  words.insert(words.begin() + 2, {"--dialect", dialect});
  outs().flush();
  int status = sys::ExecuteAndWait(program, words);
  return is_contained({NothingFound, Found, CannotTell}, status)
             ? ExitStatus(status)
             : Failed;
}

/// One that still fails decides, whatever could not be told of the others.
static ExitStatus worse(ExitStatus one, ExitStatus other) {
  for (ExitStatus status : {Failed, Found, CannotTell})
    if (one == status || other == status)
      return status;
  return NothingFound;
}

ExitStatus runReplay(const Command &command) {
  cl::sub sub(command.flags);
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore, sub,
                              cl::desc("PATH..."));
  cl::opt<bool> json("json", sub,
                     cl::desc("Print a JSON line for each finding"));
  cl::opt<bool> records(
      "record", sub,
      cl::desc("Store each state in its finding, by MLIR's version"));
  ExaminerFlags examinerFlags(command);
  command.parse();
  examinerFlags.dialectFlags.refuseSeveral();

  std::map<std::string, std::vector<Finding>> byDialect;
  for (const std::string &path : paths) {
    std::vector<Finding> findings = readPath(path);
    if (findings.empty())
      complain(path + ": holds no finding");
    sortFindings(findings);
    for (Finding &finding : findings)
      byDialect[finding.dialect].push_back(std::move(finding));
  }
  if (byDialect.empty())
    return Failed;

  ExitStatus status = NothingFound;
  if (examinerFlags.dialectFlags.isDefault()) {
    for (const auto &[dialect, findings] : byDialect)
      if (any_of(command.dialects, [&](const LinkedDialect &linked) {
            return linked.grammar->dialect == dialect;
          })) {
        status = worse(status, replayDialect(command, dialect));
      } else {
        for (const Finding &finding : findings)
          show(finding,
               {Replayed::Unknown,
                "it needs --dialect " + dialect + " and its --ods"},
               json);
        status = worse(status, CannotTell);
      }
    return status;
  }

  // A commit whose build does not work is neither good nor bad.
  failWith(CannotTell);
  const Examiner &examiner = examinerFlags.examiner();
  const Session &session = examiner.session;
  const std::vector<Finding> &findings = byDialect[session.grammar.dialect];
  if (findings.empty())
    fail("no finding is of dialect " + session.grammar.dialect);
  std::array<unsigned, 4> counts{};
  for (auto [finding, result] : zip(findings, replay(examiner, findings))) {
    ++counts[result.state];
    show(finding, result, json);
    if (records)
      if (Error error = record(finding, session.compiler.version, result.state))
        complain(toString(std::move(error)));
  }
  if (!json)
    outs() << formatv(
        "{0} on MLIR {1}: {2} fail, {3} changed, {4} fixed, {5} unknown\n",
        session.grammar.dialect, session.compiler.label,
        counts[Replayed::Fails], counts[Replayed::Changed],
        counts[Replayed::Fixed], counts[Replayed::Unknown]);
  if (counts[Replayed::Fails] || counts[Replayed::Changed])
    return Found;
  return counts[Replayed::Unknown] ? CannotTell : NothingFound;
}

} // namespace accfuzz
