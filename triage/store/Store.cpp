#include "triage/store/Store.h"

#include "support/Text.h"
#include "triage/report/WriteUp.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

namespace fs = llvm::sys::fs;

/// The files that go with one reproducer, and so with no other.
constexpr StringRef generatedFiles[] = {
    "finding.json", "reproducer.mlir", "original.mlir",   "detail.txt",
    "test.mlir",    "test.cpp",        "spelled.mlir",    "swapped.mlir",
    "output.mlir",  fortranFile,       fortranCommandFile};

static Expected<json::Object> readObject(const Twine &path) {
  Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  Expected<json::Value> value = parseJson(*text);
  if (value && value->getAsObject())
    return std::move(*value->getAsObject());
  return createFileError(path, value ? createStringError("not a JSON object")
                                     : value.takeError());
}

/// `stem-N` and the extension, for the first N that is not taken.
static std::string unusedPath(const Twine &stem, StringRef extension = {}) {
  for (unsigned number = 1;; ++number)
    if (std::string path = (stem + "-" + Twine(number) + extension).str();
        !fs::exists(path) && !fs::is_symlink_file(path))
      return path;
}

/// Links are copied as links.
static Error copyTree(const std::string &from, const std::string &to) {
  using enum std::filesystem::copy_options;
  std::error_code error;
  std::filesystem::copy(from, to, recursive | copy_symlinks, error);
  return fileError("copying " + from + " to " + to, error);
}

/// Only what triage needs in order to see it again.
static json::Value toJSON(const Observation &observation) {
  const Fault &fault = observation.fault;
  return json::Object{{"culprit", asUtf8(fault.culprit)},
                      {"symptom", asUtf8(fault.symptom)},
                      {"oracle", fault.oracle},
                      {"pass", asUtf8(fault.pass)},
                      {"crash", fault.crash.has_value()},
                      {"input", toHex(fault.input)},
                      {"dialect", observation.dialect},
                      {"flags", toHex(observation.flags)},
                      {"target", asUtf8(observation.target)},
                      {"seenAfter", observation.seenAfter}};
}

static bool fromJSON(const json::Value &value, Observation &observation,
                     json::Path path) {
  Fault &fault = observation.fault;
  std::string input, flags;
  bool isCrash = false;
  json::ObjectMapper mapper(value, path);
  bool isValid =
      mapper && mapper.map("culprit", fault.culprit) &&
      mapper.map("symptom", fault.symptom) &&
      mapper.map("oracle", fault.oracle) && mapper.map("pass", fault.pass) &&
      mapper.map("crash", isCrash) && mapper.map("input", input) &&
      mapper.map("dialect", observation.dialect) &&
      mapper.map("flags", flags) && mapper.map("target", observation.target) &&
      mapper.map("seenAfter", observation.seenAfter);
  if (isCrash)
    fault.crash = Crash::Signal;
  return isValid && findOracle(fault.oracle) &&
         tryGetFromHex(input, fault.input) &&
         tryGetFromHex(flags, observation.flags);
}

void addPending(std::vector<Observation> &pending, const Observation &added) {
  // A pass's faults are told apart only by their inputs.
  auto key = [](const Observation &each) {
    return std::tuple(
        each.dialect, each.flags, each.fault.signature(),
        StringRef(each.fault.pass.empty() ? "" : each.fault.input.c_str()));
  };
  if (none_of(pending,
              [&](const Observation &each) { return key(each) == key(added); }))
    pending.push_back(added);
}

bool CampaignRecord::existsIn(const Twine &folder) {
  return fs::exists(folder + "/campaign.json") ||
         fs::is_directory(folder + "/findings");
}

