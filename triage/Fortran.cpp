#include "triage/Fortran.h"

#include "generators/Tokens.h"
#include "generators/fortran/Fortran.h"
#include "oracles/Blame.h"
#include "oracles/fortran/Flang.h"
#include "support/Child.h"
#include "support/Text.h"
#include "triage/Handover.h"
#include "triage/Naming.h"
#include "llvm/Support/Path.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

bool isFortranFile(StringRef path) {
  return is_contained({".f", ".for", ".f90", ".f95", ".f03", ".f08"},
                      sys::path::extension(path).lower());
}

bool usesFir(StringRef text) {
  if (!text.contains("fir."))
    return false;
  for (text = text.ltrim(); !text.empty();) {
    StringRef token = takeToken(text);
    // An attribute's name, such as `fir.bindc_name`, needs no dialect.
    if (StringRef name = token.ltrim("!#\"");
        (name.starts_with("fir.") || name.starts_with("hlfir.")) &&
        (name != token || !StringRef("=,}").contains(text.take_front(1))))
      return true;
  }
  return false;
}

static std::string flangCommand(const Flang &flang, const Twine &output) {
  return (flang.command + " " + loweringFlags + " " + fortranFile + " " +
          output)
      .str();
}

/// The fault in flang's output that is the finding's, if there is one.
static std::optional<Fault> findInOutput(Session &fir, const std::string &ir,
                                         const Finding &finding) {
  Plan plan = Plan::toShow(finding.oracle, finding.pass);
  for (Fault &fault : judge(fir, ir, plan).faults) {
    // Naming a pass's fault would take hundreds of runs. It is enough that the
    // name fits, and that the complaint is the same.
    bool isSame =
        fault.isProvisional
            ? generalize(fault.detail) == generalize(finding.detail) &&
                  mayBeKnown(fir, ir, fault, {finding.signature})
            : fault.signature() == finding.signature;
    if (isSame)
      return std::move(fault);
  }
  return std::nullopt;
}

/// The command that fails on flang's output; empty if fir-opt does not agree.
static std::string commandForOutput(const Flang &flang, const std::string &ir,
                                    const Fault &fault, Limits limits) {
  Finding onOutput{.files = {{"reproducer.mlir", fault.inputOr(ir)}}};
  demonstrate(onOutput, fault, flang.firOptCommand, limits);
  if (onOutput.stockResult != "shown" || !fault.input.empty())
    return {};
  if (fault.action == Action::CustomRoundTrip &&
      fault.severity == Severity::Unparsable)
    return flangCommand(flang, "-o - | " + shellQuoted(flang.firOptCommand));
  return flangCommand(flang, genericFormFlags + " -o lowered.mlir &&\n") +
         absl::StrReplaceAll(onOutput.command,
                             {{"reproducer.mlir", "lowered.mlir"}});
}

/// Empty unless `source` shows the finding.
static std::string commandFor(Flang &flang, const std::string &source,
                              const Finding &finding, const Fault &fault,
                              Limits limits) {
  bool isFlangs = finding.oracle == flangOracle;
  std::string compile = flangCommand(flang, "-o -");
  if (isFlangs && fault.action == Action::Read)
    return compile;
  Lowering lowering = flang.lower(source, limits);
  if (lowering.verdict.find(finding.signature))
    return compile;
  if (lowering.ir.empty())
    return {};
  if (isFlangs)
    return commandForOutput(flang, lowering.ir, fault, limits);
  // No other action can be had from a command line and the compiler's output.
  if (!is_contained({Action::CustomRoundTrip, Action::GenericRoundTrip,
                     Action::BytecodeRoundTrip, Action::RunPass},
                    fault.action))
    return {};
  std::optional<Fault> shown =
      findInOutput(flang.session(), lowering.ir, finding);
  return shown ? commandForOutput(flang, lowering.ir, *shown, limits) : "";
}

void tryFortran(Finding &finding, const Fault &fault,
                const Examiner &examiner) {
  Session &session = examiner.session;
  if (finding.dialect != "acc" || session.remote())
    return;
  Expected<Flang &> flang = Flang::find();
  if (!flang)
    return consumeError(flang.takeError());

  // In a child, since the reproducer may crash the parser.
  std::optional<json::Value> answer =
      expectedToOptional(runIsolated(examiner.limits, [&]() -> json::Value {
        OwnedOp module = session.parse(finding.reproducer());
        if (!module)
          return nullptr;
        fortran::Source source =
            fortran::translate(session.lift(std::move(module)).source);
        std::string command = source.intents.empty()
                                  ? ""
                                  : commandFor(*flang, source.text, finding,
                                               fault, examiner.limits);
        if (command.empty())
          return nullptr;
        return json::Array{asUtf8(source.text), asUtf8(command + "\n")};
      }));
  if (const json::Array *files = answer ? answer->getAsArray() : nullptr) {
    finding.files[fortranFile] = *(*files)[0].getAsString();
    finding.files[fortranCommandFile] = *(*files)[1].getAsString();
  }
  if (finding.oracle == flangOracle)
    finding.stockResult = finding.files.contains(fortranFile)
                              ? "shown by flang"
                              : "not shown by flang";
}

} // namespace accfuzz
