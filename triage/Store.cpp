#include "triage/Store.h"

#include "triage/Files.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace accfuzz {

static Error check(const Twine &path, std::error_code error) {
  return error ? createFileError(path, error) : Error::success();
}

bool CampaignRecord::existsIn(const Twine &folder) {
  return fs::exists(folder + "/campaign.json");
}

Expected<CampaignRecord> CampaignRecord::read(StringRef folder, Warn warn) {
  CampaignRecord record{.folder = folder.str()};
  std::string path = record.folder + "/campaign.json";
  if (!existsIn(folder) && !fs::is_directory(folder + "/findings"))
    return createStringError(
        folder + " is not a campaign folder: it has no campaign.json");

  Expected<std::string> text = readFile(path);
  Expected<json::Value> value = text ? json::parse(*text) : text.takeError();
  json::Path::Root root;
  if (value && value->getAsObject())
    if (Error error = checkFormatVersion(*value->getAsObject()))
      return createFileError(path, std::move(error));
  if (!value || !fromJSON(*value, record.statistics, root)) {
    warn("skipping the statistics in " + path + ": " +
         toString(value ? root.getError() : value.takeError()));
    record.statistics = {};
  }

  if (fs::exists(folder + "/findings"))
    if (Error error =
            readFindings(folder + "/findings", warn).moveInto(record.findings))
      return error;
  return record;
}

Finding *CampaignRecord::find(StringRef signature) {
  for (Finding &finding : findings)
    if (finding.signature == signature)
      return &finding;
  return nullptr;
}

std::string CampaignRecord::folderOf(const Finding &finding) const {
  return folder + "/findings/" +
         (finding.storedAs.empty() ? finding.name() : finding.storedAs);
}

Expected<std::unique_ptr<Store>> Store::open(StringRef folder, Warn warn) {
  if (folder.size() > 1)
    folder = folder.rtrim('/');
  bool exists = existsIn(folder) || fs::exists(folder + "/findings");
  if (Error error = check(folder, fs::create_directories(folder)))
    return error;
  int lock = -1;
  if (Error error =
          check(folder + "/lock", fs::openFileForWrite(folder + "/lock", lock,
                                                       fs::CD_OpenAlways)))
    return error;
  std::unique_ptr<Store> store(new Store(lock));
  // The kernel drops the lock with the process, so none is ever stale.
  if (fs::tryLockFile(lock))
    return createStringError(
        folder +
        " is in use by another accfuzz; wait for it or choose another --out");

  store->folder = folder;
  if (exists)
    if (Error error =
            read(folder, warn).moveInto(static_cast<CampaignRecord &>(*store)))
      return error;
  if (Error error = store->saveStatistics())
    return error;
  if (Error error = check(folder, fs::create_directories(folder + "/findings")))
    return error;
  return store;
}

Store::~Store() { close(lock); }

Error Store::add(Finding finding) {
  finding.storedAs.clear();
  std::string draft = folder + "/finding.partial", path = folderOf(finding);
  std::ignore = fs::remove_directories(draft);
  if (Error error = check(draft, fs::create_directories(draft)))
    return error;
  std::map<std::string, std::string> files = finding.files;
  files["finding.json"] = prettyJson(finding.toJson());
  for (const auto &[name, contents] : files)
    if (Error error = writeFile(draft + "/" + name, contents)) {
      std::ignore = fs::remove_directories(draft);
      return error;
    }

  // What is in the way was skipped as damaged. It may hold somebody's notes.
  if (fs::exists(path)) {
    SmallString<128> aside;
    fs::createUniquePath(folder + "/damaged-" + finding.name() + "-%%%%", aside,
                         /*MakeAbsolute=*/false);
    if (Error error = check(path, fs::rename(path, aside)))
      return error;
  }
  if (Error error = check(path, fs::rename(draft, path)))
    return error;
  findings.push_back(std::move(finding));
  return Error::success();
}

Error Store::update(const Finding &finding) const {
  return writeFile(folderOf(finding) + "/finding.json",
                   prettyJson(finding.toJson()));
}

Error Store::saveStatistics() const {
  json::Value value = toJSON(statistics);
  (*value.getAsObject())["format"] = formatVersion;
  return writeFile(folder + "/campaign.json", prettyJson(value));
}

} // namespace accfuzz
