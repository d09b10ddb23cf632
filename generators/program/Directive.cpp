#include "generators/program/Directive.h"

#include "generators/case/Clauses.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz::program {

std::vector<std::string_view> chooseDevices(Choices &choices,
                                            bool needsDefault) {
  if (!choices.oneIn(odds::deviceClause))
    return {anyDevice};
  std::string_view device = choose(choices, policy::deviceTypes);
  if (!needsDefault && choices.oneIn(3))
    return {device};
  return {anyDevice, device};
}

Directive::Directive(const Grammar &grammar, std::string_view name)
    : name(name), spec(grammar.op("acc." + std::string(name))),
      groups(spec ? spec->operands.size() : 0) {}

bool Directive::has(std::string_view group) const {
  return spec && spec->operandIndex(group);
}

void Directive::add(std::string_view group, const Value &operand) {
  (has(group) ? groups[*spec->operandIndex(group)] : groups.emplace_back())
      .push_back(operand);
}

void Directive::extend(std::string attribute, const char *open,
                       const std::string &value, const char *close) {
  for (Attribute &known : attributes)
    if (known.name == attribute) {
      absl::StrAppend(&known.value, ", ", value);
      return;
    }
  attributes.push_back({std::move(attribute), open, value, close});
}

void Directive::set(std::string_view attribute, const std::string &value) {
  extend(std::string(attribute), value.empty() ? "" : " = ", value, "");
}

void Directive::append(std::string_view attribute, const std::string &element) {
  extend(std::string(attribute), " = [", element, "]");
}

void Directive::addKeyword(std::string_view attribute,
                           std::string_view keyword) {
  const AttrSpec *member = spec ? spec->attribute(attribute) : nullptr;
  const AttrKind *kind = member ? &member->kind : nullptr;
  if (kind && kind->definition)
    set(attribute, enumAttribute(*kind->definition, keyword));
  else if (kind && !kind->element.empty() && kind->element[0].definition)
    append(attribute, enumAttribute(*kind->element[0].definition, keyword));
  else
    set(attribute, "#acc.no_enum_for_" + std::string(attribute));
}

void Directive::addFor(std::string_view group, std::string_view device,
                       const Value &operand) {
  add(group, operand);
  addKeyword(std::string(group) + "DeviceType", device);
}

void Directive::addSegment(std::string_view group, std::string_view device,
                           const std::vector<Value> &operands) {
  for (const Value &operand : operands)
    add(group, operand);
  addKeyword(std::string(group) + "DeviceType", device);
  extend(std::string(group) + "Segments",
         " = array<i32: ", StrCat(operands.size()), ">");
}

std::vector<Value> Directive::operands() const {
  std::vector<Value> all;
  for (const auto &group : groups)
    llvm::append_range(all, group);
  return all;
}

std::string Directive::head() const {
  std::string properties;
  for (const Attribute &attribute : attributes)
    absl::StrAppend(&properties, properties.empty() ? "" : ", ", attribute.name,
                    attribute.open, attribute.value, attribute.close);
  if (spec && spec->hasOperandSegments()) {
    properties += properties.empty() ? "" : ", ";
    const char *separator = "operandSegmentSizes = array<i32: ";
    for (const auto &group : groups)
      absl::StrAppend(&properties, std::exchange(separator, ", "),
                      group.size());
    properties += ">";
  }
  return Substitute("\"acc.$0\"($1) <{$2}>", std::string(name),
                    namesOf(operands()), properties);
}

std::string Directive::tail(const std::string &result) const {
  return Substitute(" : ($0) -> $1", typesOf(operands()), result);
}

void Directive::write(Function &out) const { out.line(text()); }

void Directive::write(Function &out, Body body) const {
  out.region(head() + " ({", body, "})" + tail("()"));
}

Value Directive::define(Function &out, const std::string &type) const {
  return out.define(type, head() + tail(type));
}

} // namespace accfuzz::program
