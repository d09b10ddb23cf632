#include "triage/report/Report.h"

#include "support/Text.h"
#include "triage/classify/Versions.h"
#include "triage/report/WriteUp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

std::string checkCommand(const Finding &finding) {
  return "accfuzz check " + shellQuoted(finding.folder + "/reproducer.mlir") +
         finding.checkFlags();
}

/// By value, so that an absent count reads as zero.
static void writeTargets(raw_ostream &out, Statistics statistics) {
  if (statistics.targets.empty())
    return;
  size_t width = 0;
  for (const auto &[target, row] : statistics.targets)
    width = std::max(width, target.size());
  auto padded = [&](StringRef name) {
    return left_justify(name, std::max<size_t>(width, 6));
  };
  out << padded("target")
      << formatv(" {0,12} {1,9} {2,7} {3,9} {4,9}\n", "cases", "a second",
                 "valid", "ops each", "skipped");
  for (auto &[target, row] : statistics.targets) {
    double cases = std::max<int64_t>(1, row["cases"]);
    out << padded(forTerminal(target))
        << formatv(
               " {0,12:N} {1,9:N} {2,7:P1} {3,9} {4,9:N}\n", row["cases"],
               static_cast<int64_t>(1e6 * row["cases"] /
                                    std::max<int64_t>(1, row["microseconds"])),
               row["valid"] / cases,
               row["ops"] ? formatv("{0:F1}", row["ops"] / cases).str() : "-",
               sum_of(make_second_range(statistics.skips[target])));
  }
  std::vector<std::string> weak;
  size_t reached = 0;
  for (auto &[op, row] : statistics.ops) {
    reached += row["valid"] > 0;
    if (row["valid"] * 10 < row["cases"] * 9 || !row["valid"])
      weak.push_back(
          formatv("{0} ({1} of {2})", op, row["valid"], row["cases"]));
  }
  if (!statistics.ops.empty())
    out << formatv("{0} of {1} ops reached in valid cases.", reached,
                   statistics.ops.size());
  if (reached > 0 && !weak.empty())
    out << " Under 90% valid: "
        << forTerminal(join(ArrayRef(weak).take_front(8), ", "))
        << (weak.size() > 8 ? formatv(" and {0} more.", weak.size() - 8).str()
                            : ".");
  if (statistics.coverable)
    out << formatv(" {0:N} of {1:N} edges covered.", statistics.coverage,
                   statistics.coverable);
  out << "\n\n";
}

static void writeDisagreements(raw_ostream &out, const Statistics &statistics) {
  std::vector<std::pair<int64_t, StringRef>> rows;
  for (const auto &[target, row] : statistics.disagreements)
    for (const auto &[how, count] : row)
      rows.emplace_back(count, how);
  if (rows.empty())
    return;
  sort(rows, std::greater());
  constexpr size_t shown = 12;
  out << "Where the tools disagree, which is no fault in itself:\n";
  for (auto [count, how] : ArrayRef(rows).take_front(shown))
    out << formatv("{0,9:N} cases  {1}\n", count, forTerminal(how));
  if (rows.size() > shown)
    out << formatv("The HTML and JSON reports have {0} more.\n",
                   rows.size() - shown);
  out << "\n";
}

void writeTextReport(raw_ostream &out, const CampaignRecord &record) {
  writeTargets(out, record.statistics);
  writeDisagreements(out, record.statistics);
  for (const Finding &finding : record.findings) {
    out << formatv("{0,-12} {1,-5} {2}\n", nameOf(finding.severity),
                   finding.known ? "known" : "new",
                   forTerminal(finding.signature));
    std::string margin(19, ' '),
        notes = "reach: " + nameOf(finding.reach).str();
    if (!finding.ops.empty())
      notes += "; on " + *finding.ops.begin();
    if (finding.ops.size() > 1)
      notes += formatv(" and {0} more", finding.ops.size() - 1);
    if (finding.stockResult != "shown" && !finding.command.empty())
      notes += "; " + finding.stockResult;
    if (!finding.versions.empty())
      notes += "\nversions: " + describe(finding.versions);
    out << forTerminal(notes, margin) << "\n"
        << forTerminal(checkCommand(finding), margin) << "\n";
  }
  size_t known =
      count_if(record.findings, [](const Finding &each) { return each.known; });
  out << formatv(
      "{0}{1} finding{2}: {3} new, {4} known. Stored in {5}/findings.\n",
      record.findings.empty() ? "" : "\n", record.findings.size(),
      record.findings.size() == 1 ? "" : "s", record.findings.size() - known,
      known, forTerminal(record.folder));
  if (!record.pending.empty())
    out << forTerminal(formatv("Waiting for triage: {0}. Resume the campaign, "
                               "or finish them with\n"
                               "    accfuzz triage {1} --out {1}{2}",
                               record.pending.size(),
                               shellQuoted(record.folder),
                               requoted(record.pending[0].flags))
                           .str())
        << "\n";
}

void writeJsonReport(raw_ostream &out, const CampaignRecord &record) {
  json::Array findings;
  for (const Finding &finding : record.findings) {
    json::Object object = finding.toJson();
    object["folder"] = asUtf8(finding.folder);
    object["reproducer"] = asUtf8(finding.reproducer());
    findings.push_back(std::move(object));
  }
  out << prettyJson(json::Object{{"format", formatVersion},
                                 {"findings", std::move(findings)},
                                 {"pending", record.pending.size()},
                                 {"statistics", record.statistics}});
}

static json::Value sarifResult(const Finding &finding) {
  std::string path = finding.folder + "/reproducer.mlir";
  std::string uri = path[0] == '/' ? "file://" : "";
  for (char c : path)
    uri += isAlnum(c) || StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + toHex(StringRef(&c, 1));

  // In a SARIF message, brackets make links and braces make placeholders.
  std::string message = absl::StrReplaceAll(
      finding.signature + "\n" + finding.detail,
      {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}});
  json::Object location{{"artifactLocation", json::Object{{"uri", uri}}},
                        {"region", json::Object{{"startLine", 1}}}};
  return json::Object{
      {"ruleId", nameOf(finding.severity)},
      {"level", finding.severity == Severity::Cosmetic ? "note"
                : finding.reach == Reach::Builders     ? "error"
                                                       : "warning"},
      {"baselineState", finding.known ? "unchanged" : "new"},
      {"message", json::Object{{"text", asUtf8(message)}}},
      {"locations",
       json::Array{json::Object{{"physicalLocation", std::move(location)}}}},
      {"partialFingerprints",
       json::Object{{"signature/v1", asUtf8(finding.signature)}}}};
}

void writeSarifReport(raw_ostream &out, const CampaignRecord &record) {
  json::Array results, rules;
  std::set<Severity> severities;
  for (const Finding &finding : record.findings) {
    results.push_back(sarifResult(finding));
    if (severities.insert(finding.severity).second)
      rules.push_back(
          json::Object{{"id", nameOf(finding.severity)},
                       {"shortDescription",
                        json::Object{{"text", describe(finding.severity)}}}});
  }
  json::Object driver{{"name", "accfuzz"},
                      {"version", ACCFUZZ_VERSION},
                      {"rules", std::move(rules)}};
  json::Object run{{"tool", json::Object{{"driver", std::move(driver)}}},
                   {"results", std::move(results)}};
  out << prettyJson(json::Object{{"version", "2.1.0"},
                                 {"runs", json::Array{std::move(run)}}});
}

} // namespace accfuzz
