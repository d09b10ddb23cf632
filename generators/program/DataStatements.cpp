/// Statements that keep variables on the device. Each copies the current value
/// there and back, so one memory gives the same output as two.

#include "generators/program/Generator.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz::program {

static VariableList residentOf(const VariableList &list) {
  VariableList resident;
  llvm::copy_if(list, std::back_inserter(resident),
                [](Variable *variable) { return variable->resident; });
  return resident;
}

void Generator::directive(Choices &choices, Directive op, const ClauseOps &ops,
                          const VariableList &list) {
  if (list.empty())
    return;
  if (choices.oneIn(odds::ifClause))
    op.add("ifCond", main.number(choices, 1, "i1"));
  Async async = queues.schedule(choices, op, list);
  writeDataDirective(choices, main, op, ops, list, async);
}

void Generator::onHost(Choices &choices, const VariableList &list, Body body) {
  VariableList resident = residentOf(list);
  directive(choices, Directive(grammar, "update"), clause::updateSelf,
            resident);
  queues.synchronize(choices, list);
  body();
  directive(choices, Directive(grammar, "update"), clause::updateDevice,
            resident);
}

void Generator::update(Choices &choices) {
  enum { Print, IfPresent, Disabled };
  unsigned form = choices.below(3);
  Variable &variable =
      variables.pick(choices, choices.pick({Kind::Array, Kind::Integer}), {});
  if (form == Print) {
    onHost(choices, {&variable}, [&] { variables.print(variable); });
  } else if (form == IfPresent) {
    Directive op(grammar, "update");
    op.set("ifPresent");
    directive(choices, op, clause::updateSelf, {&variable});
  } else {
    // Each of these would change the output if its false `if` were ignored.
    auto [name, ops] = choices.pick<std::pair<const char *, ClauseOps>>(
        {{"update", clause::updateDevice},
         {"enter_data", clause::enterCreate},
         {"exit_data", clause::exitDelete}});
    Directive op(grammar, name);
    op.add("ifCond", main.number(choices, 0, "i1"));
    writeDataDirective(choices, main, op, ops, {&variable});
  }
}

namespace {
/// How a value gets to the device and back. What the clause does not move, an
/// update directive does.
struct Transfer {
  ClauseOps ops;
  bool copiesIn, copiesOut;
};
} // namespace

static Transfer chooseTransfer(Choices &choices) {
  return choices.pick<Transfer>({{clause::copy, true, true},
                                 {clause::copy, true, true},
                                 {clause::copyin, true, false},
                                 {clause::copyout, false, true},
                                 {clause::create, false, false}});
}

/// Marks the variables resident and returns those that were not.
static VariableList markResident(Choices &choices, const VariableList &list) {
  VariableList added;
  for (Variable *variable : list) {
    if (std::exchange(variable->resident, true))
      continue;
    added.push_back(variable);
    variable->section = {};
    if (variable->rank == 0 || !choices.oneIn(odds::subArray))
      continue;
    int unit = variable->rank == 2 ? rowSize : 1;
    int cut = unit * choices.between(1, (arraySize - maxIterations) / unit);
    variable->section = {unit * static_cast<int>(choices.below(cut / unit + 1)),
                         arraySize - cut};
  }
  return added;
}

static void clearResident(const VariableList &added) {
  for (Variable *variable : added) {
    variable->resident = false;
    variable->section = {};
  }
}

