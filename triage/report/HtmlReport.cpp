/// One self-contained page, with no scripts and no requests.

#include "support/Text.h"
#include "triage/classify/Versions.h"
#include "triage/report/Report.h"
#include "triage/report/WriteUp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

constexpr StringLiteral head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>accfuzz report</title>
<style>
:root { color-scheme: light dark; --line: #8884; --accent: #2f6fde; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 66rem; margin: 1.5rem auto; padding: 0 1rem; }
h2 { margin: 1.6rem 0 .4rem; font-size: 1.15rem; }
code, pre { font: 13px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
pre { background: #8881; padding: .6rem; border-radius: 4px; white-space: pre-wrap; margin: .4rem 0; }
details { border-top: 1px solid var(--line); padding: .35rem 0; }
details p { margin: .4rem 0; }
summary { cursor: pointer; }
del { background: #e5484d55; text-decoration: none; }
ins { background: #30a46c55; text-decoration: none; }
.tag { font-size: 12px; border: 1px solid var(--line); border-radius: 9px; padding: 0 .45rem; white-space: nowrap; }
.new { background: #d13438; color: white; }
.charts { display: flex; flex-wrap: wrap; gap: 1rem; }
.charts figure { flex: 1 1 20rem; margin: 0; }
svg text { font-size: 11px; fill: currentColor; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; }
th, td { border: 1px solid var(--line); padding: .1rem .6rem; text-align: right; }
th[scope=row] { text-align: left; font-weight: normal; }
td.reached { background: #30a46c33; }
td.missed { background: #e5484d44; }
</style>
)";

static std::string escaped(StringRef text) {
  std::string result;
  raw_string_ostream stream(result);
  printHTMLEscaped(asUtf8(text), stream);
  return result;
}

static void writeChart(raw_ostream &out, const Statistics &statistics,
                       StringRef title, int64_t Statistics::Moment::*measure) {
  int64_t top = 1;
  for (const Statistics::Moment &moment : statistics.timeline)
    top = std::max(top, moment.*measure);
  double end = std::max(1.0, statistics.timeline.back().seconds);
  out << formatv(
      "<figure><figcaption>{0}</figcaption><svg viewBox='0 0 500 130' "
      "role='img' "
      "aria-label='{0} over time'><path d='M50 10V110H495' fill='none' "
      "stroke='#888'/>"
      "<text x='45' y='16' text-anchor='end'>{1:N}</text>"
      "<text x='45' y='112' text-anchor='end'>0</text>"
      "<text x='495' y='125' text-anchor='end'>{2:F0} s</text>"
      "<polyline fill='none' stroke='#2f6fde' stroke-width='2' points='50,110",
      title, top, end);
  for (const Statistics::Moment &moment : statistics.timeline)
    out << formatv(" {0:F1},{1:F1}", 50 + 445 * moment.seconds / end,
                   110 - 100.0 * (moment.*measure) / top);
  out << "'/></svg></figure>\n";
}

/// Both sides, with what lies between their common start and end marked.
static void writeDifference(raw_ostream &out, StringRef before,
                            StringRef after) {
  size_t start = std::ranges::mismatch(before, after).in1 - before.begin(),
         end = 0;
  while (start + end < std::min(before.size(), after.size()) &&
         before.rbegin()[end] == after.rbegin()[end])
    ++end;
  auto side = [&](StringRef text, StringRef tag) {
    if (text.empty())
      return formatv("<{0}>absent</{0}>", tag).str();
    return formatv("{0}<{1}>{2}</{1}>{3}", escaped(text.take_front(start)), tag,
                   escaped(text.drop_front(start).drop_back(end)),
                   escaped(text.take_back(end)))
        .str();
  };
  out << "<pre>meant " << side(before, "del") << "\ngot   "
      << side(after, "ins") << "</pre>\n";
}

static void writeFinding(raw_ostream &out, const Finding &finding,
                         bool isOpen) {
  out << formatv(
      "<details{0}><summary><code>{1}</code> <span class='tag {2}'>{2}</span> "
      "<span class='tag'>{3}</span></summary>\n<p>{4}",
      isOpen ? " open" : "", escaped(finding.signature),
      finding.known ? "known" : "new", nameOf(finding.reach),
      describe(finding.reach));
  if (!finding.ops.empty())
    out << " Seen on <code>" << escaped(join(finding.ops, ", ")) << "</code>.";
  if (!finding.versions.empty())
    out << " Versions: " << escaped(describe(finding.versions)) << ".";
  if (!finding.cause.empty())
    out << " Cause, in <code>" << escaped(finding.function)
        << "</code>: " << escaped(finding.cause);
  if (!finding.report.empty())
    out << " Reported at <code>" << escaped(finding.report) << "</code>.";
  out << "</p>\n<pre>" << escaped(finding.reproducer()) << "</pre>\n<pre>"
      << escaped(finding.detail) << "</pre>\n";
  if (finding.before != finding.after)
    writeDifference(out, finding.before, finding.after);
  out << "<pre>" << escaped(checkCommand(finding));
  if (!finding.command.empty())
    out << "\n"
        << escaped(finding.command) << "  # " << escaped(finding.stockResult);
  out << "</pre></details>\n";
}

/// A table with every column that some row has. Zero is marked as a gap.
static void writeTable(raw_ostream &out, StringRef title,
                       const Statistics::Table &table, bool marksGaps) {
  std::set<std::string> columns;
  for (const auto &[name, row] : table)
    for (const auto &[column, count] : row)
      columns.insert(column);
  if (columns.empty())
    return;
  out << "<h2>" << title << "</h2>\n<div class='scroll'><table><tr><td>";
  for (const std::string &column : columns)
    out << "<th scope='col'>" << escaped(column);
  for (const auto &[name, row] : table) {
    out << "\n<tr><th scope='row'><code>" << escaped(name) << "</code>";
    for (const std::string &column : columns) {
      int64_t count = row.contains(column) ? row.at(column) : 0;
      out << formatv("<td{0}>{1:N}",
                     !marksGaps ? ""
                     : count    ? " class='reached'"
                                : " class='missed'",
                     count);
    }
  }
  out << "\n</table></div>\n";
}

static Statistics::Table transposed(const Statistics::Table &table) {
  Statistics::Table result;
  for (const auto &[name, row] : table)
    for (const auto &[column, count] : row)
      result[column][name] = count;
  return result;
}

void writeHtmlReport(raw_ostream &out, const CampaignRecord &record) {
  const Statistics &statistics = record.statistics;
  size_t known =
      count_if(record.findings, [](const Finding &each) { return each.known; });
  out << head
      << formatv("<h1>accfuzz report</h1>\n<p>{0} new and {1} known findings, "
                 "from {2:N} cases in "
                 "{3:F0} s.</p>\n",
                 record.findings.size() - known, known,
                 statistics.total("cases"), statistics.seconds);
  if (!statistics.timeline.empty()) {
    out << "<div class='charts'>";
    writeChart(out, statistics, "Findings", &Statistics::Moment::findings);
    if (statistics.coverable)
      writeChart(out, statistics, "Edges covered",
                 &Statistics::Moment::coverage);
    out << "</div>\n";
  }

  std::optional<Severity> section;
  for (const Finding &finding : record.findings) {
    bool isFirst = std::exchange(section, finding.severity) != finding.severity;
    if (isFirst)
      out << "<h2>" << nameOf(finding.severity) << "</h2>\n<p>"
          << describe(finding.severity) << "</p>\n";
    writeFinding(out, finding, isFirst);
  }

  writeTable(out, "Where the tools disagree",
             transposed(statistics.disagreements), false);
  writeTable(out, "Valid cases by op, clause and device type",
             statistics.clauses, true);
  writeTable(out, "Generated cases by op", statistics.ops, true);
  writeTable(out, "Targets", statistics.targets, false);
  writeTable(out, "Checks that were left out", transposed(statistics.skips),
             false);
  out << "</html>\n";
}

} // namespace accfuzz
