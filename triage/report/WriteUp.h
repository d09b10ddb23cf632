/// What a maintainer needs to act on a finding without accfuzz.

#ifndef ACCFUZZ_TRIAGE_REPORT_WRITEUP_H
#define ACCFUZZ_TRIAGE_REPORT_WRITEUP_H

#include "support/Guard.h"
#include "triage/Examiner.h"
#include "triage/store/Finding.h"

namespace accfuzz {

/// The flags that every `mlir-opt` needs to read the reproducer; often none.
std::string readerFlags(const Finding &finding);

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

constexpr const char *fortranFile = "reproducer.f90";
/// Holds the command that shows the fault with stock tools.
constexpr const char *fortranCommandFile = "fortran.sh";

/// Translates the reproducer and compiles it once. If that shows the finding's
/// signature, adds the two files. Does nothing where flang is not installed.
void tryFortran(Finding &finding, const Fault &fault, const Examiner &examiner);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_REPORT_WRITEUP_H
