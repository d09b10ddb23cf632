#include "cli/Command.h"

#include "compilers/flang/Flang.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"
#include <absl/time/time.h>

using namespace llvm;

namespace accfuzz {

constexpr unsigned maxJobs = 1024;

void warn(const Twine &message) {
  outs().flush();
  errs() << "accfuzz: " << forTerminal(message.str()) << "\n";
}

static bool complained = false;

void complain(const Twine &message) {
  warn(message);
  complained = true;
}

bool hasComplained() { return complained; }

static ExitStatus failureStatus = Failed;

void failWith(ExitStatus status) { failureStatus = status; }

void fail(const Twine &message) {
  warn(message);
  outs().clear_error();
  std::exit(failureStatus);
}

void orFail(Error error) {
  if (error)
    fail(toString(std::move(error)));
}

void Command::parse() const {
  if (!cl::ParseCommandLineOptions(arguments.size(), arguments.data(), overview,
                                   &errs()))
    std::exit(Failed);
}

double parseDuration(StringRef flag, const std::string &text) {
  absl::Duration duration;
  if (!(absl::ParseDuration(text, &duration) ||
        absl::ParseDuration(text + "s", &duration)) ||
      duration <= absl::ZeroDuration())
    fail(flag + ": '" + text +
         "' is not a positive duration such as 90s, 10m or 1h");
  return absl::ToDoubleSeconds(duration);
}

ExaminerFlags::ExaminerFlags(const Command &command)
    : dialectFlags(command),
      timeout(
          "timeout", cl::sub(command.flags), cl::init("10s"),
          cl::value_desc("TIME"),
          cl::desc("CPU time after which one step is a hang (default: 10s)")),
      memory("memory", cl::sub(command.flags), cl::init(Limits().megabytes),
             cl::value_desc("MB"),
             cl::desc("Memory past which an input is a fault (default: 2560)")),
      jobs("jobs", cl::sub(command.flags),
           cl::init(hardware_concurrency().compute_thread_count()),
           cl::value_desc("N"), cl::desc("Cores to use (default: all)")) {}

ArrayRef<Examiner> ExaminerFlags::examiners() {
  if (!made.empty())
    return made;
  if (jobs < 1 || jobs > maxJobs)
    fail("--jobs: must be from 1 to " + Twine(maxJobs));
  Limits limits{parseDuration("--timeout", timeout), memory};
  for (auto [index, dialect] : enumerate(dialectFlags.dialects(limits))) {
    // Never destroyed: that would only make exit slower.
    auto *session = new Session(dialect);
    if (session->compiler.isInProcess && !session->hasDialect())
      fail("dialect '" + session->grammar.dialect +
           "' is not in the linked MLIR; name a program that has it with "
           "--tool");
    made.push_back({*session, limits, dialectFlags.flagsFor(index), jobs});
  }
  if (memory < peakMegabytes() + 256)
    fail("--memory: accfuzz itself needs about " +
         Twine(peakMegabytes() + 256) + " MB");
  return made;
}

const Examiner &ExaminerFlags::examiner() {
  dialectFlags.refuseSeveral();
  return examiners().front();
}

CatalogueFlags::CatalogueFlags(const Command &command)
    : folders(
          "known", cl::sub(command.flags), cl::value_desc("DIR"),
          cl::desc("A further catalogue of known findings, or a campaign")) {}

Catalogue CatalogueFlags::load(const Examiner &examiner,
                               bool withBuiltIn) const {
  Catalogue catalogue;
  const std::string &dialect = examiner.session.grammar.dialect;
  if (withBuiltIn)
    catalogue.addBuiltIn(dialect);
  for (const std::string &folder : folders)
    orFail(catalogue.addFolder(folder, dialect, complain));
  return catalogue;
}

std::unique_ptr<Store> openStore(StringRef folder) {
  std::unique_ptr<Store> store = orFail(Store::open(folder, complain));
  if (!store->damage.empty())
    warn("starting the statistics anew: " + store->damage);
  return store;
}

StockToolFlag::StockToolFlag(const Command &command)
    : opt("mlir-opt", cl::sub(command.flags), cl::value_desc("PATH"),
          cl::desc("The stock mlir-opt that each finding is shown with")) {}

std::string StockToolFlag::tool(const Examiner &examiner) const {
  if (empty())
    return examiner.session.compiler.optCommand;
  // Commands run in the finding's folder.
  SmallString<128> path(getValue());
  if (sys::path::has_parent_path(path))
    orFail(errorCodeToError(sys::fs::make_absolute(path)));
  ErrorOr<std::string> found = sys::findProgramByName(path);
  if (!found || !sys::fs::can_execute(*found))
    fail("--mlir-opt: cannot run " + getValue());
  return path.str().str();
}

OracleFlags::OracleFlags(const Command &command)
    : names("oracle", cl::sub(command.flags), cl::value_desc("NAME"),
            cl::CommaSeparated,
            cl::desc(
                "Run only this oracle, beside the verifier; may be repeated")),
      passes("pass", cl::sub(command.flags), cl::value_desc("NAME{options}"),
             cl::desc("Check this pass on the input; several run in order")) {}

std::string findPlanError(ArrayRef<Examiner> examiners, const Plan &plan) {
  std::string error;
  for (const Examiner &examiner : examiners) {
    error.clear();
    for (const std::string &pass : plan.passes)
      if (error.empty())
        error = examiner.session.findPassError(pass);
    if (error.empty())
      break;
  }
  return error;
}

Plan OracleFlags::plan(ArrayRef<Examiner> examiners) const {
  Plan chosen;
  for (const std::string &name : names) {
    chosen.named.push_back(findOracle(name));
    if (!chosen.named.back())
      fail("--oracle: '" + name + "' is not one of " +
           join(map_range(allOracles(),
                          [](const Oracle &each) { return each.name; }),
                ", "));
  }
  const Oracle *forPasses = findOracle("passes");
  if (!passes.empty() && !is_contained(chosen.named, forPasses))
    chosen.named.push_back(forPasses);
  chosen.oracles = names.empty() ? Plan::forFiles().oracles : chosen.named;
  if (passes.empty() && is_contained(names, forPasses->name))
    fail("--oracle passes: name a pass with --pass");
  append_range(chosen.passes, passes);
  std::string error = findPlanError(examiners, chosen);
  if (error.empty())
    return chosen;
  // The inputs may be Fortran or FIR, and the pass one of flang's.
  Expected<Session &> flang = flangSession(examiners[0].session.dialect);
  if (!flang)
    consumeError(flang.takeError());
  if (!flang || !examiners[0].session.compiler.isInProcess ||
      !findPlanError(Examiner{*flang}, chosen).empty())
    fail("--pass: " + error);
  return chosen;
}

} // namespace accfuzz
