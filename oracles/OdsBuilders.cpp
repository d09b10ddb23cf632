#include "oracles/OdsBuilders.h"

using namespace mlir;

namespace accfuzz {

Operation *cloneWithout(Construction &construction, const OdsOps &ops,
                        ArrayRef<StringRef> members) {
  const OdsOp &ods = ops.at(construction.intent.name);
  construction.step("clone", "auto built = builder.cloneWithoutRegions(op);");
  Operation *built = construction.cloneOp();
  for (const OdsMember &member : ods.members) {
    if (!llvm::is_contained(members, member.name))
      continue;
    construction.step("generated remover", member.clearCode, member.name);
    ods.edit(construction.op, built, member.name, /*clears=*/true);
  }
  return built;
}

void callOdsBuilders(Construction &construction, const OdsOps &ops) {
  auto found = ops.find(construction.intent.name);
  if (found == ops.end())
    return;
  const OdsOp &ods = found->second;
  Op whole = construction.meant();
  for (bool unwrapped : {false, true})
    construction.expect(
        "generated builder", unwrapped ? ods.unwrappedCode : ods.wrappedCode,
        whole, [&] {
          return ods.create(construction.builder, construction.loc,
                            construction.op, unwrapped);
        });

  SmallVector<const OdsMember *> chosen;
  SmallVector<StringRef> names;
  Op cleared = whole;
  for (const OdsMember &member : ods.members) {
    if (construction.choices.oneIn(2))
      continue;
    chosen.push_back(&member);
    names.push_back(member.name);
    cleared.setGroup(member.name, {});
    cleared.setProperty(member.name, "");
  }
  construction.choices.shuffle(chosen);
  if (!construction.expect("clone", "", cleared, [&] {
        return cloneWithout(construction, ops, names);
      }))
    return;
  construction.expect("clone", "", whole, [&] {
    Operation *built = cloneWithout(construction, ops, names);
    for (const OdsMember *member : chosen) {
      construction.step("generated setter", member->copyCode, member->name);
      ods.edit(construction.op, built, member->name, /*clears=*/false);
    }
    return built;
  });
}

} // namespace accfuzz
