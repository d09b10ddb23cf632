/// The constructs that hold a structured block, and what only they may hold.

#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

static void fillBody(Generator &generator, Draft &draft, Choices &choices) {
  generator.fillRegion(draft, 0, entryTypes(generator.result, draft.op), {},
                       choices);
}

static void prependOp(Generator &generator, Draft &owner, StringRef opName,
                      Choices &choices) {
  prepend(generator, owner.op, [&] {
    generator.emit(innerDraft(generator, owner, opName), choices);
  });
}

static void fillParallel(Generator &generator, Draft &parallel,
                         Choices &choices) {
  if (!choices.oneIn(4)) {
    fillBody(generator, parallel, choices);
    if (choices.oneIn(4))
      prependCancellation(generator, parallel.op, "parallel", choices);
    return;
  }
  // `distribute parallel do`: the team's region holds the loop alone.
  markComposite(parallel.op);
  fillExactly(generator, parallel, 2, [&] {
    Draft distribute = innerDraft(generator, parallel, "omp.distribute");
    markComposite(distribute.op);
    generator.emit(std::move(distribute), choices);
    generator.terminate("omp.terminator", {}, choices);
  });
}

static void fillTask(Generator &generator, Draft &task, Choices &choices) {
  fillBody(generator, task, choices);
  if (choices.oneIn(4))
    prependCancellation(generator, task.op, "taskgroup", choices);
}

static void fillSections(Generator &generator, Draft &sections,
                         Choices &choices) {
  // Each section has the arguments that the construct's clauses call for.
  std::vector<std::string> types = entryTypes(generator.result, sections.op);
  generator.addBlock(sections.op, 0, {}, [&](ArrayRef<ValueId>) {
    for (unsigned left = choices.below(4); left > 0; --left) {
      Draft section = innerDraft(generator, sections, "omp.section");
      generator.fillRegion(section, 0, types, {}, choices);
      if (sections.op.property("nowait").empty() && choices.oneIn(4))
        prependCancellation(generator, section.op, "sections", choices);
      generator.emit(std::move(section), choices);
    }
    generator.terminate("omp.terminator", {}, choices);
  });
  for (std::string &type : types)
    sections.op.regions[0][0].arguments.push_back(
        generator.result.addValue(std::move(type)));
}

static void fillWorkshare(Generator &generator, Draft &workshare,
                          Choices &choices) {
  fillBody(generator, workshare, choices);
  if (choices.oneIn(2))
    prependOp(generator, workshare, "omp.workshare.loop_wrapper", choices);
}

static StringRef upperTeams(const Draft &teams) {
  return teams.op.spec->memberOf({"num_teams_upper", "num_teams_upper_vars"});
}

static void adjustTeams(Generator &generator, Draft &teams, Choices &choices) {
  ArrayRef<ValueId> upper = teams.op.group(upperTeams(teams));
  Values lower;
  if (upper.size() == 1 && choices.oneIn(2))
    lower.push_back(generator.valueOf(
        std::string(generator.result.typeOf(upper[0])), choices));
  teams.setGroup("num_teams_lower", std::move(lower));
}

static void fillTeams(Generator &generator, Draft &teams, Choices &choices) {
  fillBody(generator, teams, choices);
  StringRef nested = choices.pick(
      {"omp.workdistribute", "omp.distribute", "omp.loop", "omp.parallel"});
  if (generator.grammar.op(nested) && !choices.oneIn(4))
    prependOp(generator, teams, nested, choices);
}

static void evaluateBoundsOnHost(Generator &generator, Draft &target,
                                 Choices &choices) {
  Block &body = target.op.regions[0][0];
  Op *nest = &*std::prev(body.ops.end(), 2);
  while (nest->name != "omp.loop_nest")
    nest = &nest->regions[0][0].ops.back();
  Values evaluated;
  size_t next = target.op.group("has_device_addr_vars").size();
  for (Values &bounds : nest->operands)
    for (ValueId &bound : bounds) {
      std::string type = generator.result.typeOf(bound);
      evaluated.push_back(generator.valueOf(type, choices));
      bound = generator.result.addValue(type);
      body.arguments.insert(body.arguments.begin() + next++, bound);
    }
  target.setGroup("host_eval_vars", std::move(evaluated));
}

