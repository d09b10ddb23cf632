/// Data entry and exit ops, paired as front ends pair them.

#include "generators/Generator.h"
#include "generators/acc/AccRules.h"
#include "generators/acc/Pairings.h"
#include "generators/case/Clauses.h"
#include "generators/case/Port.h"
#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static StringRef hostGroup(const Op &op) {
  return op.spec->memberOf({"var", "varPtr"});
}

static StringRef deviceGroup(const Op &op) {
  return op.spec->memberOf({"accVar", "accPtr"});
}

std::string declareAttribute(const Grammar &grammar, StringRef clause) {
  return port("#acc.declare<dataClause = acc_" + clause.str() + ">", {},
              grammar)
      .text;
}

static void decideClause(Draft &draft, const Pairing &pairing,
                         Choices &choices) {
  draft.setKeyword("dataClause", "acc_" + pairing.clause.str());
  SmallVector<StringRef> modifiers;
  for (StringRef modifier : pairing.modifiers)
    if (choices.oneIn(4) && draft.op.spec->hasKeyword("modifiers", modifier))
      modifiers.push_back(modifier);
  draft.setKeyword("modifiers", join(modifiers, ","));
}

/// A variable of a `declare` directive is an argument, or else its definition
/// says how it is declared.
static void declareVariable(Generator &generator, Draft &entry,
                            const Pairing &pairing, Choices &choices) {
  ValueId var = generator.valueFor(entry, hostGroup(entry.op), choices);
  if (generator.definingOp(var)) {
    var = generator.result.addValue(generator.result.typeOf(var));
    std::string how = declareAttribute(generator.grammar, pairing.clause);
    generator.append({.name = "builtin.unrealized_conversion_cast",
                      .results = {var},
                      .attributes = {{"acc.declare", std::move(how)}}});
  }
  entry.setGroup(hostGroup(entry.op), {var});
}

static const Op &emitEntry(Generator &generator, const Pairing &pairing,
                           Choices &choices, bool isDeclared = false) {
  Draft entry = generator.draft(pairing.entry);
  decideClause(entry, pairing, choices);
  if (isDeclared)
    declareVariable(generator, entry, pairing, choices);
  return generator.emit(std::move(entry), choices);
}

/// A reference to a recipe op for `type`, old or new.
static std::string recipeFor(Generator &generator, StringRef recipeOp,
                             const std::string &type, Choices &choices) {
  return referenceTo(generator.symbol(
      recipeOp, choices,
      [&](const Op &old) { return old.property("type") == type; },
      [&](Draft &fresh) { fresh.setProperty("type", type); }));
}

static void prepareEntry(Generator &generator, Draft &entry, Choices &choices) {
  StringRef host = hostGroup(entry.op);
  if (!entry.isDecided(host))
    entry.setGroup(host, {generator.valueFor(entry, host, choices)});
  std::string type = generator.result.typeOf(entry.op.group(host)[0]);
  entry.resultTypes = {{type}};

  // An opaque pointer does not say what it points to, and others may be cast.
  std::string varType = generator.grammar.type(type)->element;
  if (varType.empty() || choices.oneIn(4))
    varType = choices.pick(generator.grammar.types).text;
  entry.setProperty("varType", varType == type ? "i8" : varType);

  auto startsHere = [&](const Pairing &pairing) {
    return pairing.entry == entry.op.name;
  };
  if (!entry.isDecided("dataClause") && entry.op.spec->attribute("dataClause"))
    if (const Pairing *pairing =
            pickPairing(generator.grammar, choices, startsHere))
      decideClause(entry, *pairing, choices);
  std::string recipeOp = entry.op.name + ".recipe";
  if (generator.grammar.op(recipeOp) && entry.op.spec->attribute("recipe"))
    entry.setProperty("recipe", recipeFor(generator, recipeOp, type, choices));
}

/// Its descriptor's kind must cover the operands that describe the variable.
static void adjustMapInfo(Generator &, Draft &info, Choices &choices) {
  SmallVector<StringRef> kinds;
  if (!info.op.group("desc").empty() || choices.oneIn(4))
    kinds.push_back(choices.pick({"memref", "cfi"}));
  if (!info.op.group("bounds").empty())
    kinds.push_back("openacc");
  info.setKeyword("descKind", kinds.empty() ? "none" : join(kinds, ","));
  if (info.op.property("mapFlags").empty())
    info.setKeyword("mapFlags", "to");
}

