#include "generators/omp/RuleHelpers.h"

#include "generators/omp/Lists.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz::omp {

std::string dataType(const Grammar &grammar, Choices &choices) {
  auto isData = [](auto &type) { return !type.text.starts_with("!omp."); };
  return choices.pickIf(grammar.types, isData)->text;
}

std::string pointerType(const Grammar &grammar, Choices &choices) {
  auto isPointer = [](auto &type) { return type.is("PointerLikeType"); };
  return choices.pickIf(grammar.types, isPointer)->text;
}

std::string integerType(Choices &choices) {
  return choices.pick({"i32", "i64", "i8", "si16"});
}

unsigned listLength(Choices &choices) {
  return choices.oneIn(3) ? choices.pick({1, 1, 2, 3}) : 0;
}

std::string i64Text(int64_t value) { return itostr(value) + " : i64"; }

Draft innerDraft(const Generator &generator, const Draft &owner,
                 StringRef opName) {
  Draft draft = generator.draft(opName);
  draft.isStatement = owner.isStatement;
  return draft;
}

void fillExactly(Generator &generator, Draft &owner, size_t count,
                 function_ref<void()> fill) {
  generator.addBlock(owner.op, 0, entryTypes(generator.result, owner.op),
                     [&](ArrayRef<ValueId>) { fill(); });
  for (std::list<Op> &ops = owner.op.regions[0][0].ops; ops.size() > count;
       ops.pop_front())
    generator.append(std::move(ops.front()));
}

void prepend(Generator &generator, Op &owner, function_ref<void()> fill) {
  Op scratch = Op::blank(*owner.spec);
  generator.addBlock(scratch, 0, {}, [&](ArrayRef<ValueId>) { fill(); });
  std::list<Op> &ops = owner.regions[0][0].ops;
  ops.splice(ops.begin(), scratch.regions[0][0].ops);
}

void prependCancellation(Generator &generator, Op &owner, StringRef construct,
                         Choices &choices) {
  prepend(generator, owner, [&] {
    Draft draft =
        generator.draft(choices.pick({"omp.cancel", "omp.cancellation_point"}));
    draft.setKeyword("cancel_directive", construct);
    generator.emit(std::move(draft), choices);
  });
}

std::vector<StringRef> anyRegion() {
  return {"func.func", "omp.private", "omp.declare_reduction",
          "omp.declare_mapper"};
}

void markCombined(Op &op) { op.attributes.push_back({"omp.combined", "unit"}); }

constexpr StringRef composite = "omp.composite";

void markComposite(Op &op) {
  if (!isComposite(op))
    op.attributes.push_back({composite.str(), "unit"});
}

bool isComposite(const Op &op) {
  return is_contained(op.attributes, NamedAttr{composite.str(), "unit"});
}

} // namespace accfuzz::omp