/// A kernel of another type than generic is one combined construct.
static bool fillCombinedTarget(Generator &generator, Draft &target,
                               Choices &choices) {
  if (!target.op.spec->attribute("kernel_type"))
    return false;
  StringRef type = choices.pick(
      {"generic", "generic", "generic", "generic", "bare", "spmd"});
  target.setKeyword("kernel_type", type);
  if (type == "generic")
    return false;
  markCombined(target.op);
  target.setGroup("host_eval_vars", {});
  generator.addBlock(
      target.op, 0, entryTypes(generator.result, target.op),
      [&](ArrayRef<ValueId>) {
        generator.emit(innerDraft(generator, target,
                                  type == "bare" ? "omp.teams" : "omp.wsloop"),
                       choices);
        generator.terminate("omp.terminator", {}, choices);
      });
  if (type == "spmd")
    evaluateBoundsOnHost(generator, target, choices);
  return true;
}

static void fillTarget(Generator &generator, Draft &target, Choices &choices) {
  if (fillCombinedTarget(generator, target, choices))
    return;
  // What the host evaluates may only size the launch, so the statements must
  // not see it.
  Values evaluated(target.op.group("host_eval_vars"));
  target.setGroup("host_eval_vars", {});
  fillBody(generator, target, choices);
  target.setGroup("host_eval_vars", evaluated);
  for (ValueId &value : evaluated)
    value = generator.result.addValue(generator.result.typeOf(value));
  Values &arguments = target.op.regions[0][0].arguments;
  arguments.insert(arguments.begin() +
                       target.op.group("has_device_addr_vars").size(),
                   evaluated.begin(), evaluated.end());

  if (!choices.oneIn(2))
    return;
  prepend(generator, target.op, [&] {
    Draft teams = innerDraft(generator, target, "omp.teams");
    for (StringRef group :
         {upperTeams(teams),
          teams.op.spec->memberOf({"thread_limit", "thread_limit_vars"})})
      if (!evaluated.empty() && choices.oneIn(2))
        teams.setGroup(group, {choices.pick(evaluated)});
    generator.emit(std::move(teams), choices);
  });
}

/// Every op whose region takes statements.
static std::vector<StringRef> anyConstruct() {
  return {"omp.canonical_loop", "omp.critical",
          "omp.declare_mapper", "omp.declare_reduction",
          "omp.loop_nest",      "omp.masked",
          "omp.master",         "omp.ordered.region",
          "omp.parallel",       "omp.private",
          "omp.dispatch",       "omp.scope",
          "omp.section",        "omp.single",
          "omp.target",         "omp.target_data",
          "omp.task",           "omp.taskgroup",
          "omp.teams",          "omp.workdistribute",
          "omp.workshare"};
}

std::vector<OpRule> ompConstructRules() {
  return {
      {.ops = {"omp.dispatch", "omp.scope", "omp.single", "omp.taskgroup",
               "omp.target_data"},
       .regions = fillBody},
      {.ops = {"omp.parallel"},
       .needs = {cancellation, "omp.distribute"},
       .regions = fillParallel},
      {.ops = {"omp.task"}, .needs = {cancellation}, .regions = fillTask},
      {.ops = {"omp.sections"},
       .needs = {cancellation, "omp.section"},
       .regions = fillSections},
      // Its construct has filled it.
      {.ops = {"omp.section"},
       .needs = {cancellation},
       .regions = [](auto &...) {}},
      {.ops = {"omp.workshare"},
       .needs = {"omp.workshare.loop_wrapper"},
       .regions = fillWorkshare},
      {.ops = {"omp.target"}, .regions = fillTarget},
      {.ops = {"omp.teams"},
       .notInside = anyConstruct(),
       .adjust = adjustTeams,
       .regions = fillTeams},
      {.ops = {"omp.declare_simd"}, .notInside = anyConstruct()},
      {.ops = {"omp.barrier", "omp.parallel", "omp.target"},
       .notInside = {"omp.workdistribute"}},
      {.ops = {"omp.cancel", "omp.cancellation_point", "omp.workdistribute",
               "omp.workshare.loop_wrapper"},
       .notInside = anyRegion()},
  };
}

} // namespace accfuzz
