#include "generators/fortran/Fortran.h"
#include "compilers/flang/Flang.h"
#include "oracles/core/Blame.h"
#include "support/Isolated.h"
#include "support/Text.h"
#include "triage/classify/Naming.h"
#include "triage/report/WriteUp.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

static std::string flangCommand(Session &flang, const Twine &output) {
  return (flang.compiler.fortranCommand + " " + fortranFile + " " + output)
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
                  is_contained(possibleSignatures(fault, fir.dialect.passRules),
                               finding.signature)
            : fault.signature() == finding.signature;
    if (isSame)
      return std::move(fault);
  }
  return std::nullopt;
}

/// The command that fails on flang's output; empty if fir-opt does not agree.
static std::string commandForOutput(Session &flang, const std::string &ir,
                                    const Fault &fault, Limits limits) {
  Finding onOutput{.files = {{"reproducer.mlir", fault.inputOr(ir)}}};
  demonstrate(onOutput, fault, flang.compiler.optCommand, limits);
  if (onOutput.stockResult != "shown" || !fault.input.empty())
    return {};
  if (fault.action == Action::CustomRoundTrip &&
      fault.severity == Severity::Unparsable)
    return flangCommand(flang,
                        "-o - | " + shellQuoted(flang.compiler.optCommand));
  return flangCommand(flang, genericFormFlags + " -o lowered.mlir &&\n") +
         absl::StrReplaceAll(onOutput.command,
                             {{"reproducer.mlir", "lowered.mlir"}});
}

/// Empty unless `source` shows the finding.
static std::string commandFor(Session &flang, const std::string &source,
                              const Finding &finding, const Fault &fault,
                              Limits limits) {
  std::string compile = flangCommand(flang, "-o -");
  if (finding.needsFortran() && fault.action == Action::Read)
    return compile;
  Lowering lowering = flang.compiler.lowerFortran(source, {}, limits);
  if (verdictOf(lowering).find(finding.signature))
    return compile;
  if (lowering.outcome != Lowering::Lowered)
    return {};
  if (finding.needsFortran())
    return commandForOutput(flang, lowering.text, fault, limits);
  // No other action can be had from a command line and the compiler's output.
  if (!is_contained({Action::CustomRoundTrip, Action::GenericRoundTrip,
                     Action::BytecodeRoundTrip, Action::RunPass},
                    fault.action))
    return {};
  std::optional<Fault> shown = findInOutput(flang, lowering.text, finding);
  return shown ? commandForOutput(flang, lowering.text, *shown, limits) : "";
}

void tryFortran(Finding &finding, const Fault &fault,
                const Examiner &examiner) {
  Session &session = examiner.session;
  if (!session.dialect.hasFortran || !session.compiler.isInProcess)
    return;
  Expected<Session &> flang = flangSession(session.dialect);
  if (!flang)
    return consumeError(flang.takeError());

  // In a child, since the reproducer may crash the parser.
  using SourceAndCommand = std::pair<std::string, std::string>;
  auto answer = runIsolated(examiner.limits, [&]() -> SourceAndCommand {
    OwnedOp module = session.parse(finding.reproducer());
    if (!module)
      return {};
    fortran::Source source =
        fortran::translate(session.lift(std::move(module)).source);
    if (source.intents.empty())
      return {};
    return {source.text,
            commandFor(*flang, source.text, finding, fault, examiner.limits)};
  });
  if (answer && !answer->second.empty()) {
    finding.files[fortranFile] = answer->first;
    finding.files[fortranCommandFile] = answer->second + "\n";
  }
  if (finding.needsFortran())
    finding.stockResult = finding.files.contains(fortranFile)
                              ? "shown by flang"
                              : "not shown by flang";
}

} // namespace accfuzz
