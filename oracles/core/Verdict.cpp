#include "oracles/core/Verdict.h"

#include "support/Guard.h"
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
  if (!failure)
    failure = std::move(other.failure);
  hasRunPass |= other.hasRunPass;
  hasDeclined |= other.hasDeclined;
  append_range(blockingShapes, other.blockingShapes);
  append_range(disagreements, other.disagreements);
  for (std::string &skip : other.skips)
    if (!is_contained(skips, skip))
      skips.push_back(std::move(skip));
}

Verdict Verdict::ofAny(std::vector<Verdict> attempts) {
  Verdict verdict;
  if (none_of(attempts, [](auto &each) { return each.whyUnchecked.empty(); }))
    for (const Verdict &attempt : attempts)
      // What was left out says more than what did not apply.
      if (verdict.whyUnchecked.empty() || !attempt.skips.empty())
        verdict.whyUnchecked = attempt.whyUnchecked;
  for (Verdict &attempt : attempts)
    verdict.add(std::move(attempt));
  return verdict;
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
    culprit = crash.stack.culprit();
  // A program with no symbols has only its message to go by.
  if (culprit.empty() && crash.stack.isForeign())
    culprit = is_contained({Crash::Assertion, Crash::FatalError}, crash.kind)
                  ? crash.message
                  : "the tool";
  if (culprit.empty())
    return Verdict::internalFailure(crash.message);
  // One bad read is an assertion, a report or a signal, as the build has it.
  StringRef symptom = crash.kind == Crash::Hang          ? "hangs"
                      : crash.kind == Crash::OutOfMemory ? "runs out of memory"
                                                         : "crashes";
  Fault fault{.severity = Severity::Crash,
              .culprit = std::move(culprit),
              .symptom = symptom.str(),
              .detail = crash.message,
              .action = action,
              .argument = std::move(argument),
              .crash = crash.kind};
  if (describesStacks || crash.stack.isForeign()) {
    fault.detail += "\n" + crash.stack.describe();
    for (const Frame *frame : crash.stack.frames())
      if (frame->line > 0)
        fault.locatedFunctions.push_back(frame->function);
  }
  return Verdict::of(std::move(fault));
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
