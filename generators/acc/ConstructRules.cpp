/// Which clauses go together on loops, routines and the other constructs.

#include "generators/Generator.h"
#include "generators/acc/AccRules.h"
#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace accfuzz {

static void dropDevices(Clause &clause, const StringSet<> &devices) {
  erase_if(clause.entries, [&](const ClauseEntry &entry) {
    return devices.contains(entry.device);
  });
}

static void addDevices(StringSet<> &devices, const Clause &clause) {
  for (const ClauseEntry &entry : clause.entries)
    devices.insert(entry.device);
}

/// Leaves each device type in one of the clauses only, and returns them all.
static StringSet<> makeExclusive(Op &op, SmallVector<StringRef> names,
                                 Choices &choices) {
  choices.shuffle(names);
  StringSet<> taken;
  for (StringRef name : names)
    if (Clause *clause = op.clause(name)) {
      dropDevices(*clause, taken);
      addDevices(taken, *clause);
    }
  return taken;
}

static void adjustRoutine(Generator &generator, Draft &draft,
                          Choices &choices) {
  Op &routine = draft.op;
  makeExclusive(routine, {"bind symbol", "bind string"}, choices);
  SmallVector<StringRef> levels{"gang", "worker", "vector", "seq"};
  StringSet<> devices = makeExclusive(routine, levels, choices);
  // A level for all devices rules out a level for any one.
  StringRef all = generator.grammar.devices[0];
  if (devices.size() < 2 || !devices.erase(all))
    return;
  bool keepsDefault = choices.oneIn(3);
  for (StringRef level : levels)
    dropDevices(*routine.clause(level),
                keepsDefault ? devices : StringSet<>{all});
}

static void prepareLoop(Generator &generator, Draft &loop, Choices &choices) {
  unsigned dimensions = choices.pick({1, 1, 0, 2, 3});
  for (StringRef group : {"lowerbound", "upperbound", "step"}) {
    Values values;
    while (values.size() < dimensions)
      values.push_back(generator.valueFor(loop, group, choices));
    loop.setGroup(group, std::move(values));
  }
  std::vector<std::string> inclusive(choices.oneIn(2) ? dimensions : 0);
  for (std::string &flag : inclusive)
    flag = choices.oneIn(2) ? "true" : "false";
  loop.setProperty("inclusiveUpperbound",
                   listText(inclusive, "array<i1: ", ">"));

  // A yield feeds the next iteration too, unless the loop is unstructured.
  bool isUnstructured = dimensions == 0 && choices.oneIn(2) &&
                        loop.op.spec->attribute("unstructured");
  loop.setProperty("unstructured", isUnstructured ? "unit" : "");
  if (!isUnstructured)
    loop.resultTypes.emplace();
}

static void adjustLoop(Generator &generator, Draft &draft, Choices &choices) {
  Op &loop = draft.op;
  SmallVector<StringRef> modes{"independent", "auto", "seq"};
  const std::string &all = generator.grammar.devices[0];
  if (!makeExclusive(loop, modes, choices).contains(all))
    loop.clause(choices.pick(modes))->entries.push_back({all});
  StringSet<> sequential;
  addDevices(sequential, *loop.clause("seq"));
  for (StringRef level : {"gang", "worker", "vector"})
    dropDevices(*loop.clause(level), sequential);
}

static void limitCollapse(Generator &, Draft &loop, Choices &choices) {
  for (ClauseEntry &entry : loop.op.clause("collapse")->entries)
    entry.value = std::to_string(choices.between(1, 3)) + " : i64";
}

static void emitLoopNest(Generator &generator, unsigned depth,
                         Choices &choices) {
  if (depth == 0)
    return;
  ValueId bound = generator.valueOf("index", choices);
  Op loop{.name = "scf.for", .operands = {Values(3, bound)}, .regions = {{}}};
  generator.addBlock(loop, 0, {"index"}, [&](ArrayRef<ValueId>) {
    emitLoopNest(generator, depth - 1, choices);
    generator.append({.name = "scf.yield"});
  });
  generator.append(std::move(loop));
}

