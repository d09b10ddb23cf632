/// On a device, a program gives the reference's results and launches: as it is,
/// after print and reparse, and after passes.

#include "oracles/Offloading.h"

#include "mlir/IR/Operation.h"
#include "oracles/Oracle.h"
#include "oracles/Passes.h"
#include "runtime/Interpreter.h"
#include "support/Guard.h"
#include "support/Quarantine.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

const LocalDevice &localDevice() {
  static const LocalDevice device = []() -> LocalDevice {
    if (std::optional<std::string> gpu =
            expectedToOptional(describeDevice(Backend::Cuda)))
      return {Backend::Cuda, *gpu};
    return {Backend::Cpu, cantFail(describeDevice(Backend::Cpu))};
  }();
  return device;
}

OwnedOp versionOf(Session &session, mlir::Operation *module, Version version,
                  ArrayRef<std::string> passes) {
  std::string text;
  Quarantine quarantine;
  guarded([&] {
    // What a failing pass leaves may not be safe to destroy, so it leaks.
    mlir::Operation *copy = module->clone();
    for (const std::string &pass : passes)
      if (version == Version::AfterPasses &&
          (!runPass(session, pass, copy) || usesErasedValue(copy) ||
           !session.verify(copy)))
        return;
    text = session.print(copy, version == Version::Reparsed ? Form::Custom
                                                            : Form::Generic);
    EraseOperation()(copy);
  });
  OwnedOp result = text.empty() ? nullptr : session.parse(text);
  return result && session.verify(result.get()) ? std::move(result) : nullptr;
}

constexpr StringRef reparsedLabel = "after print and reparse";

std::string labelOf(Version version, ArrayRef<std::string> passes) {
  if (version == Version::AfterPasses)
    return "after " + join(passes, "; ");
  return version == Version::Reparsed ? reparsedLabel.str() : "as generated";
}

std::vector<std::string> passesIn(StringRef label) {
  std::vector<std::string> passes;
  if (label != reparsedLabel && label.consume_front("after "))
    for (StringRef pass : split(label, "; "))
      passes.push_back(pass.str());
  return passes;
}

Fault deviceFault(StringRef status, const std::string &detail) {
  bool isCrash = status == "faulted" || status == "hung";
  return {.severity = isCrash ? Severity::Crash : Severity::WrongResult,
          .culprit = "offload",
          .symptom = isCrash ? "the program " + status.str()
                             : "differs from the reference",
          .detail = detail,
          .action = Action::Offload,
          .oracle = "offload"};
}

Verdict checkOffload(const Subject &subject, unsigned variant) {
  Session &session = *subject.session;
  auto version = static_cast<Version>(variant);
  if (version == Version::AfterPasses && subject.passes.empty())
    return Verdict::inapplicable("offload: there is no pass to run");
  OwnedOp module =
      versionOf(session, subject.module.get(), version, subject.passes);
  if (!module)
    return Verdict::skipped("offload: there is no valid IR to run");
  Execution meant = interpret(subject.module.get()),
            expected = interpret(module.get());
  for (const Execution *execution : {&meant, &expected})
    if (whyIncomparable(*execution))
      return Verdict::skipped("offload: the reference has no one answer");

  const LocalDevice &device = localDevice();
  OffloadResult result =
      runOffloaded(module.get(), {.backend = device.backend})[0];
  if (!result.ran())
    return Verdict::skipped("offload: " + result.reason);
  std::string where =
      "On " + result.device + ", " + labelOf(version, subject.passes) + ": ";
  if (std::optional<std::string> change = compareOffloaded(expected, result)) {
    Fault fault =
        deviceFault(result.status == OffloadResult::Status::Faulted ? "faulted"
                    : result.status == OffloadResult::Status::Hung ? "hung"
                                                                   : "finished",
                    where + *change);
    fault.input = session.print(module.get(), Form::Generic);
    return Verdict::of(std::move(fault));
  }

  // The device ran what it was given. If that is not what was meant, the cause
  // is a parser or a pass, and its own oracle has the signature.
  bool ranPasses = version == Version::AfterPasses;
  std::optional<std::string> change = compareOffloaded(
      meant, result, ranPasses ? Compared::Output : Compared::OutputAndTrace);
  if (!change)
    return {};
  Verdict verdict =
      ranPasses ? checkPasses(subject, 0) : checkExecutionRoundTrip(subject, 0);
  for (Fault &fault : verdict.faults) {
    fault.oracle = !fault.oracle.empty() ? fault.oracle
                   : ranPasses           ? "passes"
                                         : "execution";
    fault.detail += "\n" + where + *change;
  }
  return verdict;
}

} // namespace accfuzz
