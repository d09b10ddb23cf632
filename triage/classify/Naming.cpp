#include "triage/classify/Naming.h"

#include "oracles/core/PassRules.h"
#include "triage/classify/Versions.h"
#include "triage/reduce/Reducer.h"

using namespace llvm;

namespace accfuzz {

/// Culprits and symptoms.
static std::vector<std::pair<StringRef, std::string>>
possibleNames(const Fault &fault, const PassRules *rules) {
  std::vector<StringRef> passes{fault.pass};
  std::vector<InputFeature> features = fault.inputFeatures;
  if (rules)
    append_range(passes, rules->builtOn(fault.pass));
  if (rules && rules->likeliestFeatureOf &&
      fault.severity == Severity::WrongResult)
    if (auto first =
            std::ranges::find(features, rules->likeliestFeatureOf(fault.pass),
                              &InputFeature::name);
        first != features.end())
      std::rotate(features.begin(), first, first + 1);

  std::vector<std::pair<StringRef, std::string>> names;
  // One cause may make invalid IR of one input and miscompile the next.
  for (InputFeature feature : features)
    for (StringRef pass : passes)
      names.emplace_back(
          passName(rules->handlerOf ? rules->handlerOf(pass, feature) : pass),
          "mishandles " + feature.name.str());
  // Fall back to the most specific op, and then to none.
  for (const std::string &op : fault.inputOps)
    for (StringRef pass : passes)
      names.emplace_back(passName(pass), fault.symptom + " for " + op);
  for (StringRef pass : passes)
    names.emplace_back(passName(pass), fault.symptom);
  return names;
}

std::vector<std::string> possibleSignatures(const Fault &fault,
                                            const PassRules *rules) {
  if (!fault.isProvisional)
    return {fault.signature()};
  std::vector<std::string> signatures;
  for (const auto &[culprit, symptom] : possibleNames(fault, rules))
    signatures.push_back(culprit.str() + ": " + symptom);
  return signatures;
}

/// The fault that `pass` alone shows on `input`, if it is like `fault`.
static std::optional<Fault> showsToo(const Examiner &examiner,
                                     const std::string &input, StringRef pass,
                                     const Fault &fault) {
  for (Fault &other :
       examiner.judge(input, Plan::toShow(fault.oracle, pass)).faults)
    if (other.isProvisional && other.symptom == fault.symptom) {
      other.input = input;
      return std::move(other);
    }
  return std::nullopt;
}

Fault nameFault(const Examiner &examiner, const Fault &provisional,
                double seconds) {
  if (!provisional.isProvisional)
    return provisional;
  Fault fault = provisional;
  reduceInLinkedMlir(examiner, fault, seconds);
  fault = reduce(examiner, fault, seconds);

  const PassRules *rules = examiner.session.dialect.passRules;
  std::vector<StringRef> bases =
      rules ? rules->builtOn(provisional.pass) : std::vector<StringRef>();
  for (StringRef pass : bases)
    // What only the first pass needed can go now.
    if (std::optional<Fault> shown =
            showsToo(examiner, fault.input, pass, fault))
      return nameFault(examiner, *shown, seconds);
  if (StringRef plain = passName(provisional.pass); plain != provisional.pass)
    if (std::optional<Fault> shown =
            showsToo(examiner, fault.input, plain, fault)) {
      shown->isReduced = fault.isReduced;
      fault = std::move(*shown);
    }

  auto [culprit, symptom] = possibleNames(fault, rules).front();
  // Reduction can take away what the other pass needs in order to get as far.
  for (StringRef pass : bases)
    if (std::optional<Fault> shown =
            showsToo(examiner, provisional.input, pass, provisional))
      if (Fault other = nameFault(examiner, *shown, seconds);
          other.symptom == symptom)
        return other;
  fault.culprit = culprit;
  fault.symptom = symptom;
  fault.isProvisional = false;
  return fault;
}

} // namespace accfuzz
