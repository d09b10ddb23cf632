#include "benchmarks/compare/Causes.h"

#include "benchmarks/Bench.h"
#include "support/Files.h"
#include "support/Text.h"
#include "triage/store/Finding.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz::bench {

Causes::Causes(const std::string &catalogue) {
  for (const Finding &entry : orFail(readFindings(catalogue, warn)))
    if (!entry.cause.empty())
      bySignature[entry.signature] = entry.function + "\n" + entry.cause;

  std::string cases = checkout + "/tests/cases",
              index = orFail(readFile(cases + "/index.tsv")), paths;
  for (StringRef line : split(index, '\n')) {
    auto [file, rest] = line.split('\t');
    if (file.starts_with("faults/") &&
        is_contained({"syntax", "verifier"}, rest.split('\t').first))
      paths += " " + shellQuoted(file);
  }
  for (Checked &checked : check(cases, paths)) {
    if (checked.signatures.empty())
      warn(checked.file + " shows no fault in this MLIR, and is left out");
    else
      samples.push_back({checked.file, std::move(checked.signatures)});
  }
}

std::string Causes::causeOf(const std::string &signature) const {
  return isConfirmed(signature) ? bySignature.at(signature) : signature;
}

std::vector<double> Causes::times(const Run &run) const {
  std::set<std::string> seen;
  std::vector<double> times;
  for (const auto &[signature, seconds] : run.sightings)
    if (isConfirmed(signature) && seen.insert(causeOf(signature)).second)
      times.push_back(seconds);
  return times;
}

std::vector<std::string> Causes::unconfirmed(const Run &run) const {
  std::vector<std::string> signatures;
  for (const Run::Sighting &sighting : run.sightings)
    if (!isConfirmed(sighting.signature))
      signatures.push_back(sighting.signature);
  return signatures;
}

double Causes::timeToFind(const Sample &sample, const Run &run) const {
  double last = 0;
  for (const std::string &signature : sample.signatures) {
    auto first = find_if(run.sightings, [&](const Run::Sighting &sighting) {
      return causeOf(sighting.signature) == causeOf(signature);
    });
    if (first == run.sightings.end())
      return std::numeric_limits<double>::infinity();
    last = std::max(last, first->seconds);
  }
  return last;
}

} // namespace accfuzz::bench
