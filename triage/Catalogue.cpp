#include "triage/Catalogue.h"

#include "corpus/Corpus.h"
#include "oracles/fortran/Flang.h"
#include "triage/Naming.h"
#include "triage/Store.h"
#include "llvm/Config/abi-breaking.h"

using namespace llvm;

namespace accfuzz {

void Catalogue::add(Finding entry, StringRef dialect) {
  if (entry.dialect == dialect) {
    if (!is_contained(map_range(entries, std::mem_fn(&Finding::signature)),
                      entry.signature))
      entries.push_back(std::move(entry));
  } else if (entry.severity == Severity::Crash ||
             entry.files.contains("reproducer.omp.mlir")) {
    // A crash is named by its function, whichever dialect gets there. Only a
    // fault in MLIR's core has several reproducers.
    elsewhere.push_back(std::move(entry));
  }
}

/// A packaged MLIR has assertions only in the overlay, and cannot show the
/// faults in `corpus/assertions`.
constexpr bool hasAssertionsThroughout = LLVM_ENABLE_ABI_BREAKING_CHECKS != 0;

void Catalogue::addBuiltIn(StringRef dialect) {
  std::map<StringRef, std::map<std::string, std::string>> folders;
  for (auto [path, contents] : embeddedCorpus())
    if (StringRef rest = path;
        rest.consume_front("findings/") ||
        (hasAssertionsThroughout && rest.consume_front("assertions/")))
      folders[rest.split('/').first][rest.split('/').second.str()] = contents;
  for (auto &[name, files] : folders) {
    Finding entry = cantFail(Finding::fromFiles(std::move(files)));
    // A fault in MLIR's core has a reproducer for each dialect that meets it.
    if (auto other =
            entry.files.extract("reproducer." + dialect.str() + ".mlir")) {
      entry.files["reproducer.mlir"] = std::move(other.mapped());
      entry.dialect = dialect;
    }
    add(std::move(entry), dialect);
  }
}

Error Catalogue::addFolder(StringRef folder, StringRef dialect,
                           Complain complain) {
  std::vector<Finding> findings;
  if (!CampaignRecord::existsIn(folder)) {
    if (Error error = readFindings(folder, complain).moveInto(findings))
      return error;
  } else if (Expected<CampaignRecord> campaign =
                 CampaignRecord::read(folder, complain)) {
    findings = std::move(campaign->findings);
  } else {
    return campaign.takeError();
  }
  for (Finding &finding : findings)
    add(std::move(finding), dialect);
  return Error::success();
}

std::vector<Finding> Catalogue::expire(const Examiner &examiner,
                                       bool runsFlang) {
  std::vector<Finding> tried, fixed;
  for (Finding &entry : std::exchange(entries, {}))
    (runsFlang || entry.oracle != flangOracle ? tried : entries)
        .push_back(std::move(entry));
  SmallVector<Examiner::Item> items;
  for (const Finding &entry : tried)
    items.push_back(
        {&entry.reproducer(), Plan::toShow(entry.oracle, entry.pass)});
  // A reproducer is reduced already, so its names can be read off it.
  examiner.judgeEachUnnamed(items, [&](size_t i, const Verdict &verdict) {
    bool stillFails = any_of(verdict.faults, [&](const Fault &fault) {
      return fault.isProvisional
                 ? mayBeKnown(examiner.session, tried[i].reproducer(), fault,
                              {tried[i].signature})
                 : fault.signature() == tried[i].signature;
    });
    (stillFails || verdict.failure ? entries : fixed).push_back(tried[i]);
  });
  return fixed;
}

const Finding *Catalogue::find(StringRef signature) const {
  for (const Finding &entry : concat<const Finding>(entries, elsewhere))
    if (entry.signature == signature)
      return &entry;
  return nullptr;
}

} // namespace accfuzz
