#include "triage/classify/Versions.h"

#include "generators/case/Port.h"
#include "triage/reduce/Reducer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static std::string ported(const Examiner &from, const Fault &fault,
                          const Grammar &grammar) {
  return port(fault.input, layoutsOf(from.session.grammar), grammar).text;
}

/// Builds differ in which frames have names, and a pass's fault has its full
/// name only after a reduction.
static bool isAlike(const Fault &fault, const Fault &other) {
  if (fault.action != other.action)
    return false;
  if (fault.crash || fault.action == Action::RunPass)
    return fault.crash.has_value() == other.crash.has_value() &&
           (fault.crash || fault.severity == other.severity);
  return fault.symptom == other.symptom &&
         (fault.culprit == other.culprit ||
          fault.action == Action::SwapDevices);
}

StringRef statusOf(const Fault &fault, const Verdict &verdict) {
  if (any_of(verdict.faults,
             [&](const Fault &other) { return isAlike(fault, other); }))
    return hasIt;
  if (verdict.failure)
    return "could not be run";
  return verdict.wasAccepted() ? "does not" : "rejects the input";
}

std::map<std::string, std::string> tryOnEachBuild(ArrayRef<Examiner> builds,
                                                  const Examiner &finder,
                                                  const Fault &fault) {
  std::map<std::string, std::string> versions;
  for (const Examiner &build : builds) {
    std::string &status = versions[build.session.compiler.label];
    if (&build.session == &finder.session)
      status = hasIt;
    else if (!fault.pass.empty() &&
             !build.session.findPassError(fault.pass).empty())
      status = lacksThePass;
    else
      status = statusOf(
          fault,
          build.judgeLike(fault, ported(finder, fault, build.session.grammar)));
  }
  return versions;
}

/// What the linked MLIR shows in the step where another compiler has `fault`.
static std::vector<Fault> linkedFaults(const Examiner &finder,
                                       const Fault &fault) {
  Session *linked = finder.session.linked();
  if (!linked || linked == &finder.session ||
      (!fault.pass.empty() && !linked->findPassError(fault.pass).empty()))
    return {};
  std::string input = ported(finder, fault, linked->grammar);
  std::vector<Fault> faults =
      Examiner{*linked, finder.limits}.judgeLike(fault, input).faults;
  erase_if(faults,
           [&](const Fault &other) { return other.action != fault.action; });
  for (Fault &other : faults)
    other.input = input;
  return faults;
}

/// One crash is the other only if it comes through the same function.
static bool isSame(const Fault &fault, const Fault &linked) {
  return isAlike(fault, linked) &&
         linked.isProvisional == fault.isProvisional &&
         (fault.shouldBeRejected || fault.culprit == linked.culprit ||
          linked.locates(fault.culprit));
}

std::optional<Fault> seeInLinkedMlir(const Examiner &finder,
                                     const Fault &fault) {
  for (Fault &other : linkedFaults(finder, fault))
    if (isSame(fault, other))
      return std::move(other);
  return std::nullopt;
}

std::optional<Fault> reduceInLinkedMlir(const Examiner &finder, Fault &fault,
                                        double seconds) {
  std::vector<Fault> faults =
      fault.isReduced ? std::vector<Fault>() : linkedFaults(finder, fault);
  if (faults.empty())
    return std::nullopt;
  auto same =
      find_if(faults, [&](const Fault &other) { return isSame(fault, other); });
  Examiner examiner{*finder.session.linked(), finder.limits};
  Fault linked =
      reduce(examiner, same == faults.end() ? faults[0] : *same, seconds);
  std::string input = ported(examiner, linked, finder.session.grammar);
  Verdict verdict = finder.judgeLike(fault, input);
  if (!verdict.find(fault.signature()))
    return std::nullopt;
  fault = *verdict.find(fault.signature());
  fault.input = input;
  fault.isReduced = linked.isReduced;
  return linked;
}

std::string describe(const std::map<std::string, std::string> &versions) {
  return join(
      map_range(versions,
                [](auto &each) { return each.first + " " + each.second; }),
      ", ");
}

} // namespace accfuzz
