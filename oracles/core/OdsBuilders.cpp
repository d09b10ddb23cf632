#include "oracles/core/OdsBuilders.h"

using namespace mlir;

namespace accfuzz {

Operation *cloneWithout(BuilderTest &test, const OdsOps &ops,
                        ArrayRef<StringRef> members) {
  const OdsOp &ods = ops.at(test.intent.name);
  test.step("clone", "auto built = builder.cloneWithoutRegions(op);");
  Operation *built = test.cloneOp();
  for (const OdsMember &member : ods.members) {
    if (!llvm::is_contained(members, member.name))
      continue;
    test.step("generated remover", member.clearCode, member.name);
    ods.edit(test.op, built, member.name, /*clears=*/true);
  }
  return built;
}

void callOdsBuilders(BuilderTest &test, const OdsOps &ops) {
  auto found = ops.find(test.intent.name);
  if (found == ops.end())
    return;
  const OdsOp &ods = found->second;
  Op whole = test.meant();
  for (bool unwrapped : {false, true})
    test.expect("generated builder",
                unwrapped ? ods.unwrappedCode : ods.wrappedCode, whole, [&] {
                  return ods.create(test.builder, test.loc, test.op, unwrapped);
                });

  SmallVector<const OdsMember *> chosen;
  SmallVector<StringRef> names;
  Op cleared = whole;
  for (const OdsMember &member : ods.members) {
    if (test.choices.oneIn(2))
      continue;
    chosen.push_back(&member);
    names.push_back(member.name);
    cleared.setGroup(member.name, {});
    cleared.setProperty(member.name, "");
  }
  test.choices.shuffle(chosen);
  if (!test.expect("clone", "", cleared,
                   [&] { return cloneWithout(test, ops, names); }))
    return;
  test.expect("clone", "", whole, [&] {
    Operation *built = cloneWithout(test, ops, names);
    for (const OdsMember *member : chosen) {
      test.step("generated setter", member->copyCode, member->name);
      ods.edit(test.op, built, member->name, /*clears=*/false);
    }
    return built;
  });
}

} // namespace accfuzz
