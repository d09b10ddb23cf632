#include "oracles/Verdict.h"

#include "oracles/Guard.h"
#include "llvm/ADT/STLExtras.h"
#include <absl/strings/escaping.h>

using namespace llvm;

namespace accfuzz {

void Verdict::add(Fault fault) {
  if (none_of(faults, [&](const Fault &known) {
        return known.op == fault.op && known.symptom == fault.symptom &&
               known.culprit == fault.culprit;
      }))
    faults.push_back(std::move(fault));
}

void Verdict::add(Verdict other) {
  for (Fault &fault : other.faults)
    add(std::move(fault));
  append_range(blockingShapes, other.blockingShapes);
  append_range(disagreements, other.disagreements);
  for (std::string &skip : other.skips)
    if (!is_contained(skips, skip))
      skips.push_back(std::move(skip));
}

bool Verdict::wasAccepted() const {
  return rejection.empty() &&
         (faults.empty() || faults[0].oracle != "verifier");
}

constexpr StringRef ourFailurePrefix = "accfuzz itself failed: ";

Verdict Verdict::ourFailure(StringRef message) {
  return skipped(ourFailurePrefix.str() + message.str());
}

bool Verdict::isOurFailure() const {
  return any_of(
      skips, [](StringRef skip) { return skip.starts_with(ourFailurePrefix); });
}

const Fault *Verdict::find(StringRef signature) const {
  for (const Fault &fault : faults)
    if (fault.signature() == signature)
      return &fault;
  return nullptr;
}

static bool describesStacks = true;

bool describeStacks(bool enabled) {
  return std::exchange(describesStacks, enabled);
}

Verdict verdictOf(const Crash &crash, Action action, std::string argument,
                  std::string culprit) {
  if (culprit.empty())
    culprit = culpritOf(crash.stack.frames());
  // A program with no symbols has only its message to go by.
  if (culprit.empty() && crash.stack.isForeign())
    culprit = crash.kind == Crash::Assertion ? crash.message : "the tool";
  if (culprit.empty())
    return Verdict::ourFailure(crash.message);
  // One bad read is an assertion, a report or a signal, as the build has it.
  StringRef symptom = crash.kind == Crash::Hang          ? "hangs"
                      : crash.kind == Crash::OutOfMemory ? "runs out of memory"
                                                         : "crashes";
  return Verdict::of(
      {.severity = Severity::Crash,
       .culprit = std::move(culprit),
       .symptom = symptom.str(),
       .detail = crash.message + (describesStacks || crash.stack.isForeign()
                                      ? "\n" + crash.stack.describe()
                                      : ""),
       .action = action,
       .argument = std::move(argument),
       .crashed = true});
}

std::string cppLiteral(StringRef text) {
  return '"' + absl::CEscape(text.str()) + '"';
}

constexpr StringRef severityNames[] = {"wrong-result", "crash",
                                       "lost-meaning", "unparsable",
                                       "invalid",      "cosmetic"};
constexpr StringRef reachNames[] = {"builders", "malformed-ir", "text"};

template <typename Enum>
static std::optional<Enum> named(ArrayRef<StringRef> names, StringRef name) {
  const StringRef *found = find(names, name);
  if (found == names.end())
    return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

StringRef nameOf(Severity severity) {
  return severityNames[static_cast<int>(severity)];
}

StringRef nameOf(Reach reach) { return reachNames[static_cast<int>(reach)]; }

std::optional<Severity> severityNamed(StringRef name) {
  return named<Severity>(severityNames, name);
}

std::optional<Reach> reachNamed(StringRef name) {
  return named<Reach>(reachNames, name);
}

} // namespace accfuzz
