#include "benchmarks/Bench.h"
#include "benchmarks/compare/Causes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace accfuzz::bench {

/// A figure that could not be had is a division by zero.
static std::string show(const char *format, double figure) {
  return std::isfinite(figure) ? formatv(format, figure).str() : "-";
}

static std::string showTime(double seconds) {
  return std::isinf(seconds) ? "not found" : show("{0:F1} s", seconds);
}

static std::string eachRun(const Contender &contender,
                           function_ref<std::string(const Run &)> figure) {
  return join(map_range(contender.runs, figure), "; ");
}

static double validRate(const Run &run) {
  return 1e6 * run.count("roundtrip", "valid") /
         run.count("roundtrip", "microseconds");
}

static double share(const Run &run, StringRef part, StringRef whole) {
  return static_cast<double>(run.statistics.total(part)) /
         run.statistics.total(whole);
}

/// The peak in each quarter of the run, which shows whether it is flat.
static std::string showMemory(const Run &run) {
  std::array<int64_t, 4> peaks = {};
  for (const Statistics::Moment &moment : run.statistics.timeline) {
    int64_t &peak =
        peaks[std::min(3.0, 4 * moment.seconds / run.statistics.seconds)];
    peak = std::max(peak, moment.megabytes);
  }
  return peaks[3] ? join(map_range(peaks, itostr), ", ") : "-";
}

static std::string mainTable(ArrayRef<Contender> contenders,
                             const Causes &causes) {
  std::vector<Row> rows{{"Measure"}};
  for (const Contender &contender : contenders)
    rows[0].push_back(contender.name);
  auto add = [&](const char *label,
                 function_ref<std::string(const Run &)> figure) {
    rows.push_back({label});
    for (const Contender &contender : contenders)
      rows.back().push_back(eachRun(contender, figure));
  };

  add("seconds",
      [](const Run &run) { return show("{0:F0}", run.statistics.seconds); });
  add("CPU-seconds",
      [](const Run &run) { return show("{0:F0}", run.cpuSeconds); });
  add("distinct confirmed causes",
      [&](const Run &run) { return utostr(causes.times(run).size()); });
  add("time to find the cause of every `syntax` and `verifier` sample",
      [&](const Run &run) {
        double last = 0;
        for (const Causes::Sample &sample : causes.samples)
          last = std::max(last, causes.timeToFind(sample, run));
        return causes.samples.empty() ? "-" : showTime(last);
      });
  add("reports that repeat a cause", [&](const Run &run) {
    size_t others = causes.times(run).size() + causes.unconfirmed(run).size() +
                    run.notReproduced;
    // One crash file can show two faults.
    return formatv("{0} of {1}", run.reports - std::min(run.reports, others),
                   run.reports)
        .str();
  });
  add("reports that are unconfirmed, or do not reproduce", [&](const Run &run) {
    return utostr(causes.unconfirmed(run).size() + run.notReproduced);
  });
  add("valid cases in the custom round trip", [](const Run &run) {
    return show("{0:P2}", run.count("roundtrip", "valid") /
                              run.count("roundtrip", "cases"));
  });
  add("those in a CPU-second, and their mean size", [](const Run &run) {
    return show("{0:F0}", validRate(run)) +
           show(" of {0:F1} ops", run.opsPerValidCase);
  });
  if (contenders.size() > 1) {
    Row ratios;
    for (auto [theirs, ours] :
         zip_equal(contenders.front().runs, contenders.back().runs))
      ratios.push_back(show("{0:F1}", validRate(ours) / validRate(theirs)) +
                       show(" ({0:F1} in ops)",
                            validRate(ours) * ours.opsPerValidCase /
                                validRate(theirs) / theirs.opsPerValidCase));
    rows.push_back({"that rate over the baseline's", "1", join(ratios, "; ")});
  }
  for (const auto &[label, ours] : contenders.back().otherFigures) {
    rows.push_back({label});
    for (const Contender &contender : contenders)
      rows.back().push_back(contender.otherFigures.contains(label)
                                ? contender.otherFigures.at(label)
                                : "-");
  }
  add("MB of the largest worker, in each quarter of the run", showMemory);
  return markdownTable(rows);
}

static std::string lossTable(const Contender &ours) {
  std::vector<Row> rows{{"Loss", ours.name}};
  auto add = [&](const char *label, const char *format,
                 function_ref<double(const Run &)> figure) {
    rows.push_back({label, eachRun(ours, [&](const Run &run) {
                      return show(format, figure(run));
                    })});
  };
  add("restarts of a worker", "{0:F0}",
      [](const Run &run) { return run.statistics.total("restarts"); });
  add("cases that crash", "{0:P1}",
      [](const Run &run) { return share(run, "crashes", "cases"); });
  add("workers' time on replaying the corpus after a start", "{0:P1}",
      [](const Run &run) {
        return share(run, "restartMicroseconds", "microseconds");
      });
  add("workers' time on cases that a fault cut short", "{0:P1}",
      [](const Run &run) {
        return share(run, "knownMicroseconds", "microseconds");
      });
  add("CPU time outside the workers: start-up, triage and reduction", "{0:P1}",
      [](const Run &run) {
        return 1 - run.statistics.total("microseconds") / 1e6 / run.cpuSeconds;
      });
  return markdownTable(rows);
}

static std::string sampleTable(ArrayRef<Contender> contenders,
                               const Causes &causes) {
  std::vector<Row> rows{{"Sample"}};
  for (const Contender &contender : contenders)
    rows[0].push_back(contender.name);
  for (const Causes::Sample &sample : causes.samples) {
    rows.push_back({codeSpan(sample.file)});
    for (const Contender &contender : contenders)
      rows.back().push_back(eachRun(contender, [&](const Run &run) {
        return showTime(causes.timeToFind(sample, run));
      }));
  }
  return markdownTable(rows);
}

static std::string targetTable(const Contender &ours) {
  Statistics sum;
  for (const Run &run : ours.runs)
    sum.addCounts(run.statistics);
  std::vector<Row> rows{{"Target", "Cases a CPU-second", "Ops a case", "Valid",
                         "Share of CPU time"}};
  for (auto &[target, counts] : sum.targets) {
    double cases = counts["cases"], microseconds = counts["microseconds"];
    rows.push_back({codeSpan(target),
                    show("{0:F0}", 1e6 * cases / microseconds),
                    counts["ops"] ? show("{0:F1}", counts["ops"] / cases) : "-",
                    show("{0:P1}", counts["valid"] / cases),
                    show("{0:P1}", microseconds / sum.total("microseconds"))});
  }
  return markdownTable(rows);
}

static std::string unconfirmedList(ArrayRef<Contender> contenders,
                                   const Causes &causes) {
  std::set<std::string> items;
  for (const Contender &contender : contenders)
    for (const Run &run : contender.runs)
      for (const std::string &signature : causes.unconfirmed(run))
        items.insert("- " + contender.name + ": " + codeSpan(signature) + "\n");
  return items.empty()
             ? "Every finding is in the catalogue.\n"
             : "Findings that are not in the catalogue:\n\n" + join(items, "");
}

std::string writeTables(ArrayRef<Contender> contenders, const Causes &causes) {
  return join(Row{mainTable(contenders, causes),
                  sampleTable(contenders, causes), lossTable(contenders.back()),
                  targetTable(contenders.back()),
                  unconfirmedList(contenders, causes)},
              "\n");
}

} // namespace accfuzz::bench
