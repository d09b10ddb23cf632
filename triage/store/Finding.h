/// A confirmed fault, as a folder holds it. docs/formats.md describes the
/// files.

#ifndef ACCFUZZ_TRIAGE_STORE_FINDING_H
#define ACCFUZZ_TRIAGE_STORE_FINDING_H

#include "generators/case/Port.h"
#include "oracles/core/Verdict.h"
#include "support/Files.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <set>

namespace accfuzz {

/// Of campaign folders and of findings.
constexpr int64_t formatVersion = 1;

struct Finding {
  std::string signature, oracle, dialect;
  /// For the `passes` oracle: the pass and its options.
  std::string pass;
  Severity severity = Severity::Cosmetic;
  Reach reach = Reach::Builders;
  bool known = false;
  /// Every op that has shown it.
  std::set<std::string> ops;
  /// The difference, the parse error or the stack.
  std::string detail;
  /// For a difference, the text on each side.
  std::string before, after;
  std::string mlirVersion;
  /// `Examiner::flags` of the command that found it.
  std::string flags;
  /// With several tools: how each stands, by its label.
  std::map<std::string, std::string> versions;
  /// What `replay` has found on each version.
  std::map<std::string, std::string> states;
  /// Those of the reproducer's ops, in the version that it was written for.
  Layouts layouts;
  /// For a tool's fault: its signature in the linked MLIR, if that is another.
  std::string sameAs;
  /// Shows it with stock tools, in the finding's folder. May be empty.
  std::string command;
  /// Whether `mlir-opt` needs `--allow-unregistered-dialect`. Not stored.
  bool needsUnregisteredDialects = false;
  /// What happened when `command` was run.
  std::string stockResult;
  /// Campaign seconds until it was first seen.
  double foundAfter = 0;
  /// From the catalogue: the function at fault, why, and a public report.
  std::string function, cause, report;
  /// The folder's other files by name. `reproducer.mlir` is always one.
  std::map<std::string, std::string> files;
  /// The folder that it is stored in, which a user may rename.
  std::string folder;

  const std::string &reproducer() const { return files.at("reproducer.mlir"); }
  /// The reproducer in the syntax of any version.
  Ported reproducerFor(const Grammar &grammar) const;
  /// Whether a build without assertions can have it and not show it.
  bool needsAssertions() const {
    return llvm::StringRef(stockResult).contains("with assertions");
  }
  /// Whether the stock tool did not show it, for a reason that may pass.
  bool isUndemonstrated() const { return stockResult.starts_with("not "); }
  /// Whether it takes a Fortran compiler, whose input `reproducer` only
  /// describes.
  bool needsFortran() const;
  /// A fault in MLIR's core has a reproducer for each dialect that meets it.
  bool isInCore() const;
  /// Its folder's name, which depends on the signature alone.
  std::string name() const;
  /// The arguments that make `accfuzz check` run its oracle; often none.
  std::string checkFlags() const;

  llvm::json::Object toJson() const;
  /// `files` must hold `finding.json` and `reproducer.mlir`.
  static llvm::Expected<Finding>
  fromFiles(std::map<std::string, std::string> files);
};

ACCFUZZ_WIRE_FIELDS(Finding, it.signature, it.oracle, it.dialect, it.pass,
                    it.severity, it.reach, it.known, it.ops, it.detail,
                    it.before, it.after, it.mlirVersion, it.flags, it.versions,
                    it.states, it.layouts, it.sameAs, it.command,
                    it.needsUnregisteredDialects, it.stockResult, it.foundAfter,
                    it.function, it.cause, it.report, it.files);

/// Worst first, then by signature.
void sortFindings(std::vector<Finding> &findings);

llvm::Expected<Finding> readFinding(llvm::StringRef folder);

/// Reads each folder in `folder`, and complains of those that it cannot read.
/// One of a newer format is an error.
llvm::Expected<std::vector<Finding>> readFindings(const llvm::Twine &folder,
                                                  Complain complain);

/// Fails if `object` was written by a newer accfuzz.
llvm::Error checkFormatVersion(const llvm::json::Object &object);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_STORE_FINDING_H
