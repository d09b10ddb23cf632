#include "generators/program/Directive.h"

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

/// The op's operand groups, in the order of its definition.
static std::vector<std::string_view> groupsOf(std::string_view op) {
  if (op == "parallel" || op == "kernels")
    return {"asyncOperands", "waitOperands", "numGangs", "numWorkers",
            "vectorLength",  "if",           "self",     "reduction",
            "private",       "firstprivate", "data"};
  if (op == "serial")
    return {"asyncOperands", "waitOperands", "if",           "self",
            "reduction",     "private",      "firstprivate", "data"};
  if (op == "loop")
    return {"lower",
            "upper",
            "step",
            "gangOperands",
            "workerNumOperands",
            "vectorOperands",
            "tileOperands",
            "cache",
            "private",
            "firstprivate",
            "reduction"};
  if (op == "data" || op == "update")
    return {"if", "asyncOperands", "waitOperands", "data"};
  if (op == "enter_data" || op == "exit_data")
    return {"if", "async", "devnum", "wait", "data"};
  if (op == "wait")
    return {"wait", "async", "devnum", "if"};
  if (op == "copyout" || op == "update_host")
    return {"accVar", "var", "bounds", "asyncOperands"};
  if (op == "delete")
    return {"accVar", "bounds", "asyncOperands"};
  if (op == "routine")
    return {};
  return {"var", "varPtrPtr", "bounds", "asyncOperands"};
}

Directive::Directive(std::string_view name) : name(name) {
  for (std::string_view group : groupsOf(name))
    groups.emplace_back(group, std::vector<Value>());
}

bool Directive::has(std::string_view group) const {
  return llvm::is_contained(llvm::make_first_range(groups), group);
}

void Directive::add(std::string_view group, const Value &operand) {
  assert(has(group) && "no such operand group");
  for (auto &[known, operands] : groups)
    if (known == group)
      operands.push_back(operand);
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
                           std::string_view device) {
  append(attribute, StrCat("#acc.device_type<", std::string(device), ">"));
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
    llvm::append_range(all, group.second);
  return all;
}

std::string Directive::head() const {
  std::string properties;
  for (const Attribute &attribute : attributes)
    absl::StrAppend(&properties, properties.empty() ? "" : ", ", attribute.name,
                    attribute.open, attribute.value, attribute.close);
  if (!groups.empty()) {
    properties += properties.empty() ? "" : ", ";
    const char *separator = "operandSegmentSizes = array<i32: ";
    for (const auto &group : groups)
      absl::StrAppend(&properties, std::exchange(separator, ", "),
                      group.second.size());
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
