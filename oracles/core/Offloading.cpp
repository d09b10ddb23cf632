#include "oracles/core/Offloading.h"

#include "mlir/IR/Operation.h"
#include "oracles/core/PassRules.h"
#include "support/Guard.h"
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

OwnedOp Preparation::apply(Session &session, mlir::Operation *module) const {
  std::string text;
  Quarantine quarantine;
  guarded([&] {
    // What a failing pass leaves may not be safe to destroy, so it leaks.
    mlir::Operation *copy = module->clone();
    for (const std::string &pass : passes)
      if (kind == AfterPasses &&
          (!session.compiler.runPass(session, pass, copy, copy) ||
           usesErasedValue(copy) || !session.verify(copy)))
        return;
    text = session.print(copy, kind == Reparsed ? Form::Custom : Form::Generic);
    EraseOperation()(copy);
  });
  OwnedOp result = text.empty() ? nullptr : session.parse(text);
  return result && session.verify(result.get()) ? std::move(result) : nullptr;
}

std::string Preparation::label() const {
  if (kind == AfterPasses)
    return "after " + join(passes, "; ");
  return kind == Reparsed ? "after print and reparse" : "as generated";
}

Preparation Preparation::fromLabel(StringRef label) {
  for (Kind kind : {AsGiven, Reparsed})
    if (Preparation{kind}.label() == label)
      return {kind};
  Preparation preparation{AfterPasses};
  for (StringRef pass : split(label.split(' ').second, "; "))
    preparation.passes.emplace_back(pass);
  return preparation;
}

Fault deviceFault(OffloadResult::Status status, const std::string &detail) {
  bool isCrash = status != OffloadResult::Status::Finished;
  return {.severity = isCrash ? Severity::Crash : Severity::WrongResult,
          .culprit = "offload",
          .symptom = isCrash ? std::string("the program ") + toString(status)
                             : "differs from the reference",
          .detail = detail,
          .action = Action::Offload,
          .oracle = "offload"};
}

} // namespace accfuzz