void Generator::structuredData(Choices &choices, const VariableList &list,
                               Lifetime lifetime, Body body) {
  bool enabled = lifetime != Lifetime::Disabled;
  Transfer transfer = chooseTransfer(choices);
  Directive data(grammar, "data");
  Async async;
  if (lifetime == Lifetime::Data)
    async = queues.schedule(choices, data, list);
  else
    queues.synchronize(choices, list);
  if (!enabled || (lifetime == Lifetime::Data && choices.oneIn(odds::ifClause)))
    data.add("ifCond", main.number(choices, enabled, "i1"));
  VariableList added = enabled ? markResident(choices, list) : VariableList();

  std::vector<DataClause> clauses;
  std::vector<Value> entries;
  std::vector<Variable> outside;
  for (Variable *variable : list) {
    ClauseOps ops = transfer.ops;
    if (!llvm::is_contained(added, variable) && choices.oneIn(2))
      ops = lifetime != Lifetime::Declare && choices.oneIn(2) ? clause::noCreate
                                                              : clause::present;
    clauses.push_back({ops, variable, variable->section, async});
    entries.push_back(clauses.back().enter(choices, main));
    data.add("dataClauseOperands", entries.back());
    outside.push_back(*variable);
    variable->visible = true;
    variable->underFalseIf |= !enabled;
    variable->entry =
        enabled && async.clauses.empty() ? entries.back() : Value();
  }

  auto inside = [&] {
    if (!transfer.copiesIn)
      directive(choices, Directive(grammar, "update"), clause::updateDevice,
                added);
    body();
    if (!transfer.copiesOut)
      directive(choices, Directive(grammar, "update"), clause::updateSelf,
                added);
    queues.synchronize(choices, list);
  };
  auto region = [&] {
    inside();
    main.line("acc.terminator");
  };
  std::string operands =
      Substitute("dataOperands($0 : $1)", namesOf(entries), typesOf(entries));
  if (lifetime != Lifetime::Declare) {
    data.write(main, region);
  } else if (choices.oneIn(3)) {
    main.region(StrCat("acc.declare ", operands, " {"), region);
  } else {
    Value token =
        main.define("!acc.declare_token", "acc.declare_enter " + operands);
    inside();
    main.line(
        Substitute("acc.declare_exit token($0) $1", token.name, operands));
  }

  for (auto [data, variable, before] : llvm::zip(clauses, list, outside)) {
    data.exit(main);
    variable->visible = before.visible;
    variable->underFalseIf = before.underFalseIf;
    variable->entry = before.entry;
  }
  queues.markPending(async, list);
  clearResident(added);
}

void Generator::unstructuredData(Choices &choices, const VariableList &list,
                                 Lifetime lifetime, Body body) {
  Transfer transfer = chooseTransfer(choices);
  bool heldOutside = llvm::any_of(
      list, [](Variable *variable) { return variable->hasDynamicReference; });
  std::vector<bool> wasHeld;
  for (Variable *variable : list)
    wasHeld.push_back(std::exchange(variable->hasDynamicReference, true));
  VariableList added = markResident(choices, list);
  auto enter = [&](const ClauseOps &ops) {
    directive(choices, Directive(grammar, "enter_data"), ops, list);
  };

  Directive exit(grammar, "exit_data");
  if (lifetime == Lifetime::Overlap) {
    // The structured count falls to zero while the dynamic one holds the data.
    queues.synchronize(choices, list);
    Directive data(grammar, "data");
    std::vector<DataClause> clauses;
    for (Variable *variable : list) {
      clauses.push_back({clause::copy, variable, variable->section});
      data.add("dataClauseOperands", clauses.back().enter(choices, main));
    }
    data.write(main, [&] {
      enter(clause::enterCreate);
      queues.synchronize(choices, list);
      main.line("acc.terminator");
    });
    for (const DataClause &one : clauses)
      one.exit(main);
  } else {
    enter(transfer.copiesIn ? clause::enterCopyin : clause::enterCreate);
    if (!transfer.copiesIn)
      directive(choices, Directive(grammar, "update"), clause::updateDevice,
                added);
  }
  if (lifetime == Lifetime::Finalize && !heldOutside) {
    enter(clause::enterCopyin);
    exit.set("finalize");
  }

  body();
  if (!transfer.copiesOut)
    directive(choices, Directive(grammar, "update"), clause::updateSelf, added);
  directive(choices, exit,
            transfer.copiesOut ? clause::exitCopyout : clause::exitDelete,
            list);
  for (auto [index, variable] : llvm::enumerate(list))
    variable->hasDynamicReference = wasHeld[index];
  clearResident(added);
}

void Generator::dataRegion(Choices &record) {
  Choices shape = record.takePart();
  Choices first = record.takePart();
  Choices second = record.takePart();
  Choices clauses = record.takePart();
  Lifetime lifetime = choose(shape, policy::lifetimes);
  VariableList list = {&variables.pick(first, Kind::Array, {})};
  if (shape.oneIn(odds::secondRegionVariable))
    list.push_back(&variables.pick(
        second,
        second.pick({Kind::Integer, Kind::Array, Kind::Integer, Kind::Real}),
        list));
  auto body = [&] { children(shape); };
  if (lifetime == Lifetime::Data || lifetime == Lifetime::Declare ||
      lifetime == Lifetime::Disabled)
    structuredData(clauses, list, lifetime, body);
  else
    unstructuredData(clauses, list, lifetime, body);
}

} // namespace accfuzz::program
