#include "generators/program/ComputeConstruct.h"

namespace accfuzz::program {

static std::string_view nameOf(Construct kind) {
  static constexpr std::array names = {"parallel", "serial", "kernels"};
  return names[static_cast<size_t>(kind)];
}

ComputeConstruct::ComputeConstruct(Function &out, Construct kind)
    : directive(out.grammar, nameOf(kind)), out(out), kind(kind) {}

bool ComputeConstruct::addConditions(Choices &choices) {
  if (choices.oneIn(odds::ifClause)) {
    fallsBack = choices.oneIn(2);
    directive.add("ifCond", out.number(choices, !fallsBack, "i1"));
  }
  if (choices.oneIn(odds::selfClause)) {
    bool self = choices.oneIn(2);
    if (self && choices.oneIn(2))
      directive.set("selfAttr");
    else
      directive.add("selfCond", out.number(choices, self, "i1"));
    fallsBack |= self;
  }
  return fallsBack;
}

void ComputeConstruct::addLaunchSizes(Choices &choices,
                                      unsigned gangDimensions) {
  if (kind == Construct::Serial)
    return;
  auto size = [&](int value) { return out.anyInteger(choices, value); };
  if (kind == Construct::Parallel && gangDimensions == 0) {
    directive.addSegment("numGangs", anyDevice, {size(1)});
  } else if (gangDimensions > 1 || choices.oneIn(2)) {
    for (std::string_view device : chooseDevices(choices)) {
      std::vector<Value> sizes(std::max(gangDimensions, 1U));
      for (Value &one : sizes)
        one = size(sizes.size() == 1 ? choices.between(1, 5)
                                     : 2 - choices.below(2));
      directive.addSegment("numGangs", device, sizes);
    }
  }
  if (choices.oneIn(odds::launchSize))
    for (std::string_view device : chooseDevices(choices))
      directive.addFor("numWorkers", device, size(choices.between(1, 4)));
  if (choices.oneIn(odds::launchSize))
    for (std::string_view device : chooseDevices(choices))
      directive.addFor("vectorLength", device,
                       size(choose(choices, policy::vectorLengths)));
}

std::string ComputeConstruct::makeCombined() {
  combined = true;
  directive.set("combined");
  return std::string(nameOf(kind)) + "_loop";
}

/// Whether the implicit data rules give the region the current value, and the
/// program the region's result.
bool ComputeConstruct::mayBeImplicit(const Use &use) const {
  const Variable &variable = *use.variable;
  if (variable.visible)
    return !variable.underFalseIf;
  if (variable.rank != 0)
    return !variable.resident || variable.section.isWhole();
  if (kind == Construct::Kernels || (use.role == Role::Reduce && combined))
    return true;
  return !variable.resident &&
         (use.role == Role::Read || use.role == Role::Firstprivate);
}

static ClauseOps chooseClause(Choices &choices, const Use &use) {
  if (use.variable->resident)
    return choices.pick({clause::present, clause::present, clause::copy,
                         clause::copyin, clause::copyout, clause::create,
                         clause::noCreate});
  if (choices.oneIn(4))
    return clause::copy;
  switch (use.role) {
  case Role::Read:
  case Role::Firstprivate:
    return clause::copyin;
  case Role::Overwrite:
    return clause::copyout;
  case Role::Scratch:
    return clause::create;
  default:
    return clause::copy;
  }
}

void ComputeConstruct::addDataClause(Use &use) {
  Choices &choices = use.choices;
  const Variable &variable = *use.variable;
  DataClause data = {chooseClause(choices, use), &variable, variable.section,
                     async};
  if (use.role == Role::Overwrite || choices.oneIn(odds::subArray))
    data.section = use.section;
  else if (!variable.resident)
    data.section = {};
  if (choices.oneIn(odds::modifier)) {
    if (data.ops.entry == "create")
      data.modifier = "zero";
    else if (data.ops.clause == "copyin" && use.role == Role::Read)
      data.modifier = "readonly";
  }

  Value address;
  if (variable.resident && !fallsBack && choices.oneIn(odds::deviceptr)) {
    address = DataClause{clause::useDevice, &variable, variable.section}.enter(
        choices, out);
    deviceAddresses.push_back(address);
    data = {clause::deviceptr, &variable, variable.section, async};
  }
  Value entry = data.enter(choices, out, address);
  directive.add("dataClauseOperands", entry);
  clauses.push_back(data);
  if (address || !choices.oneIn(odds::hostName))
    use.name = entry;
}

void ComputeConstruct::addUse(Use &use) {
  Choices &choices = use.choices;
  const Variable &variable = *use.variable;
  if (use.onConstruct) {
    use.privatize(out, directive);
    return;
  }
  if (use.role == Role::Private || use.role == Role::ImplicitPrivate) {
    hasImplicit = true;
    hasImplicitCopy |= variable.rank != 0;
    return;
  }
  if (variable.entry && choices.oneIn(odds::sharedEntry)) {
    use.name = variable.entry;
    if (!choices.oneIn(3))
      directive.add("dataClauseOperands", variable.entry);
    return;
  }
  if (!mayBeImplicit(use) || !choices.oneIn(odds::implicitData)) {
    addDataClause(use);
    return;
  }
  hasImplicit = true;
  hasImplicitCopy |= variable.rank != 0 && !variable.resident;
  // The region then names the global itself, not a value from outside.
  if (!variable.symbol.empty() && variable.rank != 0 && !variable.visible &&
      choices.oneIn(2))
    use.name = {};
}

void ComputeConstruct::addDefault(Choices &choices) {
  if (!hasImplicitCopy && choices.oneIn(odds::defaultClause))
    directive.addKeyword("defaultAttr",
                         !hasImplicit && choices.oneIn(2) ? "none" : "present");
}

void ComputeConstruct::write(Choices &choices, Body body) {
  auto construct = [&] {
    directive.write(out, [&] {
      if (!combined && choices.oneIn(odds::splitRegion)) {
        std::string next = out.freshBlock();
        out.line("cf.br " + next);
        out.line(next + ":");
      }
      body();
      out.line(kind == Construct::Kernels ? "acc.terminator" : "acc.yield");
    });
  };
  if (deviceAddresses.empty())
    construct();
  else
    out.region(Substitute("acc.host_data dataOperands($0 : $1) {",
                          namesOf(deviceAddresses), typesOf(deviceAddresses)),
               [&] {
                 construct();
                 out.line("acc.terminator");
               });
  for (const DataClause &data : clauses)
    data.exit(out);
}

} // namespace accfuzz::program
