#include "triage/Versions.h"

#include "generators/Writer.h"
#include "oracles/Passes.h"
#include "oracles/tool/Tool.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

/// Generic form lists operands by position, and versions add and drop groups.
static void port(Op &op, const Grammar &grammar) {
  const OpSpec *spec = op.spec ? grammar.op(op.name) : nullptr;
  if (!spec)
    return;
  std::vector<Values> groups(spec->operands.size());
  for (auto [index, values] : enumerate(op.operands)) {
    std::optional<unsigned> place =
        spec->operandIndex(op.spec->operands[index].name);
    // Failing its name, a group that was renamed is where it was.
    if (!place && index < groups.size() &&
        !op.spec->operandIndex(spec->operands[index].name))
      place = index;
    if (place)
      groups[*place] = values;
    else if (!values.empty())
      return;
  }
  erase_if(op.properties, [&](const NamedAttr &property) {
    return op.spec->attribute(property.name) && !spec->attribute(property.name);
  });
  op.spec = spec;
  op.operands = std::move(groups);
}

/// `input` for another version of the dialect. Custom text stays as it is.
static std::string ported(const Examiner &from, const std::string &input,
                          const Fault &fault, const Grammar &grammar) {
  OwnedOp module =
      fault.reach == Reach::Text ? nullptr : from.session.parseHere(input);
  if (!module)
    return input;
  Case source = from.session.lift(std::move(module)).source;
  source.module.walk([&](Op &op) { port(op, grammar); });
  return writeGeneric(source);
}

/// Builds differ in which frames have names, and a pass's fault has its full
/// name only after a reduction.
static bool isAlike(const Fault &fault, const Fault &other) {
  if (fault.action != other.action)
    return false;
  if (fault.crashed || fault.action == Action::RunPass)
    return fault.crashed == other.crashed &&
           (fault.crashed || fault.severity == other.severity);
  return fault.symptom == other.symptom &&
         (fault.culprit == other.culprit ||
          fault.action == Action::SwapDevices);
}

StringRef standingOf(const Fault &fault, const Verdict &verdict) {
  if (any_of(verdict.faults,
             [&](const Fault &other) { return isAlike(fault, other); }))
    return hasIt;
  if (verdict.failure)
    return "could not be run";
  return verdict.wasAccepted() ? "does not" : "rejects the input";
}

static Verdict tryOn(const Examiner &build, const Examiner &finder,
                     const std::string &input, const Fault &fault) {
  return build.judgeUnnamed(ported(finder, input, fault, build.session.grammar),
                            Plan::toShow(fault.oracle, fault.pass));
}

std::map<std::string, std::string> tryOnEachBuild(ArrayRef<Examiner> builds,
                                                  const Examiner &finder,
                                                  const std::string &input,
                                                  const Fault &fault) {
  std::map<std::string, std::string> versions;
  for (const Examiner &build : builds) {
    std::string &standing = versions[build.session.dialect.tool->label];
    if (&build.session == &finder.session)
      standing = hasIt;
    else if (!fault.pass.empty() &&
             !findPassError(build.session, fault.pass).empty())
      standing = lacksThePass;
    else
      standing = standingOf(fault, tryOn(build, finder, input, fault));
  }
  return versions;
}

std::optional<Reduction> seeInLinkedMlir(const Examiner &finder,
                                         const std::string &input,
                                         const Fault &fault) {
  Session *linked = finder.session.forRunning();
  if (!linked || linked == &finder.session ||
      (!fault.pass.empty() && !findPassError(*linked, fault.pass).empty()))
    return std::nullopt;
  for (const Fault &other :
       tryOn({*linked, finder.limits}, finder, input, fault).faults)
    // One crash is the other only if it comes through the same function.
    if (isAlike(fault, other) && !other.isProvisional &&
        (fault.culprit == "verifier" || fault.culprit == other.culprit ||
         other.locates(fault.culprit)))
      return Reduction{ported(finder, input, fault, linked->grammar), other};
  return std::nullopt;
}

std::string reduceInLinkedMlir(const Examiner &finder, const Reduction &linked,
                               double seconds) {
  Examiner examiner{*finder.session.forRunning(), finder.limits};
  return ported(examiner,
                reduce(examiner, linked.input, linked.fault, seconds).input,
                linked.fault, finder.session.grammar);
}

std::string describe(const std::map<std::string, std::string> &versions) {
  return join(
      map_range(versions,
                [](auto &each) { return each.first + " " + each.second; }),
      ", ");
}

} // namespace accfuzz
