/// Compute constructs, loops and the two combined.

#include "generators/fortran/Translator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz::fortran {

constexpr StringRef computeFamily = "a compute construct";
constexpr StringRef levels[] = {"gang", "worker", "vector"};

/// The construct's only statement, if that is a loop; ops with results aside.
static const Op *onlyLoopIn(const Op &construct) {
  SmallVector<const Op *> statements;
  for (const Block &block : construct.regions[0])
    for (const Op &op : block.ops)
      if (op.name == "acc.loop" ||
          (op.results.empty() &&
           !(op.spec && op.spec->hasTrait("IsTerminator"))))
        statements.push_back(&op);
  return statements.size() == 1 && statements[0]->name == "acc.loop"
             ? statements[0]
             : nullptr;
}

Lines Translator::compute(const Op &op, Context context) {
  StringRef keyword = StringRef(op.name).split('.').second;
  Context inside{.compute = keyword, .loopDepth = context.loopDepth};
  const Op *onlyLoop = onlyLoopIn(op);
  bool isCombined = !op.property("combined").empty() ||
                    (onlyLoop && !onlyLoop->property("combined").empty());
  Lines body = isCombined ? Lines() : statements(op, inside);

  // With `default(none)`, each variable would need a clause of its own.
  bool isDefaultNone =
      keywordOf(op, "defaultAttr") == "none" && body.empty() && !isCombined;
  Intent intent = intentFor(legalDirective(op), computeFamily, isDefaultNone);
  if (!isDefaultNone && !op.property("defaultAttr").empty())
    intent.clauses.back().argument = "present";
  addData(intent, op, "dataClauseOperands", Place::Region);
  if (keyword != "kernels")
    addData(intent, op, "firstprivateOperands", Place::Privatizing);
  if (keyword != "kernels" || isCombined)
    for (StringRef group : {"privateOperands", "reductionOperands"})
      addData(intent, op, group, Place::Privatizing);

  if (isCombined && onlyLoop)
    return loop(*onlyLoop, inside, &intent);
  if (isCombined) {
    Op wrapper = Op::blank(*source.grammar->op("acc.loop"));
    wrapper.regions = op.regions;
    return loop(wrapper, inside, &intent);
  }
  if (!isDefaultNone)
    append_range(body, usesOf(op, intent));
  Lines lines{directive(keyword, {intent})};
  // flang would take this construct's end for that of a combined one in it.
  if (!body.empty() && body.back().text == "end do")
    body.push_back({"continue"});
  nest(lines, std::move(body));
  lines.push_back({"!$acc end " + keyword.str()});
  return lines;
}

/// Keeps the levels that the loops around leave free, and one mode: flang takes
/// no second, even for another device type.
static void legalizeLoop(Intent &intent, Context &context) {
  std::vector<ClauseText> &clauses = intent.clauses;
  auto levelOf = [](const ClauseText &clause) -> unsigned {
    return find(levels, clause.name) - std::begin(levels);
  };
  auto hasLevel = [&](const ClauseText &clause) {
    return levelOf(clause) < std::size(levels);
  };
  erase_if(clauses, [&](const ClauseText &clause) {
    return levelOf(clause) < context.levelsTaken;
  });
  for (const ClauseText &clause : make_filter_range(clauses, hasLevel))
    context.levelsTaken = std::max(context.levelsTaken, levelOf(clause) + 1);

  StringRef implied = context.compute == "serial"    ? "seq"
                      : context.compute == "kernels" ? "auto"
                                                     : "independent";
  bool hasLevels = any_of(clauses, hasLevel);
  std::optional<ClauseText> mode;
  for (const ClauseText &clause : clauses) {
    bool saysNothing = clause.device == "none" && clause.name == implied;
    if (isLoopMode(clause.name) && !saysNothing &&
        !(hasLevels && clause.name == "seq") &&
        (!mode || mode->device == "none"))
      mode = clause;
  }
  erase_if(clauses, [&](const ClauseText &clause) {
    return isLoopMode(clause.name) && clause != mode;
  });
  if (mode && mode->device == "none")
    return;
  intent.impliedModes = {implied};
  // The dialect has no `seq` loop with a level.
  if (implied == "seq" && hasLevels)
    intent.impliedModes.emplace_back("auto");
}

