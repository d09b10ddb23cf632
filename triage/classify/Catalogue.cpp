#include "triage/classify/Catalogue.h"

#include "corpus/Corpus.h"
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

std::map<std::string, Replayed> Catalogue::expire(const Examiner &examiner,
                                                  bool withFortran) {
  std::vector<Finding> tried;
  for (Finding &entry : std::exchange(entries, {}))
    (withFortran || !entry.needsFortran() ? tried : entries)
        .push_back(std::move(entry));
  std::map<std::string, Replayed> results;
  for (auto [entry, result] : zip(tried, replay(examiner, tried))) {
    results[entry.signature] = result;
    if (result.state == Replayed::Fails || result.state == Replayed::Unknown)
      entries.push_back(entry);
  }
  return results;
}

const Finding *Catalogue::find(StringRef signature) const {
  for (const Finding &entry : concat<const Finding>(entries, elsewhere))
    if (entry.signature == signature)
      return &entry;
  return nullptr;
}

} // namespace accfuzz