Expected<CampaignRecord> CampaignRecord::read(StringRef folder,
                                              Complain complain) {
  // A path that starts with a dash would be a flag in a printed command.
  CampaignRecord record{.folder = (folder.starts_with("-") ? "./" : "") +
                                  folder.str()};
  std::string path = record.folder + "/campaign.json",
              findings = record.folder + "/findings";
  if (!existsIn(folder))
    return createStringError(
        folder + " is not a campaign folder: it has no campaign.json");

  Expected<json::Object> object = readObject(path);
  bool isOurs = fs::is_directory(findings);
  json::Path::Root root;
  if (!object) {
    record.damage = toString(object.takeError());
  } else if (Error error = checkFormatVersion(*object)) {
    return createFileError(path, std::move(error));
  } else if (json::Value value = json::Object(*object);
             fromJSON(value, record.statistics, root) &&
             json::ObjectMapper(value, root)
                 .mapOptional("pending", record.pending)) {
    isOurs = true;
  } else {
    isOurs &= object->getInteger("format").has_value();
    record.damage = "'" + path + "': " + toString(root.getError());
    record.statistics = {};
    record.pending.clear();
  }
  if (!isOurs)
    return createStringError(path + " is not a file of accfuzz's");
  if (fs::exists(findings))
    if (Error error =
            readFindings(findings, complain).moveInto(record.findings))
      return error;
  return record;
}

Finding *CampaignRecord::find(StringRef signature, StringRef sameAs) {
  for (auto key : {&Finding::signature, &Finding::sameAs})
    for (Finding &finding : findings)
      if (!(finding.*key).empty() &&
          is_contained({signature, sameAs}, finding.*key))
        return &finding;
  return nullptr;
}

Expected<std::unique_ptr<Store>> Store::open(StringRef name,
                                             Complain complain) {
  std::string folder = (name.starts_with("-") ? "./" : "") +
                       (name.size() > 1 ? name.rtrim('/') : name).str();
  // Before the lock, so that a folder that is refused gains no file.
  if (existsIn(folder))
    if (Error error = read(folder, [](const Twine &) {}).takeError())
      return error;
  if (Error error = makeFolder(folder + "/findings"))
    return error;
  int lock = -1;
  if (Error error =
          fileError(folder + "/lock",
                    fs::openFileForReadWrite(folder + "/lock", lock,
                                             fs::CD_OpenAlways, fs::OF_None)))
    return error;
  std::unique_ptr<Store> store(new Store(lock));
  // The kernel drops the lock with the process, so none is ever stale.
  if (fs::tryLockFile(lock))
    return createStringError(
        folder +
        " is in use by another accfuzz; wait for it or choose another --out");

  if (Error error = read(folder, complain)
                        .moveInto(static_cast<CampaignRecord &>(*store)))
    return error;
  std::string path = folder + "/campaign.json";
  if (!fs::exists(path)) {
    store->damage.clear();
  } else if (!store->damage.empty()) {
    std::string aside = unusedPath(folder + "/damaged-campaign", ".json");
    if (Error error = fileError(path, fs::rename(path, aside)))
      return error;
    store->damage += "; it is kept as " + aside;
  }
  if (Error error = store->saveStatistics())
    return error;
  return store;
}

Store::~Store() { close(lock); }

Error Store::add(Finding finding) {
  std::string draft = unusedPath(folder + "/.accfuzz-draft"),
              path = folder + "/findings/" + finding.name();
  if (Error error = makeFolder(draft))
    return error;
  llvm::scope_exit cleanUp(
      [&] { std::ignore = fs::remove_directories(draft); });
  std::map<std::string, std::string> files = finding.files;
  files["finding.json"] = prettyJson(finding.toJson());
  for (const auto &[name, contents] : files)
    if (Error error = writeFile(draft + "/" + name, contents))
      return error;
  Finding source = finding;
  finding.folder = draft;
  if (!source.folder.empty())
    if (Error error = keepNotes(finding, source))
      return error;

  // What is in the way could not be read. It may hold somebody's notes.
  if (fs::exists(path))
    if (Error error =
            fileError(path, fs::rename(path, unusedPath(folder + "/damaged-" +
                                                        finding.name()))))
      return error;
  if (Error error = fileError(path, fs::rename(draft, path)))
    return error;
  finding.folder = path;
  findings.push_back(std::move(finding));
  return Error::success();
}