/// Only in a kernels construct may a loop say how many gangs, workers or lanes.
static void dropLevelSizes(Op &loop) {
  for (StringRef level : levels) {
    Clause &clause = *loop.clause(level);
    std::vector<ClauseEntry> kept;
    for (const ClauseEntry &entry : clause.entries) {
      ClauseEntry rest{entry.device};
      for (auto [operand, kind] : zip(entry.operands, entry.kinds))
        if (kind != "Num") {
          rest.operands.push_back(operand);
          rest.kinds.push_back(kind);
        }
      if (!is_contained(kept, rest))
        kept.push_back(std::move(rest));
    }
    clause.entries = std::move(kept);
  }
}

/// How many tightly nested DO loops the op needs.
static size_t depthOf(const Op &loop) {
  size_t depth = 1;
  for (const ClauseEntry &entry : loop.clause("collapse")->entries)
    depth = std::max<size_t>(depth, std::stoi(entry.value));
  for (const ClauseEntry &entry : loop.clause("tile")->entries)
    depth = std::max(depth, entry.operands.size());
  return depth;
}

/// On a combined construct these clauses belong to the loop, and a reduction
/// also copies its variable.
static void moveLoopClauses(Intent &construct, Intent &loop) {
  std::vector<DataIntent> kept;
  for (DataIntent &data : construct.data) {
    StringRef keyword = data.clause->keyword;
    if (keyword == "private" || keyword == "reduction")
      loop.data.push_back(data);
    if (keyword == "reduction") {
      data.clause = &nearestDataClause(Place::Implied, keyword);
      data.reductionOperator.clear();
    }
    if (keyword != "private")
      kept.push_back(std::move(data));
  }
  construct.data = std::move(kept);
  construct.isCombined = loop.isCombined = true;
}

Lines Translator::loop(const Op &op, Context context, Intent *combinedWith) {
  if (StringRef kind = keywordOf(op, "combined").split('_').first;
      !kind.empty() && context.compute.empty()) {
    Intent construct{"acc." + kind.str(), computeFamily};
    return loop(op, {.compute = kind, .loopDepth = context.loopDepth},
                &construct);
  }

  Op head = legalDirective(op);
  if (context.compute != "kernels")
    dropLevelSizes(head);
  Intent intent = intentFor(head, "a loop");
  legalizeLoop(intent, context);
  for (StringRef group : {"privateOperands", "reductionOperands"})
    addData(combinedWith ? *combinedWith : intent, op, group,
            Place::Privatizing);
  if (combinedWith)
    moveLoopClauses(*combinedWith, intent);

  // Further dimensions become plain DO loops, if they have something to repeat.
  size_t depth = depthOf(head);
  if (!op.regions[0].empty() && op.regions[0][0].ops.size() > 1)
    depth = std::max(depth, op.group("lowerbound").size());
  SmallVector<std::string> headers;
  for (size_t i = 0; i < depth; ++i) {
    auto bound = [&](StringRef group, const std::string &otherwise) {
      std::string text =
          i < op.group(group).size() ? integer(op.group(group)[i]) : otherwise;
      if (group == "step" && text == "0")
        text = otherwise;
      if (i == 0)
        intent.operands.emplace_back(group, text);
      return text;
    };
    std::string lower = bound("lowerbound", "1"),
                upper = bound("upperbound", "10"), step = bound("step", "1");
    ++context.loopDepth;
    headers.push_back(
        "do i" +
        (context.loopDepth > 1 ? std::to_string(context.loopDepth) : "") +
        " = " + lower + ", " + upper + (step == "1" ? "" : ", " + step));
  }

  Lines body;
  for (ValueId operand : op.group("cacheOperands"))
    append_range(body, cache(operand));
  append_range(body, usesOf(op, intent));
  append_range(body, statements(op, context));
  if (!op.property("unstructured").empty())
    body.push_back({"if (i < 0) stop"});
  for (std::string &header : reverse(headers)) {
    Lines outer{{std::move(header)}};
    nest(outer, std::move(body));
    outer.push_back({"end do"});
    body = std::move(outer);
  }
  body.insert(body.begin(), combinedWith
                                ? directive(context.compute.str() + " loop",
                                            {*combinedWith, intent})
                                : directive("loop", {intent}));
  return body;
}

} // namespace accfuzz::fortran
