#include "generators/omp/RuleHelpers.h"

#include "generators/omp/Lists.h"
#include "generators/syntax/Attributes.h"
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

std::string listText(ArrayRef<std::string> elements, StringRef open,
                     StringRef close) {
  return elements.empty() ? "" : (open + join(elements, ", ") + close).str();
}

std::string i64Text(int64_t value) { return itostr(value) + " : i64"; }

StringRef keywordOf(const Op &op, StringRef property) {
  StringRef text = op.property(property);
  if (text.empty())
    return {};
  return op.spec->attribute(property)->kind.definition->unwrap(text).trim("()");
}

void setKeyword(Draft &draft, StringRef property, StringRef keyword) {
  const AttrDefinition &definition =
      *draft.op.spec->attribute(property)->kind.definition;
  std::string body;
  for (const FormatElement &element : definition.format.children)
    body += element.kind == FormatElement::Variable ? keyword : element.text;
  draft.setProperty(property, definition.wrap(body));
}

const Op &declaration(Generator &generator, StringRef opName, Choices &choices,
                      function_ref<bool(const Op &)> fits,
                      function_ref<void(Draft &)> decide) {
  SmallVector<const Op *> existing;
  for (const Op &op : generator.topLevelOps())
    if (op.name == opName && (!fits || fits(op)))
      existing.push_back(&op);
  if (!existing.empty() && !choices.oneIn(2))
    return *choices.pick(existing);
  Draft draft = generator.draft(opName);
  if (decide)
    decide(draft);
  return generator.emit(std::move(draft), choices);
}

std::string referenceTo(const Op &symbol) {
  return symbolReference(symbol.property("sym_name"));
}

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
    setKeyword(draft, "cancel_directive", construct);
    generator.emit(std::move(draft), choices);
  });
}

std::vector<StringRef> anyRegion() {
  return {"func.func", "omp.private", "omp.declare_reduction",
          "omp.declare_mapper"};
}

constexpr StringRef composite = "omp.composite";

void markComposite(Op &op) {
  if (!isComposite(op))
    op.attributes.push_back({composite.str(), "unit"});
}

bool isComposite(const Op &op) {
  return is_contained(op.attributes, NamedAttr{composite.str(), "unit"});
}

} // namespace accfuzz::omp
