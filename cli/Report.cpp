#include "triage/report/Report.h"

#include "cli/Command.h"

using namespace llvm;

namespace accfuzz {

ExitStatus runReport(const Command &command) {
  enum Format { Text, Html, Sarif, Json };
  cl::sub sub(command.flags);
  cl::opt<std::string> folder(cl::Positional, cl::Required, sub,
                              cl::desc("DIR"));
  cl::opt<Format> format(
      "format", sub, cl::init(Text), cl::desc("What to print"),
      cl::values(clEnumValN(Text, "text", "a table (default)"),
                 clEnumValN(Html, "html", "one self-contained page"),
                 clEnumValN(Sarif, "sarif", "SARIF 2.1.0"),
                 clEnumValN(Json, "json", "findings and statistics")));
  command.parse();

  CampaignRecord record = orFail(CampaignRecord::read(folder, complain));
  if (!record.damage.empty())
    warn("no statistics: " + record.damage);
  sortFindings(record.findings);
  std::array{writeTextReport, writeHtmlReport, writeSarifReport,
             writeJsonReport}[format](outs(), record);
  return NothingFound;
}

} // namespace accfuzz