/// Decides what an exit op must share with its entry op.
static void copyFromEntry(Draft &exit, const Op &entry) {
  exit.setGroup(deviceGroup(exit.op), entry.results);
  exit.setGroup(hostGroup(exit.op), Values(entry.group(hostGroup(entry))));
  for (StringRef name : {"varType", "dataClause", "modifiers"})
    exit.setProperty(name, entry.property(name).str());
}

static void prepareExit(Generator &generator, Draft &exit, Choices &choices) {
  if (exit.isDecided(deviceGroup(exit.op)))
    return;
  auto endsHere = [&](const Pairing &pairing) {
    return pairing.exit == exit.op.name;
  };
  if (const Pairing *pairing =
          pickPairing(generator.grammar, choices, endsHere))
    copyFromEntry(exit, emitEntry(generator, *pairing, choices));
}

/// Emits the exit op of each data operand, as a copy of its entry op.
static void emitExits(Generator &generator, const Op &construct,
                      Choices &choices) {
  for (ValueId operand : construct.group("dataClauseOperands")) {
    const Op *definer = generator.definingOp(operand);
    if (!definer)
      continue;
    const Op &entry = *definer;
    StringRef clause = keywordOf(entry, "dataClause").split('_').second;
    auto pairing = find_if(accPairings(), [&](const Pairing &candidate) {
      return candidate.clause == clause && candidate.entry == entry.name;
    });
    if (pairing == accPairings().end() || pairing->exit.empty() ||
        !generator.grammar.holds(pairing->premise))
      continue;
    Draft exit = generator.draft(pairing->exit);
    copyFromEntry(exit, entry);
    exit.setGroup("bounds", Values(entry.group("bounds")));
    for (StringRef name : {"structured", "implicit", "synthetic", "name"})
      exit.setProperty(name, entry.property(name).str());
    if (exit.op.spec->clauses == entry.spec->clauses)
      exit.op.clauses = entry.clauses;
    exit.decided.push_back("async");
    generator.emit(std::move(exit), choices);
  }
}

/// Fills an operand group with the results of new entry ops.
static OpRule::Hook entries(StringRef group, Use use, unsigned atLeast = 0) {
  return [=](Generator &generator, Draft &draft, Choices &choices) {
    if (draft.isDecided(group))
      return;
    Choices own = choices.takePart();
    unsigned odds = use == Structured ? 2 : 6;
    unsigned count = atLeast;
    while (count < 3 && own.oneIn(count ? 4 : odds))
      ++count;
    Values values;
    for (; count > 0; --count) {
      const Pairing *pairing =
          pickPairing(generator.grammar, own, [&](const Pairing &candidate) {
            return candidate.uses & use;
          });
      if (!pairing)
        break;
      const Op &entry =
          emitEntry(generator, *pairing, own, use & (Declare | Undeclare));
      // A variable may be in one `use_device` only.
      if (use != HostData || none_of(values, [&](ValueId other) {
            return generator.definingOp(other)->group(hostGroup(entry)) ==
                   entry.group(hostGroup(entry));
          }))
        append_range(values, entry.results);
    }
    draft.setGroup(group, std::move(values));
  };
}

/// Fills one of `groups` with private copies. Their recipes are named by the
/// entry ops, or else by one of the construct's `arrays`.
static OpRule privatizes(const std::vector<StringRef> &groups,
                         const std::vector<StringRef> &arrays,
                         StringRef recipeOp, Use use) {
  auto prepare = [=](Generator &generator, Draft &draft, Choices &choices) {
    StringRef group = draft.op.spec->memberOf(groups);
    entries(group, use)(generator, draft, choices);
    StringRef array = draft.op.spec->memberOf(arrays);
    if (array.empty())
      return;
    SmallVector<std::string> recipes;
    for (ValueId copy : draft.op.group(group))
      recipes.push_back(recipeFor(generator, recipeOp,
                                  std::string(generator.result.typeOf(copy)),
                                  choices));
    draft.setProperty(array, listText(recipes));
  };
  return {.ops = {"acc.parallel", "acc.serial", "acc.kernels", "acc.loop"},
          .needs = {join(groups, "|")},
          .prepare = prepare};
}

