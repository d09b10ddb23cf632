#include "triage/Naming.h"

#include "oracles/Passes.h"
#include "triage/Reducer.h"

using namespace llvm;

namespace accfuzz {

static std::vector<Fault> namesFor(Session &session, const std::string &input,
                                   const Fault &fault) {
  return possibleNames(fault, session.lift(session.parse(input)).source,
                       session.dialect.passRules);
}

/// The fault that `pass` alone shows on `input`, if it is like `fault`.
static std::optional<Fault> showsToo(const Examiner &examiner,
                                     const std::string &input, StringRef pass,
                                     const Fault &fault) {
  Verdict verdict =
      examiner.judgeUnnamed(input, Plan::toShow(fault.oracle, pass));
  for (Fault &other : verdict.faults)
    if (other.isProvisional && other.symptom == fault.symptom)
      return std::move(other);
  return std::nullopt;
}

Fault nameFault(const Examiner &examiner, const std::string &input,
                const Fault &provisional) {
  Fault fault = provisional;
  Session &session = examiner.session;
  Reduction reduction = reduce(examiner, input, fault, examiner.namingSeconds);
  std::string &reduced = reduction.input;
  std::vector<StringRef> simpler;
  if (const PassRules *rules = session.dialect.passRules)
    simpler = rules->builtOn(provisional.pass);
  append_values(simpler, passName(provisional.pass), provisional.pass);
  for (StringRef pass : simpler) {
    std::optional<Fault> shown = showsToo(examiner, reduced, pass, provisional);
    if (!shown)
      continue;
    fault = std::move(*shown);
    // What only the first pass needed can go now.
    if (passName(pass) != passName(provisional.pass))
      return nameFault(examiner, reduced, fault);
    break;
  }

  Fault name = namesFor(session, reduced, fault).front();
  // Reduction can take away what the other pass needs in order to get as far.
  const std::string &whole = provisional.inputOr(input);
  for (StringRef pass : ArrayRef(simpler).drop_back(2))
    if (std::optional<Fault> shown =
            showsToo(examiner, whole, pass, provisional))
      if (Fault other = nameFault(examiner, whole, *shown);
          other.symptom == name.symptom)
        return other;
  fault.culprit = name.culprit;
  fault.symptom = name.symptom;
  fault.input = std::move(reduced);
  fault.isReduced = reduction.isComplete;
  fault.isProvisional = false;
  return fault;
}

void nameFaults(const Examiner &examiner, const std::string &input,
                Verdict &verdict) {
  for (Fault &fault : std::exchange(verdict.faults, {})) {
    Fault named =
        fault.isProvisional ? nameFault(examiner, input, fault) : fault;
    named.firstDetail = fault.detail;
    verdict.add(std::move(named));
  }
}

bool mayBeKnown(Session &session, const std::string &input,
                const Fault &provisional, const StringSet<> &known) {
  return any_of(
      namesFor(session, provisional.inputOr(input), provisional),
      [&](const Fault &name) { return known.contains(name.signature()); });
}

} // namespace accfuzz
