#include "support/Text.h"
#include "triage/report/WriteUp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

/// What the reparsed IR, in generic form, must say. Empty if FileCheck cannot
/// tell, as for operands, whose names change.
static std::string checkFor(const Fault &fault) {
  if (fault.member.empty())
    return "// CHECK{LITERAL}: \"" + fault.op + (fault.op.empty() ? "" : "\"") +
           "\n";
  if (StringRef(fault.member).contains(' ') ||
      StringRef(fault.before).starts_with("%") ||
      StringRef(fault.after).starts_with("%"))
    return {};
  if (fault.before.empty())
    return "// CHECK-NOT: {{[{ ]}}" + fault.member + "{{[ ,}]}}\n";
  return "// CHECK{LITERAL}: " + fault.member +
         (fault.before == "unit" ? "" : " = " + fault.before) + "\n";
}

std::string writeLitTest(const Finding &finding, const Fault &fault,
                         StringRef toolName) {
  // A test suite names its tools with no version.
  std::string opt =
      shellQuoted(toolName.rtrim("-.0123456789")) + readerFlags(finding);
  std::string body =
      fault.action == Action::ReadSpelling && !fault.shouldBeRejected
          ? fault.argument
          : finding.reproducer();
  // lit reads no further, so nothing in the input is taken for a command.
  auto test = [&](ArrayRef<std::string> runs, const std::string &checks) {
    return "// RUN: " + join(runs, "\n// RUN: ") + "\n// END.\n\n" + checks +
           body;
  };
  if (fault.shouldBeRejected)
    return test("not " + opt +
                    " %s --mlir-print-op-generic 2>&1 | FileCheck %s",
                "// CHECK: error{{:}}\n");
  if (fault.action == Action::RunPass) {
    std::string run =
        opt + " --mlir-print-op-generic " + shellQuoted(passFlag(fault.pass));
    if (fault.succeedsWithError)
      return test("not " + run + " %s || " + run + " %s 2>&1 | not grep error:",
                  "");
    // If it declines, the error must be the pass's own and not the verifier's.
    if (fault.argument.empty())
      return test(run + " %s -o %t || not " + run +
                      " %s --verify-each=false -o %t",
                  "// The pass must decline, or else leave valid IR.\n");
    body = "//--- input.mlir\n" + body + "//--- wrong.mlir\n" + fault.argument;
    return test(
        {"split-file %s %t",
         opt + " --mlir-print-op-generic %t/wrong.mlir -o %t/wrong",
         "not " + run +
             " %t/input.mlir -o %t/output || not diff %t/wrong %t/output"},
        "// The pass must decline, or else give something other than "
        "wrong.mlir.\n");
  }
  if (fault.action == Action::Read ||
      (fault.action == Action::ReadSpelling && fault.crash))
    return test(opt + " %s -o %t || not " + opt + " %s -o %t",
                "// Accepted or rejected, this must not crash.\n");

  std::string show = " --mlir-print-op-generic --mlir-print-local-scope";
  if (StringRef(fault.member).ends_with("location"))
    show += " --mlir-print-debuginfo";
  std::string steps = opt + " %s";
  if (fault.action == Action::GenericRoundTrip)
    steps += " --mlir-print-op-generic --mlir-print-debuginfo";
  if (fault.action == Action::BytecodeRoundTrip)
    steps += " --emit-bytecode --emit-bytecode-version=" + fault.argument;
  if (fault.action != Action::ReadSpelling)
    steps += " | " + opt;

  if (fault.member.empty() && !fault.before.empty())
    return test({opt + " %s -o %t", steps + " | diff %t -"}, "");
  // An attribute's own parser may have changed it before the round trip began.
  bool isAsWritten = fault.before == "unit" ||
                     StringRef(finding.reproducer()).contains(fault.before);
  if (std::string check = checkFor(fault); isAsWritten && !check.empty())
    return test(steps + show + " | FileCheck %s", check);
  if (fault.action != Action::ReadSpelling)
    return test({opt + " %s" + show + " -o %t", steps + show + " | diff %t -"},
                "");
  body = "//--- generic.mlir\n" + finding.reproducer() + "//--- custom.mlir\n" +
         body;
  return test({"split-file %s %t",
               opt + " %t/generic.mlir" + show + " -o %t/expected",
               opt + " %t/custom.mlir" + show + " | diff %t/expected -"},
              "");
}

static std::string indented(StringRef text, StringRef margin,
                            function_ref<std::string(StringRef)> convert) {
  std::string result;
  for (StringRef line : split(text.rtrim(), '\n'))
    if (!line.empty())
      result += "\n" + margin.str() + convert(line);
  return result;
}

std::string writeGoogleTest(const Finding &finding, const Fault &fault) {
  std::string name = finding.name();
  erase_if(name, [](char c) { return !isAlnum(c); });
  return formatv(
      R"(#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "mlir/Dialect/OpenACC/OpenACCUtils.h"
#include "mlir/Dialect/OpenACC/OpenACCUtilsLoop.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Regex.h"
#include "gtest/gtest.h"

using namespace mlir;

TEST(FoundByFuzzing, {0}) {{
  MLIRContext context;
  registerAllDialects(context);
  context.loadAllAvailableDialects();
  context.allowUnregisteredDialects();
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>({1},
      &context);
  ASSERT_TRUE(module);
{2}
}
)",
      name,
      indented(finding.reproducer(), "      ",
               [](StringRef line) { return cppLiteral(line.str() + "\n"); }),
      indented(fault.argument, "  ",
               [](StringRef line) { return line.str(); }));
}

} // namespace accfuzz
