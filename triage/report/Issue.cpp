#include "triage/classify/Versions.h"
#include "triage/report/WriteUp.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

StringRef describe(Reach reach) {
  return std::array{
      "A front end can get here through the public builders.",
      "It takes malformed IR, which the verifier should reject cleanly.",
      "It takes hand-written text."}[static_cast<int>(reach)];
}

/// More backticks than `text` has in a row, so that it cannot close them.
static std::string fenceFor(StringRef text, size_t atLeast) {
  std::string fence(atLeast, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

static std::string inlineCode(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::string fence = fenceFor(text, 1), pad = fence.size() > 1 ? " " : "";
  return fence + pad + text + pad + fence;
}

static std::string codeBlock(StringRef language, StringRef text) {
  std::string fence = fenceFor(text, 3);
  return (fence + language + "\n" + text.rtrim() + "\n" + fence + "\n\n").str();
}

StringRef describe(Severity severity) {
  return std::array{
      "The result is wrong, and nothing says so.",
      "The compiler stops with no diagnostic.",
      "The IR silently changes its meaning.",
      "MLIR cannot read its own output, so the IR cannot pass between tools.",
      "Later code has to handle IR that it is entitled to assume away.",
      "The meaning is kept, but equal IR no longer compares equal."}
      [static_cast<int>(severity)];
}

/// Empty unless Fortran shows the finding.
static std::string fortranOpening(const Finding &finding) {
  auto source = finding.files.find(fortranFile),
       command = finding.files.find(fortranCommandFile);
  if (source == finding.files.end() || command == finding.files.end())
    return {};
  return "This Fortran, as " + inlineCode(fortranFile) + ", shows it:\n\n" +
         codeBlock("fortran", source->second) +
         codeBlock("sh", command->second);
}

std::string writeIssue(const Finding &finding) {
  bool isInFlang = finding.needsFortran();
  std::string text = (isInFlang ? "# [flang][" : "# [mlir][") +
                     finding.dialect + "] " + inlineCode(finding.signature) +
                     "\n\n" + fortranOpening(finding);
  text += describe(finding.severity).str() +
          (isInFlang ? "" : " " + describe(finding.reach).str()) + "\n\n";
  if (!finding.cause.empty())
    text += "Cause, in " + inlineCode(finding.function) + ":\n\n" +
            codeBlock("text", finding.cause);
  if (!finding.report.empty())
    text += "Already reported: " + inlineCode(finding.report) + "\n\n";

  for (const char *name :
       {"reproducer.mlir", "spelled.mlir", "swapped.mlir", "output.mlir"})
    if (auto file = finding.files.find(name);
        file != finding.files.end() && !isInFlang)
      text +=
          inlineCode(name) + ":\n\n" +
          (json::isUTF8(file->second) ? codeBlock("mlir", file->second)
                                      : "This file is binary; attach it.\n\n");
  if (!finding.command.empty())
    text += "This fails while the fault is there (" +
            inlineCode(finding.stockResult) + "):\n\n" +
            codeBlock("sh", finding.command);
  if (auto test = finding.files.find("test.cpp"); test != finding.files.end())
    text += "This test fails:\n\n" + codeBlock("cpp", test->second);
  text += "What happens:\n\n" + codeBlock("text", finding.detail);
  if (!finding.ops.empty())
    text +=
        "Seen on " + join(map_range(finding.ops, inlineCode), ", ") + ".\n\n";
  if (!finding.versions.empty())
    text += "Versions: " + inlineCode(describe(finding.versions)) + ".\n\n";
  return text + "MLIR " + inlineCode(finding.mlirVersion) +
         ". Found and reduced by the fuzzer accfuzz, which also wrote this "
         "draft. "
         "A person must review it before it is filed.\n";
}

} // namespace accfuzz
