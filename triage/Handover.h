/// What a maintainer needs to act on a finding without accfuzz.

#ifndef ACCFUZZ_TRIAGE_HANDOVER_H
#define ACCFUZZ_TRIAGE_HANDOVER_H

#include "support/Guard.h"
#include "triage/Finding.h"

namespace accfuzz {

/// The `mlir-opt` of the MLIR that accfuzz was built against.
std::string defaultStockTool();

/// The flags that every `mlir-opt` needs to read the reproducer; often none.
std::string readerFlags(const Finding &finding);

/// `name{options}` as a flag of `mlir-opt`, quoted for a shell.
std::string passFlag(llvm::StringRef pass);

/// Finds a command that shows `fault` with `tool` alone, runs it, and records
/// both in `finding`.
void demonstrate(Finding &finding, const Fault &fault, llvm::StringRef tool,
                 Limits limits);

/// A test in upstream's style that fails until the fault is fixed.
std::string writeLitTest(const Finding &finding, const Fault &fault,
                         llvm::StringRef toolName);
std::string writeGoogleTest(const Finding &finding, const Fault &fault);

/// A draft for a person to review and file.
std::string writeIssue(const Finding &finding);

/// Who can run into a fault, and why it matters, in a sentence each.
llvm::StringRef describe(Severity severity);
llvm::StringRef describe(Reach reach);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_HANDOVER_H
