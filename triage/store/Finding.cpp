#include "triage/store/Finding.h"

#include "corpus/Corpus.h"
#include "oracles/Oracle.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace accfuzz {

/// The keys that may be absent, which is the same as empty.
constexpr std::pair<StringLiteral, std::string Finding::*> optionalTexts[] = {
    {"detail", &Finding::detail},     {"before", &Finding::before},
    {"after", &Finding::after},       {"mlir", &Finding::mlirVersion},
    {"command", &Finding::command},   {"stock", &Finding::stockResult},
    {"function", &Finding::function}, {"cause", &Finding::cause},
    {"report", &Finding::report},     {"pass", &Finding::pass},
    {"flags", &Finding::flags},       {"sameAs", &Finding::sameAs}};

std::string Finding::name() const {
  std::string slug;
  StringRef words = signature;
  words.consume_front("custom<");
  words.consume_front("mlir::");
  for (char c : words) {
    if (isAlnum(c))
      slug += c;
    else if (slug.size() >= 32)
      break;
    else if (!slug.empty() && slug.back() != '-')
      slug += '-';
  }
  return formatv("{0}-{1:x-8}", StringRef(slug).take_front(56).rtrim('-'),
                 static_cast<uint32_t>(xxh3_64bits(signature)));
}

static bool fromJSON(const json::Value &value, Layout &layout,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.mapOptional("operands", layout.operands) &&
         mapper.mapOptional("regions", layout.regions);
}

Ported Finding::reproducerFor(const Grammar &grammar) const {
  // A finding that names no layouts has those of the catalogue.
  static const Layouts usual =
      cantFail(json::parse<Layouts>(embeddedCorpus().at("layouts.json")));
  return port(reproducer(), layouts.empty() ? usual : layouts, grammar);
}

bool Finding::needsFortran() const {
  return findOracle(oracle)->needs == Oracle::Fortran;
}

bool Finding::isInCore() const {
  return count_if(make_first_range(files), [](StringRef name) {
           return name.starts_with("reproducer.") && name.ends_with(".mlir");
         }) > 1;
}

std::string Finding::checkFlags() const {
  // Another campaign may have stored anything as its flags.
  if (!pass.empty())
    return requoted(flags) + " --pass " + shellQuoted(pass);
  return requoted(flags) +
         (findOracle(oracle)->judgesFiles ? "" : " --oracle " + oracle);
}

json::Object Finding::toJson() const {
  json::Object object{{"format", formatVersion},
                      {"signature", asUtf8(signature)},
                      {"oracle", oracle},
                      {"dialect", dialect},
                      {"severity", nameOf(severity)},
                      {"reach", nameOf(reach)},
                      {"known", known},
                      {"ops", json::Array(map_range(ops, asUtf8))},
                      {"foundAfter", std::round(foundAfter * 4) / 4}};
  for (auto [key, member] : optionalTexts)
    if (!(this->*member).empty())
      object[key] = asUtf8(this->*member);
  if (!versions.empty())
    object["versions"] = jsonTexts(versions);
  if (!states.empty())
    object["states"] = jsonTexts(states);
  json::Object byOp;
  for (const auto &[op, layout] : layouts)
    byOp[asUtf8(op)] = json::Object{
        {"operands", json::Array(map_range(layout.operands, asUtf8))},
        {"regions", json::Array(map_range(layout.regions, asUtf8))}};
  if (!byOp.empty())
    object["layouts"] = std::move(byOp);
  return object;
}

Error checkFormatVersion(const json::Object &object) {
  if (int64_t version = object.getInteger("format").value_or(0);
      version > formatVersion)
    return createStringError(
        std::errc::not_supported, "%s",
        formatv(
            "has format {0}, and this accfuzz reads up to {1}; use a newer one",
            version, formatVersion)
            .str()
            .c_str());
  return Error::success();
}

Expected<Finding> Finding::fromFiles(std::map<std::string, std::string> files) {
  if (!files.contains("finding.json"))
    return createStringError("finding.json is missing");
  Expected<json::Value> value = parseJson(files["finding.json"]);
  if (!value)
    return createStringError("finding.json: " + toString(value.takeError()));

  Finding finding{.dialect = "acc"};
  std::string severity, reach = "builders";
  std::vector<std::string> ops;
  json::Path::Root root("finding.json");
  json::ObjectMapper mapper(*value, root);
  if (mapper)
    if (Error error = checkFormatVersion(*value->getAsObject()))
      return error;
  bool isValid = mapper && mapper.map("signature", finding.signature) &&
                 mapper.map("oracle", finding.oracle) &&
                 mapper.map("severity", severity) &&
                 mapper.mapOptional("dialect", finding.dialect) &&
                 mapper.mapOptional("reach", reach) &&
                 mapper.mapOptional("known", finding.known) &&
                 mapper.mapOptional("ops", ops) &&
                 mapper.mapOptional("versions", finding.versions) &&
                 mapper.mapOptional("states", finding.states) &&
                 mapper.mapOptional("layouts", finding.layouts) &&
                 mapper.mapOptional("foundAfter", finding.foundAfter);
  for (auto [key, member] : optionalTexts)
    isValid = isValid && mapper.mapOptional(key, finding.*member);
  if (!isValid)
    return root.getError();
  if (!severityNamed(severity) || !reachNamed(reach) ||
      !findOracle(finding.oracle))
    return createStringError("finding.json: unknown severity, reach or oracle");
  if (!files.contains("reproducer.mlir"))
    return createStringError("reproducer.mlir is missing");
  // To MLIR an empty file is an empty module.
  if (StringRef(files["reproducer.mlir"]).trim().empty())
    files["reproducer.mlir"] = "module {}\n";
  finding.severity = *severityNamed(severity);
  finding.reach = *reachNamed(reach);
  finding.ops.insert(ops.begin(), ops.end());
  files.erase("finding.json");
  finding.files = std::move(files);
  return finding;
}

void sortFindings(std::vector<Finding> &findings) {
  std::ranges::sort(findings, {}, [](const Finding &finding) {
    return std::tie(finding.severity, finding.signature);
  });
}

Expected<Finding> readFinding(StringRef folder) {
  Expected<std::vector<std::string>> paths = listFolder(folder);
  if (!paths)
    return paths.takeError();
  std::map<std::string, std::string> files;
  for (const std::string &path : *paths)
    if (sys::fs::is_regular_file(path))
      if (Error error =
              readFile(path).moveInto(files[sys::path::filename(path).str()]))
        return error;
  Expected<Finding> finding = Finding::fromFiles(std::move(files));
  if (finding)
    finding->folder = folder;
  return finding;
}

Expected<std::vector<Finding>> readFindings(const Twine &folder,
                                            Complain complain) {
  Expected<std::vector<std::string>> entries = listFolder(folder);
  if (!entries)
    return entries.takeError();
  std::vector<Finding> findings;
  for (const std::string &entry : *entries) {
    if (sys::fs::is_regular_file(entry) ||
        sys::path::filename(entry).starts_with("."))
      continue;
    Expected<Finding> finding = readFinding(entry);
    if (finding) {
      findings.push_back(std::move(*finding));
      continue;
    }
    if (Error error = handleErrors(
            finding.takeError(), [&](const ErrorInfoBase &why) -> Error {
              if (why.convertToErrorCode() == std::errc::not_supported)
                return createStringError(entry + " " + why.message());
              complain("cannot read " + entry + ": " + why.message());
              return Error::success();
            }))
      return error;
  }
  return findings;
}

} // namespace accfuzz
