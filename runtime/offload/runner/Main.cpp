/// The program in a bundle: runs its checks on the GPU and writes the results.

#include "runtime/offload/core/Batch.h"
#include "runtime/offload/core/Failure.h"
#include "runtime/offload/runner/Checks.h"
#include "support/portable/ReplaceFile.h"
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <unistd.h>

using namespace accfuzz;
using namespace accfuzz::offload;

namespace {

enum ExitStatus { AllAgree, FoundSomething, CouldNotRun };

struct Tally {
  unsigned agreed = 0, failed = 0, notRun = 0, planted = 0, caught = 0;
  std::map<std::string, unsigned> unsupported;
  /// JSON objects.
  std::string failures;
  std::string whyNotRun;

  void add(const Check &check, const OffloadResult &result);
};

} // namespace

static std::string quote(std::string_view text) {
  static constexpr std::string_view digits = "0123456789abcdef";
  std::string json = "\"";
  for (unsigned char letter : text) {
    if (letter == '\n')
      json += "\\n";
    else if (letter == '"' || letter == '\\')
      json += {'\\', static_cast<char>(letter)};
    else if (letter < ' ')
      json += {'\\', 'u', '0', '0', digits[letter / 16], digits[letter % 16]};
    else
      json += static_cast<char>(letter);
  }
  return json + '"';
}

void Tally::add(const Check &check, const OffloadResult &result) {
  std::optional<std::string> difference = compareOffloaded(
      {.output = check.output, .trace = check.trace}, result, check.compared);
  if (check.planted) {
    // A fault would differ from any expectation, and so proves nothing.
    ++planted;
    caught += difference && result.status == OffloadResult::Status::Finished;
  } else if (result.status == OffloadResult::Status::Unsupported) {
    ++unsupported[result.reason];
  } else if (!result.ran()) {
    ++notRun;
    whyNotRun = result.reason;
  } else if (!difference) {
    ++agreed;
  } else {
    failures += failed++ == 0 ? "\n" : ",\n";
    failures += "  {\"label\": " + quote(check.label) +
                ", \"status\": " + quote(toString(result.status)) +
                ", \"problem\": " + quote(*difference) +
                ", \"program\": " + quote(check.text) + "}";
  }
}

static void writeResults(std::ostream &out, const std::string &device,
                         const Tally &tally, double seconds) {
  out << resultsPrefix << ",\n \"device\": " << quote(device)
      << ",\n \"seconds\": " << seconds << ", \"agreed\": " << tally.agreed
      << ", \"notRun\": " << tally.notRun << ", \"planted\": " << tally.planted
      << ", \"caught\": " << tally.caught << ",\n \"unsupported\": {";
  const char *separator = "";
  for (const auto &[reason, count] : tally.unsupported) {
    out << separator << quote(reason) << ": " << count;
    separator = ", ";
  }
  out << "},\n \"failures\": [" << tally.failures << "]}\n";
}

static void printSummary(const Tally &tally, double seconds) {
  std::printf("%u agreed and %u failed in %.1f s\n", tally.agreed, tally.failed,
              seconds);
  for (const auto &[reason, count] : tally.unsupported)
    std::printf("%u unsupported: %s\n", count, reason.c_str());
  std::printf("%u of %u wrong expectations were caught\n", tally.caught,
              tally.planted);
}

static OffloadOptions readOptions(const std::vector<std::string> &flags) {
  // The driver compiles PTX on the CPU, which takes longer than the kernels.
  constexpr long mostJobs = 4;
  OffloadOptions options = {.backend = Backend::Cuda,
                            .timeout = std::chrono::seconds(20)};
  options.jobs = std::clamp(sysconf(_SC_NPROCESSORS_ONLN), 1L, mostJobs);
  for (size_t index = 0; index < flags.size(); index += 2) {
    std::string_view text;
    if (index + 1 < flags.size())
      text = flags[index + 1];
    unsigned number = 0;
    if (std::from_chars(text.begin(), text.end(), number).ptr != text.end())
      number = 0;
    if (flags[index] == "--jobs" && number != 0)
      options.jobs = number;
    else if (flags[index] == "--timeout" && number != 0)
      options.timeout = std::chrono::seconds(number);
    else
      fault("the options are --jobs N and --timeout SECONDS");
  }
  return options;
}

static ExitStatus run(const std::vector<std::string> &arguments) {
  if (arguments.size() < 2)
    fault("usage: runner CHECKS RESULTS [--jobs N] [--timeout SECONDS]");
  OffloadOptions options =
      readOptions({arguments.begin() + 2, arguments.end()});
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(arguments[0], std::ios::binary).rdbuf()))
    fault("cannot read " + arguments[0]);
  auto [checks, programs] = decoded<Checks>(bytes.view());

  OffloadResult probe = probeDevice(options);
  if (probe.device.empty())
    fault(probe.reason);
  // Before the run, whose results would otherwise be lost.
  std::filesystem::path path = std::filesystem::absolute(arguments[1]);
  if (access(path.c_str(), W_OK) != 0 &&
      access(path.parent_path().c_str(), W_OK) != 0)
    fault("cannot write " + arguments[1]);
  std::printf("Running %zu programs on %s\n", programs.size(),
              probe.device.c_str());
  (void)std::fflush(stdout);

  auto start = std::chrono::steady_clock::now();
  std::vector<OffloadResult> results = runBatch(programs, options);
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  Tally tally;
  for (size_t index = 0; index < checks.size(); ++index)
    tally.add(checks[index], results[index]);
  printSummary(tally, time.count());
  std::ostringstream out;
  writeResults(out, probe.device, tally, time.count());
  if (std::error_code error = replaceFile(arguments[1], out.view()))
    fault("cannot write " + arguments[1] + ": " + error.message());
  std::printf("The results are in %s\n", arguments[1].c_str());

  if (tally.notRun != 0)
    fault(std::to_string(tally.notRun) + " did not run: " + tally.whyNotRun);
  if (tally.failed != 0)
    return FoundSomething;
  if (tally.planted == 0 || tally.caught != tally.planted)
    fault("a wrong expectation was not caught, so this run proves nothing");
  return AllAgree;
}

int main(int argc, char **argv) {
  std::string reason;
  try {
    return run({argv + 1, argv + argc});
  } catch (const Failure &failure) {
    reason = failure.reason;
  } catch (const std::exception &error) {
    reason = error.what();
  }
  (void)std::fflush(stdout);
  (void)std::fprintf(stderr, "gpu-check: %s\n", reason.c_str());
  return CouldNotRun;
}
