/// accfuzz_compare: runs the baseline and accfuzz in turn, or reads a campaign.
/// benchmarks/README.md says how each figure is taken.

#include "benchmarks/Bench.h"
#include "benchmarks/compare/Causes.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include <absl/time/time.h>

using namespace accfuzz;
using namespace accfuzz::bench;
using namespace llvm;

static cl::OptionCategory flags("Options");
static cl::opt<std::string> runTime("time", cl::cat(flags), cl::init("10m"),
                                    cl::desc("Of each run (default: 10m)"));
static cl::opt<unsigned>
    runs("runs", cl::cat(flags), cl::value_desc("N"),
         cl::desc("End a run after so many cases, to try the setup"));
static cl::opt<unsigned> seeds("seeds", cl::cat(flags), cl::init(3),
                               cl::desc("Runs of each fuzzer (default: 3)"));
static cl::opt<unsigned>
    jobs("jobs", cl::cat(flags),
         cl::init(hardware_concurrency().compute_thread_count()),
         cl::desc("Cores for each run (default: all)"));
static cl::opt<std::string>
    out("out", cl::cat(flags), cl::value_desc("DIR"),
        cl::desc("For the runs, comparison.md and comparison.svg"));
static cl::opt<std::string>
    linesBuild("lines", cl::cat(flags), cl::value_desc("BUILD"),
               cl::desc("Count lines too, in the build of scripts/coverage"));
static cl::opt<std::string>
    linesTime("lines-time", cl::cat(flags), cl::init("2m"),
              cl::desc("Of each run that counts lines (default: 2m)"));
static cl::opt<std::string>
    campaign("campaign", cl::cat(flags), cl::value_desc("DIR"),
             cl::desc("Run nothing, and summarize this campaign"));
static cl::opt<std::string>
    catalogue("catalogue", cl::cat(flags), cl::value_desc("DIR"),
              cl::desc("The confirmed findings (default: corpus/findings)"));

static unsigned secondsIn(const cl::opt<std::string> &flag) {
  absl::Duration duration;
  if (!absl::ParseDuration(flag.getValue(), &duration) ||
      duration < absl::Seconds(1) || duration > absl::Hours(1000))
    fail("--" + flag.ArgStr + ": '" + flag +
         "' is not a time from 1s to 1000h");
  return absl::ToInt64Seconds(duration);
}

/// Finished runs are kept, and must not be taken for runs of another kind.
static void claimFolder(const std::string &folder, const std::string &setup) {
  std::string path = folder + "/setup";
  if (sys::fs::exists(path) ? orFail(readFile(path)) != setup
                            : !orFail(listFolder(folder)).empty())
    fail(folder + " holds other runs or files: choose another --out");
  orFail(writeFile(path, setup));
}

/// Counting lines is slow, so it has runs of its own.
static void countLines(const std::string &folder, Contender &baseline,
                       Contender &ours) {
  std::string build = absolutePath(linesBuild);
  runShell(build, "cmake --build . --target accfuzz accfuzz_baseline >&2");
  Setup setup{build + "/bin", secondsIn(linesTime), jobs, /*seed=*/1};
  auto count = [&](Contender &contender, auto run, const std::string &program) {
    std::string place =
        formatv("{0}/{1}-lines-{2}s", folder, contender.name, setup.seconds);
    run(place, setup);
    std::string table =
        runShell(place, formatv("{0}/scripts/count-lines {1} . | tail -n 2",
                                shellQuoted(checkout),
                                shellQuoted(setup.programs + "/" + program)));
    for (StringRef line : split(StringRef(table).rtrim(), '\n')) {
      auto [part, share] = line.split(": ");
      contender.otherFigures[formatv("{0}, in {1} s", part, setup.seconds)] =
          share;
    }
  };
  count(baseline, runBaseline, "accfuzz_baseline");
  count(ours, runAccfuzz, "accfuzz");
}

/// Returns the whole table, and notes the figure of the custom round trip.
static std::string measureCaseCost(const std::string &folder, Contender &ours) {
  std::string path = folder + "/case-cost.md";
  unsigned cases = runs ? runs / 10 + 1 : 5000;
  if (!sys::fs::exists(path))
    orFail(writeFile(path,
                     runShell(folder, "accfuzz_case_cost " + utostr(cases))));
  std::string table = orFail(readFile(path));
  SmallVector<StringRef> cells;
  StringRef(table).split("`roundtrip`").second.split(cells, " |", 4);
  if (cells.size() < 4)
    fail(path + " has no row for `roundtrip`");
  ours.otherFigures
      ["time for a case, over MLIR's own verify, print and parse"] =
      formatv("{0}, with{1} ops", cells[2].trim(), cells[3]);
  return table;
}

static void publish(const std::string &folder, ArrayRef<Contender> contenders,
                    const Causes &causes, const std::string &appendix = {}) {
  std::string tables = writeTables(contenders, causes) + appendix;
  orFail(writeFile(folder + "/comparison.md", tables));
  orFail(writeFile(folder + "/comparison.svg", writePlot(contenders, causes)));
  outs() << tables;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(flags);
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Measures accfuzz against a byte-level fuzzer.\n",
          &errs()))
    return 2;
  if (out.empty())
    fail("--out: a folder is required");
  if (seeds == 0 || jobs == 0)
    fail("--seeds and --jobs must be at least 1");
  unsigned seconds = secondsIn(runTime);
  secondsIn(linesTime);
  std::string folder = absolutePath(out);
  Causes causes(catalogue.empty() ? checkout + "/corpus/findings"
                                  : catalogue.getValue());
  orFail(makeFolder(folder));

  Contender baseline{.name = "baseline"}, ours{.name = "accfuzz"};
  if (!campaign.empty()) {
    ours.runs.push_back(readCampaign(campaign));
    publish(folder, ours, causes);
    return 0;
  }

  claimFolder(folder, formatv("--time {0}s --jobs {1} --runs {2}\n", seconds,
                              jobs, runs));
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    Setup setup{programs, seconds, jobs, seed, runs};
    std::string theirFolder = formatv("{0}/baseline-{1}", folder, seed),
                ourFolder = formatv("{0}/accfuzz-{1}", folder, seed);
    runBaseline(theirFolder, setup);
    runAccfuzz(ourFolder, setup);
    baseline.runs.push_back(readBaseline(theirFolder));
    ours.runs.push_back(readCampaign(ourFolder));
  }
  if (!linesBuild.empty())
    countLines(folder, baseline, ours);
  std::string costs = measureCaseCost(folder, ours);
  publish(folder, {baseline, ours}, causes, "\n" + costs);
}
