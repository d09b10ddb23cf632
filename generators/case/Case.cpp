#include "generators/case/Case.h"

#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

bool Clause::hasKeyword(StringRef device) const {
  return any_of(entries, [&](const ClauseEntry &entry) {
    return entry.device == device && entry.isKeywordOnly();
  });
}

const ClauseEntry *Clause::argumentsFor(StringRef device) const {
  for (const ClauseEntry &entry : entries)
    if (entry.device == device && !entry.isKeywordOnly())
      return &entry;
  return nullptr;
}

bool Clause::isAmbiguous() const {
  for (auto [index, entry] : enumerate(entries))
    for (const ClauseEntry &earlier : ArrayRef(entries).take_front(index))
      if (earlier.device == entry.device)
        return true;
  return false;
}

Op Op::blank(const OpSpec &spec) {
  Op op{.name = spec.name, .spec = &spec};
  op.operands.resize(spec.operands.size());
  op.regions.resize(spec.regions.size());
  op.clauses.reserve(spec.clauses.size());
  for (const ClauseRule *rule : spec.clauses)
    op.clauses.push_back({rule});
  return op;
}

ArrayRef<ValueId> Op::group(StringRef groupName) const {
  if (spec)
    if (std::optional<unsigned> index = spec->operandIndex(groupName))
      return operands[*index];
  return {};
}

void Op::setGroup(StringRef groupName, Values values) {
  if (std::optional<unsigned> index = spec->operandIndex(groupName))
    operands[*index] = std::move(values);
}

StringRef Op::property(StringRef propertyName) const {
  for (const NamedAttr &attr : properties)
    if (attr.name == propertyName)
      return attr.text;
  return {};
}

void Op::setProperty(StringRef propertyName, std::string text) {
  if (propertyName.empty())
    return;
  erase_if(properties,
           [&](const NamedAttr &attr) { return attr.name == propertyName; });
  if (!text.empty())
    properties.push_back({propertyName.str(), std::move(text)});
}

Clause *Op::clause(StringRef clauseName) {
  for (Clause &candidate : clauses)
    if (candidate.rule->name == clauseName)
      return &candidate;
  return nullptr;
}

const Clause *Op::clause(StringRef clauseName) const {
  return const_cast<Op *>(this)->clause(clauseName);
}

SmallVector<int32_t, 12> Op::impliedSegments() const {
  SmallVector<int32_t, 12> sizes;
  if (spec && spec->hasOperandSegments() &&
      property("operandSegmentSizes").empty())
    for (const Values &values : operands)
      sizes.push_back(values.size());
  return sizes;
}

void Op::walk(function_ref<void(Op &)> visit) {
  visit(*this);
  for (Region &region : regions)
    for (Block &block : region)
      for (Op &op : block.ops)
        op.walk(visit);
}

void Op::walkConst(function_ref<void(const Op &)> visit) const {
  const_cast<Op *>(this)->walk(visit);
}

ValueId Case::addValue(std::string type) {
  values.push_back({std::move(type)});
  return values.size() - 1;
}

std::vector<std::string> Case::typesOf(ArrayRef<ValueId> list) const {
  std::vector<std::string> types;
  for (ValueId value : list)
    types.push_back(typeOf(value));
  return types;
}

std::vector<Op *> Case::ops() {
  std::vector<Op *> all;
  module.walk([&](Op &op) { all.push_back(&op); });
  return all;
}

void Case::retypeFunction(Op &function) const {
  std::string type =
      "(" + join(typesOf(function.regions[0][0].arguments), ", ") + ")";
  StringRef old = function.property("function_type");
  type += old.substr(leadingGroup(old).size());
  function.setProperty("function_type", std::move(type));
}

} // namespace accfuzz
