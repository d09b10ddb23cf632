/// A campaign, shown for people and for other programs.

#ifndef ACCFUZZ_TRIAGE_REPORT_REPORT_H
#define ACCFUZZ_TRIAGE_REPORT_REPORT_H

#include "triage/store/Store.h"

namespace accfuzz {

/// Each lists the findings in the order that the record has them.
void writeTextReport(llvm::raw_ostream &out, const CampaignRecord &record);
void writeJsonReport(llvm::raw_ostream &out, const CampaignRecord &record);
void writeSarifReport(llvm::raw_ostream &out, const CampaignRecord &record);
void writeHtmlReport(llvm::raw_ostream &out, const CampaignRecord &record);

/// The command that shows a stored finding again.
std::string checkCommand(const Finding &finding);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_REPORT_REPORT_H
