#include "oracles/acc/ClauseHelpers.h"

#include "llvm/ADT/StringExtras.h"
#include <deque>

using namespace mlir;

namespace accfuzz {

void HelperCall::announce(BuilderTest &test, StringRef method,
                          StringRef arguments) const {
  std::string code = "{\n";
  auto declare = [&](StringRef type, StringRef name, auto value) {
    if (arguments.contains(name))
      code += ("  " + type + " " + name + " = " + value() + ";\n").str();
  };
  auto list = [](const auto &elements, auto describe) {
    return "{" + llvm::join(llvm::map_range(elements, describe), ", ") + "}";
  };
  declare("SmallVector<acc::DeviceType>", "devices", [&] {
    return list(devices, [](acc::DeviceType device) { return cppFor(device); });
  });
  declare("SmallVector<acc::GangArgType>", "kinds", [&] {
    return list(kinds, [](acc::GangArgType kind) {
      return "acc::GangArgType::" + acc::stringifyGangArgType(kind).str();
    });
  });
  declare("auto", "values", [&] { return test.cppFor(values); });
  declare("bool", "devnum", [&] { return test.cppFor(devnum); });
  declare("Attribute", "attribute", [&] { return test.cppFor(attribute); });
  code += ("  built." + method + "(&context, " + arguments + ");\n}").str();

  SmallVector<StringRef> members = rule->members();
  llvm::erase_if(members, [&](StringRef member) {
    return (member == rule->keywordOnly) != isKeywordOnly;
  });
  test.step(method, code, members);
}

/// The calls that make one clause, in the order that its arrays must have.
static std::deque<HelperCall> callsFor(BuilderTest &test,
                                       const Clause &clause) {
  // `addDeviceType` takes one device type, and always takes one.
  bool takesLists = clause.rule->name != "device_type";
  std::deque<HelperCall> calls;
  ClauseEntry previous;
  for (ClauseEntry entry : clause.entries) {
    acc::DeviceType device = deviceNamed(std::exchange(entry.device, {}));
    bool joins = takesLists && !calls.empty() && entry == previous &&
                 !test.choices.oneIn(4);
    previous = entry;
    if (joins) {
      calls.back().devices.push_back(device);
      continue;
    }
    calls.push_back({.rule = clause.rule,
                     .devices = {device},
                     .isKeywordOnly = entry.isKeywordOnly(),
                     .values = test.values(entry.operands),
                     .devnum = entry.devnum});
    for (const std::string &kind : entry.kinds)
      calls.back().kinds.push_back(*acc::symbolizeGangArgType(kind));
    if (!entry.value.empty())
      calls.back().attribute = test.subject.session->attribute(entry.value);
  }
  for (HelperCall &call : calls)
    if (takesLists && call.devices == ArrayRef(acc::DeviceType::None) &&
        !test.choices.oneIn(4))
      call.devices.clear();
  return calls;
}

/// Ops with no device types keep `async` and `wait` in these members instead.
static void addPlainQueues(BuilderTest &test,
                           std::vector<std::deque<HelperCall>> &pending,
                           SmallVector<StringRef> &members) {
  static const ClauseRule async{
      .name = "async", .keywordOnly = "async", .operands = "asyncOperand"};
  static const ClauseRule wait{.name = "wait",
                               .keywordOnly = "wait",
                               .operands = "waitOperands",
                               .devnum = "waitDevnum"};
  const Op &op = test.intent;
  for (const ClauseRule *rule : {&async, &wait}) {
    if (!op.spec->operandIndex(rule->operands) ||
        !op.spec->attribute(rule->keywordOnly))
      continue;
    llvm::append_range(members, rule->members());
    ValueList values = test.values(op.group(rule->devnum));
    bool hasDevnum = !values.empty();
    values.append(test.values(op.group(rule->operands)));
    if (!values.empty() || !op.property(rule->keywordOnly).empty())
      pending.push_back(
          {{rule, {}, values.empty(), values, hasDevnum, {}, {}}});
  }
}

void addClausesAgain(
    BuilderTest &test, const OdsOps &ops,
    function_ref<void(Operation *, const HelperCall &)> apply) {
  std::vector<std::deque<HelperCall>> pending;
  SmallVector<StringRef> members;
  for (const Clause &clause : test.intent.clauses) {
    llvm::append_range(members, clause.rule->members());
    if (!clause.entries.empty())
      pending.push_back(callsFor(test, clause));
  }
  addPlainQueues(test, pending, members);

  test.expect("clone", "", test.meant(), [&] {
    Operation *built = cloneWithout(test, ops, members);
    while (!pending.empty()) {
      auto next = pending.begin() + test.choices.below(pending.size());
      apply(built, next->front());
      next->pop_front();
      if (next->empty())
        pending.erase(next);
    }
    return built;
  });
}

} // namespace accfuzz
