#include "generators/fortran/ClauseText.h"

#include "generators/case/Clauses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz::fortran {

bool isLoopMode(StringRef clause) {
  return clause == "seq" || clause == "auto" || clause == "independent";
}

static std::string spellDevice(StringRef device) {
  return device == "star" ? "*" : device.str();
}

static std::string spellArgument(StringRef name, const ClauseEntry &entry,
                                 SpellValue spellValue) {
  if (StringRef value = entry.value; !value.empty()) {
    // flang's symbol for the external procedure `f` is `_QPf`.
    value.consume_front("@_QP");
    value.consume_back(" : i64");
    return (name == "gang" ? "dim:" : "") + value.str();
  }
  SmallVector<std::string> parts;
  for (auto [index, operand] : enumerate(entry.operands)) {
    std::string kind =
        entry.kinds.empty() ? "" : StringRef(entry.kinds[index]).lower();
    parts.push_back(kind.empty() ? spellValue(operand, name)
                                 : kind + ":" + spellValue(operand, kind));
  }
  if (entry.devnum && parts.size() > 1)
    return "devnum:" + parts[0] + ":queues:" + join(drop_begin(parts), ", ");
  return join(parts, ", ");
}

/// On `enter data`, `exit data` and `wait`, which take no device types.
static void spellPlainWait(const Op &op, SpellValue spellValue,
                           std::vector<ClauseText> &clauses) {
  ClauseEntry entry{.operands = Values(op.group("waitOperands"))};
  if (!entry.operands.empty() && !op.group("waitDevnum").empty()) {
    entry.operands.insert(entry.operands.begin(), op.group("waitDevnum")[0]);
    entry.devnum = true;
  }
  if (!entry.operands.empty() || !op.property("wait").empty() ||
      op.name == "acc.wait")
    clauses.push_back({"wait", spellArgument("wait", entry, spellValue)});
}

std::vector<ClauseText> spellClauses(const Op &op, SpellValue spellValue) {
  struct Plain {
    StringRef name, operand, unit;
  };
  static const Plain plainClauses[] = {
      {"async", "asyncOperand", "async"},    {"if", "ifCond", ""},
      {"self", "selfCond", "selfAttr"},      {"device_num", "deviceNum", ""},
      {"default_async", "defaultAsync", ""}, {"finalize", "", "finalize"},
      {"if_present", "", "ifPresent"},       {"nohost", "", "nohost"}};
  std::vector<ClauseText> clauses;
  if (!op.clause("wait"))
    spellPlainWait(op, spellValue, clauses);
  for (auto [name, operand, unit] : plainClauses) {
    if (!op.group(operand).empty())
      clauses.push_back({name.str(), spellValue(op.group(operand)[0], name)});
    else if (!op.property(unit).empty())
      clauses.push_back({name.str()});
  }

  auto addDevice = [&](StringRef device) {
    if (!device.empty() && device != "none")
      clauses.push_back({"device_type", spellDevice(device)});
  };
  addDevice(keywordOf(op, "device_type"));
  for (const Clause &clause : op.clauses) {
    StringRef name = clause.rule->name.split(' ').first;
    for (const ClauseEntry &entry : clause.entries) {
      if (name == "device_type")
        addDevice(entry.device);
      else
        clauses.push_back(
            {name.str(), spellArgument(name, entry, spellValue), entry.device});
    }
  }
  if (StringRef keyword = keywordOf(op, "defaultAttr"); !keyword.empty())
    clauses.push_back({"default", keyword.str()});
  return clauses;
}

std::string joinClauses(ArrayRef<ClauseText> clauses) {
  MapVector<StringRef, std::string> textByDevice;
  for (const auto &[name, argument, device] : clauses)
    textByDevice[device] +=
        " " + name + (argument.empty() ? "" : "(" + argument + ")");

  std::string joined = textByDevice.lookup("none");
  MapVector<StringRef, SmallVector<std::string>> devicesByText;
  for (const auto &[device, text] : textByDevice)
    if (device != "none")
      devicesByText[text].push_back(spellDevice(device));
  for (const auto &[text, devices] : devicesByText) {
    // An asterisk cannot share a list.
    SmallVector<std::string> named = devices;
    erase(named, "*");
    if (!named.empty())
      joined += " device_type(" + join(named, ", ") + ")" + text.str();
    if (named.size() < devices.size())
      joined += " device_type(*)" + text.str();
  }
  return joined;
}

} // namespace accfuzz::fortran
