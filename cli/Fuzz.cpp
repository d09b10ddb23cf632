#include "cli/Command.h"
#include "compilers/flang/Flang.h"
#include "fuzzers/Campaign.h"
#include "fuzzers/Validity.h"
#include "oracles/core/Offloading.h"
#include "support/Text.h"
#include "triage/report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <deque>

using namespace llvm;

namespace accfuzz {

static volatile std::sig_atomic_t isInterrupted = 0;

/// The first signal ends the campaign in good order, and the second at once.
static void onInterrupt(int number) {
  isInterrupted = 1;
  std::signal(number, SIG_DFL);
}

static void checkTargetNames(ArrayRef<std::string> names) {
  for (const std::string &name : names)
    if (!findTarget(name))
      fail("--target: '" + name + "' is not one of " +
           join(map_range(allTargets(),
                          [](const Target &each) { return each.name; }),
                ", "));
}

/// Says which targets do not fit.
static std::vector<const Target *> chooseTargets(ArrayRef<std::string> names,
                                                 Session &session) {
  std::string where =
      session.compiler.isInProcess ? "" : " on " + session.compiler.label;
  std::vector<const Target *> targets;
  std::map<std::string, std::vector<StringRef>> unfit;
  for (const Target &target : allTargets()) {
    bool isDefault =
        target.isDefault ||
        (target.name == "agreement" && !session.dialect.otherCompilers.empty());
    if (names.empty() ? !isDefault : !is_contained(names, target.name))
      continue;
    std::string why = target.whyUnfit(session);
    if (why.empty())
      targets.push_back(&target);
    else
      unfit[why].push_back(target.name);
  }
  for (const auto &[why, left] : unfit)
    (names.empty() ? warn : complain)("leaving out " + join(left, ", ") +
                                      where + ": " + why);
  if (!session.compiler.whyBroken.empty())
    fail(session.compiler.whyBroken);
  if (targets.empty())
    fail("--target: none is left to run" + where);
  return targets;
}

namespace {

/// One line that is redrawn on a terminal, and a line now and then elsewhere.
struct StatusLine {
  const Store &store;
  double total;
  int64_t earlierCases = store.statistics.total("cases");
  bool isTerminal = errs().is_displayed();
  double lastShown = 0;

  void clear() const { errs() << (isTerminal ? "\r\x1b[K" : ""); }

