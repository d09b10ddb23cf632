#include "oracles/Oracle.h"

#include "oracles/Offloading.h"
#include "oracles/Runs.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

ArrayRef<Oracle> allOracles() {
  static const Oracle oracles[] = {
      {"verifier", "MLIR rejects a module cleanly, or can handle it", true, 0,
       nullptr},
      {"custom", "custom form reads back as the same IR and text", true, 1,
       checkCustomRoundTrip},
      {"generic", "generic form reads back as the same IR and locations", true,
       1, checkGenericRoundTrip},
      {"bytecode",
       "each bytecode version reads back as the same IR and locations", true,
       Session::bytecodeVersions(), checkBytecodeRoundTrip},
      {"spelling", "other custom spellings parse to what they mean", true, 4,
       checkSpelling},
      {"symmetry", "the verifier treats all concrete device types alike", true,
       3, checkSymmetry},
      {"accessors", "an op's getters return what its clauses say", true, 1,
       checkAccessors},
      {"queries", "the dialect's free functions return what the op holds",
       false, 1, checkQueries},
      {"builders", "every way to build an op gives the same op", false, 4,
       checkBuilders},
      {"execution",
       "a program runs the same after print and reparse, and bytecode", true,
       deviceVariants, checkExecutionRoundTrip},
      {"passes", "a pass leaves valid IR that computes the same", true,
       deviceVariants, checkPasses},
      {"agreement", "other builds read a module as this one does", true, 1,
       checkAgreement},
      {"flang", "as Fortran, it comes back from flang with the same meaning",
       false, 1, checkFlang},
      {"offload", "a device gives the reference's results", false, versionCount,
       checkOffload}};
  return oracles;
}

const Oracle *findOracle(StringRef name) {
  for (const Oracle &oracle : allOracles())
    if (oracle.name == name)
      return &oracle;
  return nullptr;
}

std::string Plan::whyUnchecked(const Verdict &verdict) const {
  if (verdict.contents == Contents::Nothing)
    return "it holds no op";
  for (const Oracle *oracle : named)
    if (auto reason = verdict.unchecked.find(oracle->name.str());
        reason != verdict.unchecked.end())
      return reason->second;
  return {};
}

Plan Plan::everything() {
  Plan plan;
  for (const Oracle &oracle : allOracles())
    plan.oracles.push_back(&oracle);
  return plan;
}

Plan Plan::forFiles() {
  Plan plan = everything();
  erase_if(plan.oracles,
           [](const Oracle *oracle) { return !oracle->judgesFiles; });
  return plan;
}

Plan Plan::toShow(StringRef oracle, StringRef pass) {
  Plan plan = of(oracle);
  if (!pass.empty())
    plan.passes = {pass.str()};
  return plan;
}

Plan Plan::of(ArrayRef<StringRef> names) {
  Plan plan;
  for (StringRef name : names)
    plan.oracles.push_back(findOracle(name));
  return plan;
}

} // namespace accfuzz
