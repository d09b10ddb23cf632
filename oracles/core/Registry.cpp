
#include "oracles/core/Checks.h"
#include "oracles/core/Offloading.h"
#include "oracles/core/Runs.h"

using namespace llvm;

namespace accfuzz {

ArrayRef<Oracle> allOracles() {
  static const Oracle oracles[] = {
      {"verifier", "MLIR rejects a module cleanly, or can handle it", true, 0,
       nullptr},
      {"custom", "custom form reads back as the same IR and text", true, 1,
       checkCustom},
      {"generic", "generic form reads back as the same IR and locations", true,
       1, checkGeneric},
      {"bytecode",
       "each bytecode version reads back as the same IR and locations", true,
       Session::bytecodeVersions(), checkBytecode},
      {"spelling", "other custom spellings parse to what they mean", true, 4,
       checkSpelling},
      {"symmetry", "the verifier treats all concrete device types alike", true,
       3, checkSymmetry, Oracle::DeviceTypes},
      {"accessors", "an op's getters return what its clauses say", true, 1,
       checkAccessors, Oracle::AccessorCalls},
      {"queries", "the dialect's free functions return what the op holds",
       false, 1, checkQueries, Oracle::AccessorCalls},
      {"builders", "every way to build an op gives the same op", false, 4,
       checkBuilders, Oracle::BuilderCalls},
      {"execution",
       "a program runs the same after print and reparse, and bytecode", true,
       deviceVariants, checkExecution, Oracle::LinkedMlir},
      {"passes", "a pass leaves valid IR that computes the same", true,
       deviceVariants, checkPasses},
      {"agreement", "other builds read a module as this one does", true, 1,
       checkAgreement, Oracle::OtherCompilers},
      {"flang", "as Fortran, it comes back from flang with the same meaning",
       false, 1, checkFlang, Oracle::Fortran},
      {"offload", "a device gives the reference's results", false,
       Preparation::kinds, checkOffload, Oracle::LinkedMlir}};
  return oracles;
}

StringRef Oracle::whyUnfit(const LinkedDialect &dialect) const {
  if (needs == DeviceTypes && !dialect.grammar->deviceType)
    return "the dialect has no device types";
  if ((needs == AccessorCalls && !dialect.callAccessors) ||
      (needs == BuilderCalls && !dialect.callBuilders))
    return "no calls into the dialect's C++ API are linked";
  if (needs == OtherCompilers && dialect.otherCompilers.empty())
    return "it takes several tools";
  if (needs == Fortran && !dialect.hasFortran)
    return "only acc cases are written as Fortran";
  if ((needs == LinkedMlir || needs == Fortran) &&
      !dialect.compiler->isInProcess)
    return "it takes the linked MLIR";
  return {};
}

const Oracle *findOracle(StringRef name) {
  for (const Oracle &oracle : allOracles())
    if (oracle.name == name)
      return &oracle;
  return nullptr;
}

Plan Plan::forFiles() {
  Plan plan;
  for (const Oracle &oracle : allOracles())
    if (oracle.judgesFiles)
      plan.oracles.push_back(&oracle);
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