  void show(double elapsed) {
    if (!isTerminal &&
        elapsed - lastShown <
            std::clamp((std::isinf(total) ? elapsed : total) / 10, 5.0, 60.0))
      return;
    lastShown = elapsed;
    int64_t cases = store.statistics.total("cases") - earlierCases;
    std::string line = formatv(
        "{0:F0}{1} s  {2:N} cases  {3:N}/s  {4:N} edges  {5} "
        "findings ({6} new)",
        elapsed, std::isinf(total) ? "" : formatv("/{0:F0}", total).str(),
        cases, static_cast<int64_t>(cases / elapsed), store.statistics.coverage,
        store.findings.size(),
        count_if(store.findings,
                 [](const Finding &each) { return !each.known; }));
    clear();
    errs() << line << (isTerminal ? "" : "\n");
  }
};

} // namespace

static std::string prefixFor(const Examiner &examiner) {
  const Compiler &compiler = examiner.session.compiler;
  return compiler.isInProcess ? "" : compiler.label + ": ";
}

static void expire(Catalogue &catalogue, const Examiner &examiner,
                   bool withFortran, StringRef where) {
  std::map<std::string, Replayed> results =
      catalogue.expire(examiner, withFortran);
  if (results.empty())
    return;
  std::array<unsigned, 4> counts{};
  for (const auto &[signature, result] : results)
    ++counts[result.state];
  errs() << formatv("{0}Known findings: {1} still fail and are stepped around; "
                    "{2} no longer fail",
                    where, counts[Replayed::Fails],
                    counts[Replayed::Fixed] + counts[Replayed::Changed]);
  if (counts[Replayed::Unknown])
    errs() << "; " << counts[Replayed::Unknown]
           << " cannot be tried, and stay known";
  errs() << ".\n";
  for (const auto &[signature, result] : results)
    if (result.state == Replayed::Fixed || result.state == Replayed::Changed)
      errs() << "  " << nameOf(result.state) << ": " << forTerminal(signature)
             << "\n";
}

/// Why a target has judged no case since `earlier`; empty if it has.
static std::string whyIdle(const std::string &row, Statistics &earlier,
                           Statistics &now) {
  auto gained = [&](Statistics::Table Statistics::*table,
                    const std::string &column) {
    return (now.*table)[row][column] - (earlier.*table)[row][column];
  };
  if (gained(&Statistics::targets, "judged") > 0)
    return {};
  std::pair<int64_t, std::string> commonest;
  for (const auto &[reason, count] : now.skips[row])
    commonest =
        std::max(commonest, {gained(&Statistics::skips, reason), reason});
  if (commonest.first > 0)
    return commonest.second;
  return gained(&Statistics::targets, "cases")
             ? "MLIR accepts none of its cases"
             : "the run ended before its first case";
}

/// The run must have judged something, and so must each target that was named.
/// A target whose cases all fail has found something, which is a verdict too.
static void requireJudgedCases(const CampaignOptions &options,
                               Statistics earlier, Statistics now,
                               bool areNamed, bool hasNew) {
  std::map<std::string, std::vector<std::string>> idle;
  for (auto [target, triage] : options.assignments) {
    std::string row = target->rowName(triage->examiner.session.dialect);
    if (std::string why = whyIdle(row, earlier, now); !why.empty())
      idle[why].push_back(row);
  }
  bool isFailure =
      !hasNew && (areNamed || now.total("judged") == earlier.total("judged"));
  for (const auto &[why, rows] : idle)
    (isFailure ? complain : warn)("no case of " + join(rows, ", ") +
                                  " was judged: " + why);
}

ExitStatus runFuzz(const Command &command) {
  cl::sub sub(command.flags);
  cl::opt<std::string> time(
      "time", sub, cl::init("60s"), cl::value_desc("TIME"),
      cl::desc("How long to run (default: 60s, unless --runs is given)"));
  cl::opt<unsigned> runs(
      "runs", sub, cl::value_desc("N"),
      cl::desc("Run this many cases, the same for a seed on any machine"));
  cl::opt<unsigned> seed("seed", sub, cl::value_desc("N"),
                         cl::desc("Default: a random one"));
  cl::list<std::string> targets(
      "target", sub, cl::value_desc("NAME"), cl::CommaSeparated,
      cl::desc("Run only this target; may be repeated"));
  cl::opt<bool> fromScratch(
      "from-scratch", sub,
      cl::desc("Use no seeds and no built-in known findings"));
  cl::opt<std::string> out(
      "out", sub, cl::init("accfuzz-out"), cl::value_desc("DIR"),
      cl::desc("The campaign's folder (default: accfuzz-out)"));
  ExaminerFlags examinerFlags(command);
  CatalogueFlags catalogueFlags(command);
  StockToolFlag stockTool(command);
  command.parse();
  if (runs.getNumOccurrences() && runs == 0)
    fail("--runs: must be at least 1");

  checkTargetNames(targets);
  CampaignOptions options{.seconds = runs && !time.getNumOccurrences()
                                         ? INFINITY
                                         : parseDuration("--time", time),
                          .runs = runs,
                          .seed =
                              seed.getNumOccurrences()
                                  ? seed
                                  : sys::Process::GetRandomNumber() % 1'000'000,
                          .usesSeeds = !fromScratch};
  ArrayRef<Examiner> examiners = examinerFlags.examiners();
  const Examiner &examiner = examiners[0];
  options.jobs = examiner.jobs;
  std::vector<Catalogue> catalogues(
      examiners.size(), catalogueFlags.load(examiner, !fromScratch));
  std::deque<Triage> triages;
  for (auto [each, catalogue] : zip(examiners, catalogues)) {
    for (const std::string &note : concat<const std::string>(
             each.session.grammar.notes, each.session.dialect.notes))
      warn(prefixFor(each) + note);
    if (std::string why = whyMostlyInvalid(each); !why.empty())
      fail(why);
    triages.push_back(
        {each, catalogue, stockTool.tool(each),
         examiners.size() > 1 ? examiners : ArrayRef<Examiner>()});
    for (const Target *target : chooseTargets(targets, each.session))
      options.assignments.push_back({target, &triages.back()});
  }
  bool withFortran = any_of(options.assignments, [](const Assignment &each) {
    return findOracle(each.target->oracles[0])->needs == Oracle::Fortran;
  });
  if (withFortran)
    if (Error error = flangSession(examiner.session.dialect).takeError())
      fail("--target: cannot run flang: " + toString(std::move(error)));
  std::unique_ptr<Store> store = openStore(out);
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
  errs() << formatv("{0} {1} with seed {2} on {3} core{4}.\n",
                    store->statistics.seconds > 0 ? "Resuming" : "Starting",
                    forTerminal(store->folder), options.seed, options.jobs,
                    options.jobs == 1 ? "" : "s");
  bool isLinked = examiner.session.compiler.isInProcess;
  if (isLinked && edgeCounters().empty())
    warn("built with no LLVM source, so coverage guidance is off");
  if (is_contained(targets, "offload"))
    errs() << "Offloading to " << localDevice().name << ".\n";
  for (auto [each, catalogue] : zip(examiners, catalogues))
    expire(catalogue, each, withFortran, prefixFor(each));

  StatusLine status{*store, options.seconds};
  options.onProgress = [&](double elapsed) {
    status.show(elapsed);
    return !isInterrupted;
  };
  options.onFinding = [&](const Finding &finding) {
    status.clear();
    if (!finding.known)
      errs() << formatv("found after {0:F1} s: {1}\n", finding.foundAfter,
                        forTerminal(finding.signature));
  };
  options.complain = [&](const Twine &why) {
    status.clear();
    complain(why);
  };
  Statistics earlier = store->statistics;
  Expected<size_t> result = runCampaign(*store, options);
  status.clear();
  size_t unconfirmed = orFail(std::move(result));

  sortFindings(store->findings);
  writeTextReport(outs() << "\n", *store);
  bool hasNew =
      any_of(store->findings, [](const Finding &each) { return !each.known; });
  requireJudgedCases(options, earlier, store->statistics, !targets.empty(),
                     hasNew);
  if (unconfirmed > 0 && !hasNew)
    complain("failures that may be new still wait for triage");
  if (runs && isInterrupted && !hasNew)
    complain("interrupted before all cases had run");
  return hasNew ? Found : NothingFound;
}

} // namespace accfuzz
