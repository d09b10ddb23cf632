/// A campaign, shown for people and for other programs.

#ifndef ACCFUZZ_TRIAGE_REPORT_H
#define ACCFUZZ_TRIAGE_REPORT_H

#include "triage/Store.h"

namespace accfuzz {

/// Each lists the findings in the order that the record has them.
void writeTextReport(llvm::raw_ostream &out, const CampaignRecord &record);
void writeJsonReport(llvm::raw_ostream &out, const CampaignRecord &record);
void writeSarifReport(llvm::raw_ostream &out, const CampaignRecord &record);
void writeHtmlReport(llvm::raw_ostream &out, const CampaignRecord &record);

/// The command that shows a stored finding again.
std::string checkCommand(const Finding &finding);

/// A count from a row of a statistics table; zero if it is absent.
int64_t countOf(const std::map<std::string, int64_t> &row,
                const std::string &column);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_REPORT_H
