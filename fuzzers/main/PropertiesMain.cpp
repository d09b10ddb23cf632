/// accfuzz_properties [TARGET…]: checks each target as a RapidCheck property.
/// `RC_PARAMS` sets the seed and the number of cases.

#include "fuzzers/KnownFaults.h"
#include "fuzzers/Properties.h"
#include "oracles/acc/Acc.h"
#include <rapidcheck.h>

using namespace accfuzz;

int main(int argc, char **argv) {
  std::vector<const Target *> targets;
  for (const char *name : llvm::ArrayRef(argv, argc).drop_front()) {
    targets.push_back(findTarget(name));
    if (!targets.back() || targets.back()->input == InputKind::Text) {
      llvm::errs() << "accfuzz_properties: no property is named " << name
                   << "\n";
      return 2;
    }
  }
  for (const Target &target : allTargets())
    if (argc == 1 && target.isDefault && target.input != InputKind::Text)
      targets.push_back(&target);

  Session session(accDialect());
  llvm::StringSet<> known = knownSignatures(session);
  bool allHold = true;
  for (const Target *target : targets)
    allHold &= rc::check(target->name.str(),
                         [&] { assertNoNewFault(session, *target, known); });
  return allHold ? 0 : 1;
}