Error Store::update(Finding &finding, function_ref<void()> change) const {
  Finding old = finding;
  change();
  json::Object before = old.toJson(), after = finding.toJson();
  if (before == after && old.files == finding.files)
    return Error::success();
  old.files["issue.md"] = writeIssue(old);
  finding.files["issue.md"] = writeIssue(finding);
  // Somebody has removed it while the campaign runs.
  if (!fs::exists(finding.folder))
    return Error::success();

  for (const auto &[name, contents] : finding.files) {
    std::string path = finding.folder + "/" + name;
    bool isOurs =
        old.files.contains(name)
            ? contents != old.files[name] &&
                  expectedToOptional(readFile(path)) == old.files[name]
            : !fs::exists(path);
    if (isOurs)
      if (Error error = writeFile(path, contents))
        return error;
  }
  std::string path = finding.folder + "/finding.json";
  Expected<json::Object> stored = readObject(path);
  if (!stored)
    return stored.takeError();
  for (const auto &[key, value] : after)
    if (!before.get(key) || *before.get(key) != value)
      (*stored)[key] = value;
  return writeFile(path, prettyJson(std::move(*stored)));
}

/// Copies what is not at `to` yet. A file that differs gets a number.
static Error mergeTree(const std::string &from, const std::string &to) {
  std::filesystem::path place(to);
  bool isFolder = fs::get_file_type(from, /*Follow=*/false) ==
                  fs::file_type::directory_file;
  if (isFolder && fs::is_directory(to)) {
    Expected<std::vector<std::string>> entries = listFolder(from);
    if (!entries)
      return entries.takeError();
    for (const std::string &entry : *entries)
      if (Error error = mergeTree(entry, to + entry.substr(from.size())))
        return error;
    return Error::success();
  }
  auto contentsOf = [](const std::string &path) {
    return fs::is_regular_file(path) ? expectedToOptional(readFile(path))
                                     : std::nullopt;
  };
  std::string path = to;
  for (unsigned number = 1; fs::exists(path) || fs::is_symlink_file(path);
       ++number) {
    if (!isFolder && contentsOf(path) == contentsOf(from))
      return Error::success();
    path = (place.parent_path() / place.stem()).string() + "-" +
           std::to_string(number) + place.extension().string();
  }
  return copyTree(from, path);
}

Error Store::keepNotes(Finding &stored, const Finding &copy) const {
  Expected<std::vector<std::string>> entries = listFolder(copy.folder);
  if (!entries)
    return entries.takeError();
  for (const std::string &entry : *entries) {
    std::string name = std::filesystem::path(entry).filename(),
                path = stored.folder + "/" + name;
    if (is_contained(generatedFiles, name))
      continue;
    bool isDraft = name == "issue.md" && copy.files.contains(name);
    if (isDraft && copy.files.at(name) == writeIssue(copy))
      continue;
    // An edited draft takes the place of one that nobody has touched.
    bool replaces =
        isDraft && expectedToOptional(readFile(path)) == writeIssue(stored);
    if (Error error = replaces ? writeFile(path, copy.files.at(name))
                               : mergeTree(entry, path))
      return error;
  }

  std::string path = stored.folder + "/finding.json";
  Expected<json::Object> ours = readObject(path),
                         theirs = readObject(copy.folder + "/finding.json");
  if (!ours || !theirs)
    return joinErrors(ours.takeError(), theirs.takeError());
  json::Object generated = copy.toJson(), before = *ours;
  for (StringRef annotation : {"function", "cause", "report"})
    generated.erase(annotation);
  for (const auto &[key, value] : *theirs) {
    std::string name = key.str();
    for (unsigned number = 1; ours->get(name) && *ours->get(name) != value;
         ++number)
      name = key.str() + "-" + std::to_string(number);
    if (!generated.get(key))
      (*ours)[name] = value;
  }
  return *ours == before ? Error::success()
                         : writeFile(path, prettyJson(std::move(*ours)));
}

Error Store::saveStatistics() const {
  std::string path = folder + "/campaign.json";
  json::Object object =
      expectedToOptional(readObject(path)).value_or(json::Object());
  json::Value fresh = toJSON(statistics);
  for (auto &[key, value] : *fresh.getAsObject())
    object[key] = std::move(value);
  object["format"] = formatVersion;
  object["pending"] = pending;
  return writeFile(path, prettyJson(std::move(object)));
}

} // namespace accfuzz