static void emitDeclareExit(Generator &generator, const Op &enter,
                            Choices &choices) {
  if (!choices.oneIn(2))
    return;
  Draft exit = generator.draft("acc.declare_exit");
  exit.setGroup("token", enter.results);
  exit.setGroup("dataClauseOperands",
                choices.oneIn(4) ? Values()
                                 : Values(enter.group("dataClauseOperands")));
  generator.emit(std::move(exit), choices);
}

/// A global constructor or destructor holds one `declare` op and its data ops.
static OpRule::Hook fillWithDeclare(StringRef declareOp) {
  return [=](Generator &generator, Draft &draft, Choices &choices) {
    if (choices.oneIn(4))
      return generator.fillRegion(draft, 0, {}, {}, choices);
    generator.addBlock(draft.op, 0, {}, [&](ArrayRef<ValueId>) {
      generator.emit(generator.draft(declareOp), choices);
      generator.terminate("acc.terminator", {}, choices);
    });
  };
}

std::vector<OpRule> accDataRules() {
  std::vector<StringRef> entryOps{"acc.map_info"}, exitOps;
  for (const Pairing &pairing : accPairings()) {
    entryOps.push_back(pairing.entry);
    if (!pairing.exit.empty())
      exitOps.push_back(pairing.exit);
  }
  const char *data = "dataClauseOperands";
  auto dataRule = [&](std::vector<StringRef> ops, Use use, unsigned atLeast,
                      decltype(OpRule::follow) follow = {}) {
    return OpRule{.ops = std::move(ops),
                  .needs = {data},
                  .prepare = entries(data, use, atLeast),
                  .follow = std::move(follow)};
  };
  return {
      {.ops = entryOps, .needs = {"var|varPtr"}, .prepare = prepareEntry},
      {.ops = exitOps, .needs = {"accVar|accPtr"}, .prepare = prepareExit},
      {.ops = {"acc.map_info"},
       .needs = {"descKind=openacc", "mapFlags=to"},
       .adjust = adjustMapInfo},
      needsEither("acc.bounds", "upperbound", "extent"),
      dataRule({"acc.parallel", "acc.serial", "acc.kernels", "acc.data",
                "acc.kernel_environment"},
               Structured, 0, emitExits),
      privatizes({"privateOperands", "gangPrivateOperands"},
                 {"privatizationRecipes", "privatizations"},
                 "acc.private.recipe", Private),
      privatizes({"firstprivateOperands", "gangFirstPrivateOperands"},
                 {"firstprivatizationRecipes", "firstprivatizations"},
                 "acc.firstprivate.recipe", Firstprivate),
      privatizes({"reductionOperands"}, {"reductionRecipes"},
                 "acc.reduction.recipe", Reduction),
      {.ops = {"acc.loop"},
       .needs = {"cacheOperands"},
       .prepare = entries("cacheOperands", Cache)},
      dataRule({"acc.enter_data"}, Enter, 1),
      dataRule({"acc.exit_data"}, Exit, 1, emitExits),
      dataRule({"acc.update"}, Update, 1, emitExits),
      dataRule({"acc.host_data"}, HostData, 1),
      dataRule({"acc.declare"}, Declare, 1, emitExits),
      dataRule({"acc.declare_enter"}, Declare, 1),
      {.ops = {"acc.declare_enter"},
       .needs = {"token", "acc.declare_exit:token",
                 "acc.declare_exit:dataClauseOperands", data},
       .follow = emitDeclareExit},
      dataRule({"acc.declare_exit"}, Undeclare, 1, emitExits),
      {.ops = {"acc.global_ctor"},
       .needs = {"region", "acc.declare_enter", "acc.terminator"},
       .regions = fillWithDeclare("acc.declare_enter")},
      {.ops = {"acc.global_dtor"},
       .needs = {"region", "acc.declare_exit", "acc.terminator"},
       .regions = fillWithDeclare("acc.declare_exit")},
  };
}

} // namespace accfuzz
