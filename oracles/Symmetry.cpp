/// Exchanging two concrete device types throughout never changes the verifier's
/// verdict.

#include "generators/Clauses.h"
#include "oracles/Blame.h"
#include "oracles/Oracle.h"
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
    return {};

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
         .culprit = error.stack ? culpritOf(error.stack->frames()) : "verifier",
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
  if (!subject.session->grammar.deviceType)
    return {};
  // Over its variants, each device type takes the place of each other one.
  Verdict verdict;
  for (auto [index, device] : enumerate(devices))
    verdict.add(checkSwap(subject, device,
                          devices[(index + pair + 1) % devices.size()]));
  return verdict;
}

} // namespace accfuzz
