#include "benchmarks/compare/Usage.h"

#include "benchmarks/Bench.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace accfuzz::bench {

namespace {

struct Process {
  int parent;
  bool hasEnded;
  /// With that of the children that it has waited for.
  double cpuSeconds;
  double megabytes;
};

} // namespace

static std::map<int, Process> readProcesses() {
  std::map<int, Process> processes;
  for (const std::string &folder : orFail(listFolder("/proc"))) {
    int pid = 0;
    if (!to_integer(sys::path::filename(folder), pid))
      continue;
    auto stat = MemoryBuffer::getFileAsStream(folder + "/stat");
    if (!stat)
      continue;
    // The name may hold spaces. Fields are numbered as in proc(5).
    SmallVector<StringRef, 64> fields(3);
    (*stat)->getBuffer().rsplit(") ").second.split(fields, ' ');
    auto number = [&](size_t field) { return std::stod(fields[field].str()); };
    if (fields.size() > 24)
      processes[pid] = {
          .parent = static_cast<int>(number(4)),
          .hasEnded = fields[3] == "Z",
          .cpuSeconds = (number(14) + number(15) + number(16) + number(17)) /
                        sysconf(_SC_CLK_TCK),
          .megabytes = number(24) * sysconf(_SC_PAGESIZE) / 1e6};
  }
  return processes;
}

static double now() {
  return std::chrono::duration<double>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

Usage Usage::watch(int pid) {
  Usage usage{.began = now()};
  std::set<int> earlier;
  for (;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
    std::map<int, Process> processes = readProcesses();
    if (!processes.contains(pid))
      break;
    std::vector<int> family{pid};
    double cpuSeconds = 0, largest = 0;
    for (size_t i = 0; i < family.size(); ++i) {
      const Process &member = processes[family[i]];
      cpuSeconds += member.cpuSeconds;
      if (i > 0 && earlier.contains(family[i]))
        largest = std::max(largest, member.megabytes);
      for (const auto &[other, process] : processes)
        if (process.parent == family[i])
          family.push_back(other);
    }
    earlier = {family.begin(), family.end()};
    usage.cpuSeconds = cpuSeconds;
    if (processes[pid].hasEnded)
      break;
    usage.workerMegabytes.push_back(largest);
  }
  usage.seconds = now() - usage.began;
  return usage;
}

static bool fromJSON(const json::Value &value, Usage &usage, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("began", usage.began) &&
         mapper.map("seconds", usage.seconds) &&
         mapper.map("cpuSeconds", usage.cpuSeconds) &&
         mapper.map("workerMegabytes", usage.workerMegabytes);
}

std::optional<Usage> Usage::load(const std::string &folder) {
  std::string path = folder + "/usage.json";
  if (!sys::fs::exists(path))
    return std::nullopt;
  Expected<Usage> usage = json::parse<Usage>(orFail(readFile(path)));
  if (!usage)
    orFail(createFileError(path, usage.takeError()));
  return *usage;
}

void Usage::save(const std::string &folder) const {
  orFail(writeFile(
      folder + "/usage.json",
      prettyJson(json::Object{{"began", began},
                              {"seconds", seconds},
                              {"cpuSeconds", cpuSeconds},
                              {"workerMegabytes", workerMegabytes}})));
}

} // namespace accfuzz::bench
