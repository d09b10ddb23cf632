#include "benchmarks/compare/Runs.h"

#include "benchmarks/Baseline.h"
#include "benchmarks/Bench.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/Inputs.h"
#include "triage/store/Store.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace accfuzz::bench {

/// Empties the folder, unless its run has finished.
static bool needsRun(const std::string &folder) {
  if (sys::fs::exists(folder + "/usage.json"))
    return false;
  std::ignore = sys::fs::remove_directories(folder);
  orFail(makeFolder(folder));
  errs() << "Running " << folder << "\n";
  return true;
}

static double now() {
  return std::chrono::duration<double>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

/// Runs a fuzzer, and gives the contents of `usage.json`, which marks a run as
/// finished. Only a build with line coverage writes the profile.
static json::Object measure(const std::string &folder,
                            const std::string &command) {
  double began = now();
  ProcessEnd end =
      startShell(folder,
                 "export LLVM_PROFILE_FILE=$PWD/lines%c%m.profraw; exec " +
                     command + " > log 2>&1")
          .wait();
  return json::Object{{"began", began},
                      {"seconds", now() - began},
                      {"cpuSeconds", end.cpuSeconds},
                      {"status", end.signal ? 2 : end.status}};
}

static double usageOf(const std::string &folder, StringRef key) {
  return orFail(parseJson(orFail(readFile(folder + "/usage.json"))))
      .getAsObject()
      ->getNumber(key)
      .value_or(0);
}

void runAccfuzz(const std::string &folder, const Setup &setup) {
  if (!needsRun(folder))
    return;
  json::Object usage = measure(
      folder,
      formatv("{0}/accfuzz fuzz --from-scratch --time {1}s --jobs {2} --seed "
              "{3} --out .{4}",
              shellQuoted(setup.programs), setup.seconds, setup.jobs,
              setup.seed, setup.runs ? " --runs " + utostr(setup.runs) : ""));
  if (usage.getInteger("status") > 1)
    fail("the campaign failed: see " + folder + "/log");
  orFail(writeFile(folder + "/usage.json", prettyJson(std::move(usage))));
}

/// A chunk a file, since libFuzzer does badly with one large seed.
static void writeSeeds(const std::string &corpus) {
  if (llvmSource.empty())
    fail("the baseline's seeds are in LLVM's source: set ACCFUZZ_LLVM_SOURCE");
  std::string path = llvmSource + "/mlir/test/Dialect/OpenACC/ops.mlir";
  orFail(makeFolder(corpus));
  for (auto [index, chunk] :
       enumerate(orFail(splitIntoChunks(path, orFail(readFile(path)))))) {
    // Mutations of FileCheck's comments would be wasted.
    std::string code;
    for (StringRef line : split(chunk.contents, '\n'))
      if (!line.ltrim().starts_with("//") && !line.trim().empty())
        code += line.str() + "\n";
    orFail(writeFile(corpus + "/seed-" + Twine(index), code));
  }
}

/// When each was written, in seconds since the epoch, and its path.
static std::multimap<double, std::string>
crashFiles(const std::string &folder) {
  std::multimap<double, std::string> files;
  for (const std::string &path : orFail(listFolder(folder + "/crashes"))) {
    sys::fs::file_status status;
    orFail(errorCodeToError(sys::fs::status(path, status)));
    files.emplace(std::chrono::duration<double>(
                      status.getLastModificationTime().time_since_epoch())
                      .count(),
                  path);
  }
  return files;
}

void runBaseline(const std::string &folder, const Setup &setup) {
  if (!needsRun(folder))
    return;
  writeSeeds(folder + "/corpus");
  orFail(makeFolder(folder + "/crashes"));
  // No -seed: fork mode would give the same one to each of its jobs. Its status
  // is that of the last job, which may have crashed. Symbolizing would take
  // time from fuzzing.
  json::Object usage = measure(
      folder,
      formatv("env TMPDIR=. UBSAN_OPTIONS=symbolize=0 {0}=counts "
              "{1}/accfuzz_baseline corpus "
              "-fork={2} -max_total_time={3} -artifact_prefix=crashes/ "
              "-timeout=10 -report_slow_units=1000 -ignore_crashes=1{4}",
              BaselineCounts::variable, shellQuoted(setup.programs), setup.jobs,
              setup.seconds, setup.runs ? " -runs=" + utostr(setup.runs) : ""));
  if (usage.getNumber("seconds") < setup.seconds && !setup.runs)
    fail("the baseline ended early: see " + folder + "/log");

  // In order of time, so that each finding keeps the first file that showed it.
  // The name keeps triage from taking a garbled one for a generator's choices.
  orFail(makeFolder(folder + "/ordered"));
  for (auto [index, file] : enumerate(crashFiles(folder)))
    orFail(writeFile(formatv("{0}/ordered/text_fuzzer-{1,0+8}", folder, index),
                     orFail(readFile(file.second))));
  runShell(folder, "accfuzz triage ordered --out triaged > triage.log 2>&1", 2);
  orFail(writeFile(folder + "/usage.json", prettyJson(std::move(usage))));
}

static void sortSightings(Run &run) {
  std::ranges::sort(run.sightings, {}, &Run::Sighting::seconds);
}

/// Triage tries every oracle on a crash file, and the baseline has only one.
static bool stopsTheBaseline(const Finding &finding) {
  return is_contained({"verifier", "custom"}, finding.oracle) &&
         !is_contained({Severity::LostMeaning, Severity::Cosmetic},
                       finding.severity);
}

Run readBaseline(const std::string &folder) {
  Run run{.cpuSeconds = usageOf(folder, "cpuSeconds")};
  double began = usageOf(folder, "began");
  BaselineCounts counts;
  orFail(readFile(folder + "/counts"))
      .copy(reinterpret_cast<char *>(&counts), sizeof(counts));
  run.statistics.seconds = usageOf(folder, "seconds");
  run.statistics.targets["roundtrip"] = {
      {"cases", counts.cases},
      {"valid", counts.valid},
      {"microseconds", run.cpuSeconds * 1e6}};
  run.opsPerValidCase = static_cast<double>(counts.ops) / counts.valid;

  std::map<std::string, double> secondsByContents;
  for (const auto &[time, path] : crashFiles(folder)) {
    secondsByContents.emplace(orFail(readFile(path)), time - began);
    ++run.reports;
  }
  CampaignRecord triaged =
      orFail(CampaignRecord::read(folder + "/triaged", warn));
  for (const Finding &finding : triaged.findings) {
    if (!stopsTheBaseline(finding))
      continue;
    std::string original = orFail(readFile(finding.folder + "/original.mlir"));
    auto first = secondsByContents.find(original);
    if (first == secondsByContents.end())
      fail("no crash file is the original of " + finding.folder);
    run.sightings.push_back({finding.signature, first->second});
  }
  sortSightings(run);

  std::string log = orFail(readFile(folder + "/triage.log"));
  SmallVector<StringRef> groups;
  if (Regex("([0-9]+) of [0-9]+ files showed a fault").match(log, &groups))
    run.notReproduced = run.reports - std::stoul(groups[1].str());
  else if (run.reports > 0)
    fail("triage failed: see " + folder + "/triage.log");
  return run;
}

Run readCampaign(const std::string &folder) {
  CampaignRecord record = orFail(CampaignRecord::read(folder, warn));
  Run run{.reports = record.findings.size(), .statistics = record.statistics};
  run.cpuSeconds = (run.statistics.total("microseconds") +
                    record.statistics.overhead["supervisor"]["microseconds"] +
                    record.statistics.overhead["triage"]["microseconds"]) /
                   1e6;
  // All but a few cases of this target are valid.
  run.opsPerValidCase =
      run.count("roundtrip", "ops") / run.count("roundtrip", "cases");
  for (const Finding &finding : record.findings)
    run.sightings.push_back({finding.signature, finding.foundAfter});
  sortSightings(run);
  return run;
}

} // namespace accfuzz::bench