static void fillLoop(Generator &generator, Draft &draft, Choices &choices) {
  std::vector<std::string> induction =
      generator.result.typesOf(draft.op.group("lowerbound"));
  if (!induction.empty() || !draft.op.property("unstructured").empty())
    return generator.fillRegion(draft, 0, induction, *draft.resultTypes,
                                choices);
  // With no bounds of its own, it wraps as many loops as it collapses.
  unsigned depth = 1;
  if (const Clause *collapse = draft.op.clause("collapse"))
    for (const ClauseEntry &entry : collapse->entries)
      depth = std::max<unsigned>(depth, std::stoi(entry.value));
  generator.addBlock(draft.op, 0, {}, [&](ArrayRef<ValueId>) {
    emitLoopNest(generator, depth, choices);
    generator.terminate("acc.yield", {}, choices);
  });
}

static StringRef loopDefect(const Case &, const Op &loop) {
  bool matches =
      loop.regions[0].empty() ||
      loop.regions[0][0].arguments.size() == loop.group("lowerbound").size();
  return matches ? "" : "loop bounds without one induction variable each";
}

static void repairLoop(Case &source, Op &loop) {
  Values &induction = loop.regions[0][0].arguments;
  while (induction.size() < loop.group("lowerbound").size())
    induction.push_back(source.addValue("index"));
  if (induction.size() == loop.group("lowerbound").size())
    return;
  // Extra block arguments become results of a cast, so their uses stay valid.
  size_t kept = loop.group("lowerbound").size();
  loop.regions[0][0].ops.push_front(
      {.name = "builtin.unrealized_conversion_cast",
       .results = Values(ArrayRef(induction).drop_front(kept))});
  induction.truncate(kept);
}

/// On these ops a keyword is a unit attribute, and excludes its operands.
static void adjustQueues(Generator &, Draft &draft, Choices &) {
  Op &op = draft.op;
  if (!op.group("asyncOperand").empty())
    op.setProperty(op.spec->memberOf({"async", "asyncOnly"}), "");
  if (op.group("waitOperands").empty())
    op.setGroup("waitDevnum", {});
  else
    op.setProperty(op.spec->memberOf({"wait", "waitOnly"}), "");
}

/// Some ops need at least one clause, and get `property` if they have none.
static OpRule neverEmpty(StringRef opName, StringRef property,
                         StringRef keyword) {
  auto adjust = [=](Generator &, Draft &draft, Choices &) {
    Op &op = draft.op;
    for (auto [spec, values] : zip(op.spec->operands, op.operands))
      if (!values.empty() && spec.name != "ifCond")
        return;
    if (op.property(property).empty())
      draft.setKeyword(property, keyword);
  };
  return {.ops = {opName},
          .needs = {(property + "=" + keyword).str()},
          .adjust = adjust};
}

std::vector<OpRule> accConstructRules() {
  return {
      {.ops = {"acc.routine"}, .topLevel = true},
      {.ops = {"acc.routine"},
       .needs = {"clause gang", "clause worker", "clause vector", "clause seq"},
       .adjust = adjustRoutine},
      {.ops = {"acc.loop"},
       .needs = {"clause gang", "clause worker", "clause vector", "clause seq",
                 "clause auto", "clause independent"},
       .adjust = adjustLoop},
      {.ops = {"acc.loop"},
       .needs = {"clause collapse"},
       .adjust = limitCollapse},
      {.ops = {"acc.loop"},
       .needs = {"lowerbound", "upperbound", "step", "region", "acc.yield"},
       .prepare = prepareLoop,
       .regions = fillLoop,
       .defect = loopDefect,
       .repair = repairLoop},
      {.ops = {"acc.enter_data", "acc.exit_data", "acc.wait"},
       .needs = {"asyncOperand", "async", "waitOperands"},
       .adjust = adjustQueues},
      {.ops = {"acc.kernel_environment"},
       .needs = {"?asyncOperand"},
       .adjust = adjustQueues},
      {.ops = {"acc.init", "acc.shutdown", "acc.set"},
       .notInside = {"acc.parallel", "acc.serial", "acc.kernels", "acc.loop"}},
      neverEmpty("acc.set", "device_type", "nvidia"),
      neverEmpty("acc.data", "defaultAttr", "none"),
  };
}

} // namespace accfuzz
