/// accfuzz_timings: the CPU time of each command, on inputs of two sizes.

#include "benchmarks/Bench.h"
#include "benchmarks/timings/Inputs.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/store/Store.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace accfuzz;
using namespace accfuzz::bench;
using namespace llvm;

static cl::OptionCategory flags("Options");
static cl::opt<std::string>
    out("out", cl::cat(flags), cl::value_desc("DIR"),
        cl::desc("A new folder, for the inputs, the logs and timings.md"));
static cl::opt<std::string>
    only("only", cl::cat(flags), cl::value_desc("TEXT"),
         cl::desc("Run only the rows whose name holds this"));
static cl::opt<unsigned>
    limit("limit", cl::cat(flags), cl::init(30), cl::value_desc("SECONDS"),
          cl::desc("After which a command is stopped (default: 30)"));

namespace {

struct Job {
  StringRef name;
  /// The smaller of the two.
  unsigned size;
  StringRef unit;
  void (*writeInput)(const std::string &folder, unsigned size);
  /// For bash, with the size in `$N`.
  std::string command;
  /// Status 1 is a finding, which is a failure where none is expected.
  int worstStatus = 0;
  /// The size is its time, so its cost is counted by its cases.
  bool isCampaign = false;
};

struct Timing {
  double size;
  std::optional<double> cpuSeconds;
  /// Why there is no time.
  std::string failure = {};
};

} // namespace

static std::vector<Job> allJobs() {
  std::string check = "accfuzz check input.mlir",
              pipe = "mlir-opt --allow-unregistered-dialect input.mlir | "
                     "mlir-opt --allow-unregistered-dialect",
              tool = " --tool " + shellQuoted(llvmTools + "/mlir-opt"),
              fuzz = "accfuzz fuzz --time ${N}s --jobs 1 --seed 1 --target "
                     "roundtrip --out campaign",
              run = "accfuzz run input.mlir --backend ";
  return {{"start-up", 1, "runs", nullptr,
           "for _ in $(seq $N); do accfuzz --version; done"},
          {"`check`, a small file", 10, "lines", writeSoundModules, check},
          {"`mlir-opt | mlir-opt`, a small file", 10, "lines",
           writeSoundModules, pipe},
          {"`check`, sound files", 100, "files", writeSoundFiles,
           "accfuzz check cases"},
          {"`check`, files with faults", 100, "files", writeMixedFiles,
           "accfuzz check cases", 1},
          {"`mlir-opt | mlir-opt`, each sound file", 10, "files",
           writeSoundFiles,
           "for file in cases/*; do cp $file input.mlir; " + pipe + "; done"},
          {"`check`, sound modules", 10'000, "lines", writeSoundModules, check},
          {"`check`, modules with faults", 10'000, "lines", writeMixedModules,
           check, 1},
          {"`mlir-opt | mlir-opt`, sound modules", 10'000, "lines",
           writeSoundModules, pipe},
          {"`check`, one function", 10'000, "lines", writeLongFunction, check},
          {"`mlir-opt | mlir-opt`, one function", 10'000, "lines",
           writeLongFunction, pipe},
          {"`check --tool`, sound files", 100, "files", writeSoundFiles,
           "accfuzz check cases" + tool},
          {"`fuzz`, the round trip", 2, "cases", nullptr, fuzz, 1, true},
          {"`fuzz --tool`, the round trip", 2, "cases", nullptr, fuzz + tool, 1,
           true},
          {"`generate`, syntax", 5000, "cases", nullptr,
           "accfuzz generate --count $N > /dev/null"},
          {"`generate`, programs", 500, "programs", nullptr,
           "accfuzz generate --kind program --count $N > /dev/null"},
          {"`reduce`", 500, "lines", writeHiddenFault,
           "accfuzz reduce input.mlir", 1},
          {"`triage`", 100, "files", writeMixedFiles,
           "accfuzz triage cases --out campaign", 1},
          {"`report`, HTML", 100, "findings", writeCampaign,
           "accfuzz report campaign --format html", 1},
          {"`run`, reference, one function", 1000, "lines", writeLongFunction,
           run + "reference"},
          {"`run`, host, one function", 1000, "lines", writeLongFunction,
           run + "host"},
          {"`run`, cpu, one function", 1000, "lines", writeLongFunction,
           run + "cpu"},
          {"`run`, reference, one loop", 10'000, "iterations", writeLongLoop,
           run + "reference"},
          {"`bundle`", 10, "programs", nullptr,
           "accfuzz bundle --count $N --out bundle.tar.gz"},
          {"the RapidCheck properties", 100, "cases each", nullptr,
           "RC_PARAMS=\"seed=1 max_success=$N\" accfuzz_properties"}};
}

static Timing measure(const Job &job, unsigned size,
                      const std::string &folder) {
  constexpr int timedOut = 124;
  orFail(makeFolder(folder));
  if (job.writeInput)
    job.writeInput(folder, size);
  ProcessEnd exit =
      startShell(
          folder,
          formatv("N={0} exec timeout {1} bash -eo pipefail -c {2} &> log",
                  size, limit + (job.isCampaign ? size : 0),
                  shellQuoted(job.command)))
          .wait();
  Timing timing{.size = static_cast<double>(size)};
  if (exit.status == timedOut) {
    timing.failure = formatv("stopped after {0} s", limit.getValue());
  } else if (exit.signal || exit.status > job.worstStatus) {
    timing.failure = "failed";
    warn(job.name + " failed: see " + folder + "/log");
  } else {
    timing.cpuSeconds = exit.cpuSeconds;
  }
  if (job.isCampaign && timing.cpuSeconds)
    timing.size = orFail(CampaignRecord::read(folder + "/campaign", warn))
                      .statistics.total("cases");
  if (timing.size == 0)
    return {0, std::nullopt, "ran no case"};
  return timing;
}

static std::string show(const Timing &timing) {
  return timing.cpuSeconds ? formatv("{0:F3}", *timing.cpuSeconds).str()
                           : timing.failure;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(flags);
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Times accfuzz's commands at two sizes.\n", &errs()))
    return 2;
  if (out.empty() || sys::fs::exists(out))
    fail("--out: a new folder is required");
  std::vector<Job> jobs = allJobs();
  erase_if(jobs, [](const Job &job) { return !job.name.contains(only); });
  if (jobs.empty())
    fail("--only: no row's name holds '" + only + "'");

  std::vector<Row> rows{{"Command", "Sizes", "CPU-seconds, small",
                         "CPU-seconds, large", "Cost of ten times the size"}};
  bool isComplete = true;
  for (auto [index, job] : enumerate(jobs)) {
    errs() << "Timing " << job.name << "\n";
    std::string folder = formatv("{0}/{1}-", absolutePath(out), index + 1);
    Timing small = measure(job, job.size, folder + "small"),
           large = measure(job, 10 * job.size, folder + "large");
    bool hasBoth = small.cpuSeconds && large.cpuSeconds;
    isComplete &= hasBoth;
    rows.push_back(
        {job.name.str(),
         formatv("{0:N} and {1:N} {2}", static_cast<int64_t>(small.size),
                 static_cast<int64_t>(large.size), job.unit),
         show(small), show(large),
         hasBoth ? formatv("{0:F1}", 10 * (*large.cpuSeconds / large.size) /
                                         (*small.cpuSeconds / small.size))
                       .str()
                 : "-"});
  }
  std::string table = markdownTable(rows);
  orFail(writeFile(out + "/timings.md", table));
  outs() << table;
  return isComplete ? 0 : 1;
}
