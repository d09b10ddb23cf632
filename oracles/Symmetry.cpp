/// Exchanging two concrete device types throughout never changes the verifier's
/// verdict.

#include "generators/case/Clauses.h"
#include "oracles/core/Checks.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace accfuzz {

static bool mentions(const Subject &subject, StringRef attribute) {
  return any_of(subject.ops, [&](auto pair) {
    return any_of(pair.first->properties, [&](const NamedAttr &property) {
      return StringRef(property.text).contains(attribute);
    });
  });
}

static Verdict checkSwap(const Subject &subject, StringRef one,
                         StringRef other) {
  Session &session = *subject.session;
  std::string first = enumAttribute(*session.grammar.deviceType, one);
  std::string second = enumAttribute(*session.grammar.deviceType, other);
  // With both in the module, the exchange is the same from either side.
  if (!mentions(subject, first) || (other < one && mentions(subject, second)))
    return Verdict::inapplicable("symmetry: no concrete device type is named");

  std::string argument = first + "\n" + second;
  return attempt(Action::SwapDevices, argument, [&] {
    Subject swapped =
        session.build(withDevicesSwapped(subject.source, one, other));
    if (!swapped.module)
      return Verdict::skipped("symmetry: the module cannot be rebuilt");
    SaveAndRestore tracing(session.tracesDiagnostics, true);
    if (session.verify(swapped.module.get()))
      return Verdict();
    const Diagnostic &error = session.diagnostic;
    return Verdict::of(
        {.severity = Severity::Invalid,
         .culprit = error.stack ? error.stack->culprit() : "verifier",
         .symptom = "treats device types differently",
         .detail = "accepted for " + one.str() + ", but for " + other.str() +
                   ": " + error.message,
         .action = Action::SwapDevices,
         .argument = argument,
         .reach = Reach::MalformedIr,
         .shouldBeRejected = true});
  });
}

Verdict checkSymmetry(const Subject &subject, unsigned pair) {
  ArrayRef<StringRef> devices = subject.session->grammar.rules->concreteDevices;
  // Over its variants, each device type takes the place of each other one.
  std::vector<Verdict> swaps;
  for (auto [index, device] : enumerate(devices))
    swaps.push_back(checkSwap(subject, device,
                              devices[(index + pair + 1) % devices.size()]));
  return Verdict::ofAny(std::move(swaps));
}

} // namespace accfuzz
