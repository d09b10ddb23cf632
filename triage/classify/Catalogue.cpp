#include "triage/classify/Catalogue.h"

#include "corpus/Corpus.h"
#include "triage/classify/Naming.h"
#include "triage/store/Store.h"
#include "llvm/Config/abi-breaking.h"

using namespace llvm;

namespace accfuzz {

void Catalogue::add(Finding entry, StringRef dialect) {
  if (entry.dialect == dialect) {
    if (!is_contained(map_range(entries, std::mem_fn(&Finding::signature)),
                      entry.signature))
      entries.push_back(std::move(entry));
  } else if (entry.severity == Severity::Crash || entry.isInCore()) {
    // A crash is named by its function, whichever dialect gets there.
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

std::vector<Catalogue::Expired> Catalogue::replay(const Examiner &examiner,
                                                  bool withFortran) {
  std::vector<Finding> tried;
  for (Finding &entry : std::exchange(entries, {}))
    (withFortran || !entry.needsFortran() ? tried : entries)
        .push_back(std::move(entry));
  SmallVector<Examiner::Item> items;
  for (const Finding &entry : tried)
    items.push_back(
        {&entry.reproducer(), Plan::toShow(entry.oracle, entry.pass)});
  std::vector<Expired> expired;
  for (auto [entry, verdict] : zip(tried, examiner.judgeEach(items))) {
    Expired now{entry.signature, {}};
    bool stillFails = false;
    // A reproducer is reduced already, so its signature can be read off it.
    for (const Fault &fault : verdict.faults) {
      std::vector<std::string> signatures =
          possibleSignatures(fault, examiner.session.dialect.passRules);
      stillFails |= is_contained(signatures, entry.signature);
      now.nowShows.push_back(signatures[0]);
    }
    if (stillFails || verdict.failure)
      entries.push_back(entry);
    else
      expired.push_back(std::move(now));
  }
  return expired;
}

const Finding *Catalogue::find(StringRef signature) const {
  for (const Finding &entry : concat<const Finding>(entries, elsewhere))
    if (entry.signature == signature)
      return &entry;
  return nullptr;
}

} // namespace accfuzz
