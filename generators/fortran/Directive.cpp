/// The text of a directive, and the limits that hold for all of them.

#include "generators/fortran/Translator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace accfuzz::fortran {

void nest(Lines &lines, Lines inner) {
  for (Line &line : inner) {
    line.text.insert(0, "  ");
    lines.push_back(std::move(line));
  }
}

static std::string prefixOf(const DataIntent &data) {
  StringRef keyword = data.reductionOperator;
  StringRef prefix = StringSwitch<StringRef>(keyword)
                         .Case("", data.clause->modifier())
                         .Case("add", "+")
                         .Case("mul", "*")
                         .Case("xor", "ieor")
                         .Case("land", ".and.")
                         .Case("lor", ".or.")
                         .Case("eqv", ".eqv.")
                         .Case("neqv", ".neqv.")
                         .Default(keyword);
  return prefix.empty() ? "" : prefix.str() + ":";
}

Line directive(StringRef keyword, std::vector<Intent> intents) {
  std::vector<ClauseText> clauses;
  for (const Intent &intent : intents) {
    const DataIntent *last = nullptr;
    for (const DataIntent &data : intent.data) {
      if (is_contained({Place::Implied, Place::ModuleEnd}, data.clause->place))
        continue;
      if (last && last->clause == data.clause &&
          last->reductionOperator == data.reductionOperator)
        clauses.back().argument += ", " + data.designator;
      else
        clauses.push_back(
            {data.clause->name().str(), prefixOf(data) + data.designator});
      last = &data;
    }
  }
  for (const Intent &intent : intents)
    append_range(clauses, intent.clauses);
  return {"!$acc" + (keyword.empty() ? "" : " " + keyword.str()) +
              joinClauses(clauses),
          std::move(intents)};
}

/// Each kind once, and `num` never beside `dim`.
static void legalizeGangArguments(ClauseEntry &entry) {
  ClauseEntry kept{entry.device};
  StringSet<> taken;
  for (auto [operand, kind] : zip(entry.operands, entry.kinds))
    if (taken.insert(kind == "Dim" ? "Num" : kind).second) {
      kept.operands.push_back(operand);
      kept.kinds.push_back(kind);
    }
  entry = std::move(kept);
}

static void legalize(StringRef clause, ClauseEntry &entry) {
  if (!entry.kinds.empty())
    legalizeGangArguments(entry);
  if (clause == "num_gangs" && entry.operands.size() > 3)
    entry.operands.truncate(3);
  if (entry.value.empty())
    return;
  if (clause.starts_with("bind")) {
    std::string name = "on_" + entry.device;
    entry.value = clause == "bind symbol" ? "@_QP" + name : '"' + name + '"';
    return;
  }
  // What is left counts loops or dimensions of gangs.
  unsigned count = 1;
  StringRef(entry.value).consumeInteger(10, count);
  entry.value = std::to_string(count >= 1 && count <= 3 ? count : 2);
}

Op legalDirective(const Op &op) {
  Op head{.name = op.name,
          .spec = op.spec,
          .operands = op.operands,
          .properties = op.properties,
          .clauses = op.clauses};
  // By the first word of the name, since there are two kinds of `bind`.
  StringSet<> seen;
  for (Clause &clause : head.clauses) {
    StringRef name = clause.rule->name;
    // The order that they have when they are read from IR.
    std::vector<ClauseEntry> withArguments;
    copy_if(clause.entries, std::back_inserter(withArguments),
            std::not_fn(&ClauseEntry::isKeywordOnly));
    erase_if(clause.entries, std::not_fn(&ClauseEntry::isKeywordOnly));
    append_range(clause.entries, withArguments);
    erase_if(clause.entries, [&](const ClauseEntry &entry) {
      bool lacksArgument =
          entry.isKeywordOnly() && clause.rule->keywordOnly.empty();
      return lacksArgument ||
             !seen.insert(name.split(' ').first.str() + entry.device).second;
    });
    for (ClauseEntry &entry : clause.entries)
      legalize(name, entry);
  }
  return head;
}

} // namespace accfuzz::fortran
