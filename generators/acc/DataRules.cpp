/// Data entry and exit ops, paired as front ends pair them.

#include "generators/Attributes.h"
#include "generators/Clauses.h"
#include "generators/Generator.h"
#include "generators/acc/AccRules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {
namespace {

/// The operand lists that an entry op's result can appear in.
enum Use : unsigned {
  Structured = 1,
  Enter = 2,
  Exit = 4,
  Update = 8,
  Declare = 16,
  Undeclare = 32,
  HostData = 64,
  Private = 128,
  Firstprivate = 256,
  Reduction = 512,
  Cache = 1024,
};

/// One data clause of the source language, decomposed.
struct Pairing {
  StringRef entry, clause, exit;
  unsigned uses;
  /// Those that both ops accept.
  std::vector<StringRef> modifiers = {};
};

} // namespace

static const std::vector<Pairing> &pairings() {
  static const std::vector<StringRef> in{"readonly", "always", "alwaysin",
                                         "capture"};
  static const std::vector<StringRef> out{"zero", "always", "alwaysout",
                                          "capture"};
  static const std::vector<StringRef> both{"always", "alwaysin", "alwaysout",
                                           "capture"};
  static const std::vector<Pairing> table{
      {"acc.copyin", "copyin", "acc.delete", Structured | Enter | Declare, in},
      {"acc.copyin", "copyin_readonly", "acc.delete", Structured | Declare, in},
      {"acc.copyin", "copy", "acc.copyout", Structured | Declare, both},
      {"acc.copyin", "reduction", "acc.copyout", Structured},
      {"acc.create", "create", "acc.delete", Structured | Enter | Declare, out},
      {"acc.create", "create_zero", "acc.delete", Structured | Enter, out},
      {"acc.create", "copyout", "acc.copyout", Structured | Declare, out},
      {"acc.create", "copyout_zero", "acc.copyout", Structured, out},
      {"acc.present", "present", "acc.delete", Structured | Declare},
      {"acc.nocreate", "no_create", "acc.delete", Structured},
      {"acc.attach", "attach", "acc.detach", Structured | Enter},
      {"acc.deviceptr", "deviceptr", "", Structured | Declare},
      {"acc.getdeviceptr", "getdeviceptr", "", Structured},
      {"acc.getdeviceptr", "delete", "acc.delete", Exit},
      {"acc.getdeviceptr", "copyout", "acc.copyout", Exit | Undeclare, out},
      {"acc.getdeviceptr", "detach", "acc.detach", Exit},
      {"acc.getdeviceptr", "create", "acc.delete", Undeclare},
      {"acc.getdeviceptr", "declare_device_resident", "acc.delete", Undeclare},
      {"acc.getdeviceptr", "update_host", "acc.update_host", Update},
      {"acc.getdeviceptr", "update_self", "acc.update_host", Update},
      {"acc.update_device", "update_device", "", Update},
      {"acc.use_device", "use_device", "", HostData},
      {"acc.declare_device_resident", "declare_device_resident", "acc.delete",
       Declare},
      {"acc.declare_link", "declare_link", "acc.delete", Declare},
      {"acc.private", "private", "", Private},
      {"acc.firstprivate", "firstprivate", "", Firstprivate},
      {"acc.firstprivate_map", "firstprivate", "", 0},
      {"acc.reduction", "reduction", "", Reduction},
      {"acc.cache", "cache", "", Cache, {"readonly"}},
      {"acc.cache", "cache_readonly", "", Cache, {"readonly"}},
  };
  return table;
}

static const Pairing &pickPairing(Choices &choices,
                                  function_ref<bool(const Pairing &)> fits) {
  SmallVector<const Pairing *> candidates;
  for (const Pairing &pairing : pairings())
    if (fits(pairing))
      candidates.push_back(&pairing);
  return *choices.pick(candidates);
}

static std::string enumProperty(const Op &op, StringRef name,
                                StringRef keywords) {
  return enumAttribute(*op.spec->attribute(name)->kind.definition, keywords);
}

static void decideClause(Draft &draft, const Pairing &pairing,
                         Choices &choices) {
  draft.setProperty("dataClause", enumProperty(draft.op, "dataClause",
                                               "acc_" + pairing.clause.str()));
  SmallVector<StringRef> modifiers;
  for (StringRef modifier : pairing.modifiers)
    if (choices.oneIn(4))
      modifiers.push_back(modifier);
  draft.setProperty("modifiers", modifiers.empty()
                                     ? ""
                                     : enumProperty(draft.op, "modifiers",
                                                    join(modifiers, ",")));
}

static const Op &emitEntry(Generator &generator, const Pairing &pairing,
                           Choices &choices) {
  Draft entry = generator.draft(pairing.entry);
  decideClause(entry, pairing, choices);
  return generator.emit(std::move(entry), choices);
}

/// A reference to a recipe op for `type`, old or new.
static std::string recipeFor(Generator &generator, StringRef recipeOp,
                             const std::string &type, Choices &choices) {
  for (const Op &op : generator.topLevelOps())
    if (op.name == recipeOp && op.property("type") == type)
      return symbolReference(op.property("sym_name"));
  Draft recipe = generator.draft(recipeOp);
  recipe.setProperty("type", type);
  return symbolReference(
      generator.emit(std::move(recipe), choices).property("sym_name"));
}

static void prepareEntry(Generator &generator, Draft &entry, Choices &choices) {
  ValueId var = generator.valueFor(entry, "var", choices);
  std::string type = generator.result.typeOf(var);
  entry.setGroup("var", {var});
  entry.resultTypes = {{type}};

  // An opaque pointer does not say what it points to, and others may be cast.
  std::string varType = generator.grammar.type(type)->element;
  if (varType.empty() || choices.oneIn(4))
    varType = choices.pick(generator.grammar.types).text;
  entry.setProperty("varType", varType == type ? "i8" : varType);

  if (!entry.isDecided("dataClause"))
    decideClause(entry,
                 pickPairing(choices,
                             [&](const Pairing &pairing) {
                               return pairing.entry == entry.op.name;
                             }),
                 choices);
  std::string recipeOp = entry.op.name + ".recipe";
  if (generator.grammar.op(recipeOp))
    entry.setProperty("recipe", recipeFor(generator, recipeOp, type, choices));
}

/// Decides what an exit op must share with its entry op.
static void tieToEntry(Draft &exit, const Op &entry) {
  exit.setGroup("accVar", entry.results);
  exit.setGroup("var", Values(entry.group("var")));
  for (StringRef name : {"varType", "dataClause", "modifiers"})
    if (exit.op.spec->attribute(name))
      exit.setProperty(name, entry.property(name).str());
}

static void prepareExit(Generator &generator, Draft &exit, Choices &choices) {
  if (exit.isDecided("accVar"))
    return;
  const Pairing &pairing = pickPairing(choices, [&](const Pairing &candidate) {
    return candidate.exit == exit.op.name;
  });
  tieToEntry(exit, emitEntry(generator, pairing, choices));
}

/// Emits the exit op of each data operand, as a copy of its entry op.
static void emitExits(Generator &generator, const Op &construct,
                      Choices &choices) {
  for (ValueId operand : construct.group("dataClauseOperands")) {
    const Op &entry = *generator.definerOf(operand);
    auto pairing = find_if(pairings(), [&](const Pairing &candidate) {
      return candidate.entry == entry.name &&
             entry.property("dataClause")
                 .ends_with(" acc_" + candidate.clause.str() + ">");
    });
    if (pairing->exit.empty())
      continue;
    Draft exit = generator.draft(pairing->exit);
    tieToEntry(exit, entry);
    exit.setGroup("bounds", Values(entry.group("bounds")));
    for (StringRef name : {"structured", "implicit", "name"})
      exit.setProperty(name, entry.property(name).str());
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
    while (values.size() < count) {
      const Pairing &pairing = pickPairing(
          own, [&](const Pairing &candidate) { return candidate.uses & use; });
      values.push_back(emitEntry(generator, pairing, own).results[0]);
    }
    draft.setGroup(group, std::move(values));
  };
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
static OpRule::Hook holds(StringRef declareOp) {
  return [=](Generator &generator, Draft &draft, Choices &choices) {
    if (choices.oneIn(4))
      return generator.fillRegion(draft, 0, {}, {}, choices);
    generator.addBlock(draft.op, 0, {}, [&](ArrayRef<ValueId>) {
      generator.emit(generator.draft(declareOp), choices);
      generator.terminate("acc.terminator", {}, choices);
    });
  };
}

static void requireExtent(Generator &generator, Draft &bounds,
                          Choices &choices) {
  if (bounds.op.group("upperbound").empty() &&
      bounds.op.group("extent").empty()) {
    StringRef group = choices.oneIn(2) ? "upperbound" : "extent";
    bounds.setGroup(group, {generator.valueFor(bounds, group, choices)});
  }
}

std::vector<OpRule> accDataRules() {
  std::vector<StringRef> entryOps, exitOps;
  for (const Pairing &pairing : pairings()) {
    entryOps.push_back(pairing.entry);
    exitOps.push_back(pairing.exit);
  }
  StringRef data = "dataClauseOperands";
  std::vector<StringRef> privatizing{"acc.parallel", "acc.serial",
                                     "acc.kernels", "acc.loop"};
  return {
      {.ops = entryOps, .prepare = prepareEntry},
      {.ops = exitOps, .prepare = prepareExit},
      {.ops = {"acc.bounds"}, .adjust = requireExtent},
      {.ops = {"acc.parallel", "acc.serial", "acc.kernels", "acc.data",
               "acc.kernel_environment"},
       .prepare = entries(data, Structured),
       .follow = emitExits},
      {.ops = privatizing, .prepare = entries("privateOperands", Private)},
      {.ops = privatizing,
       .prepare = entries("firstprivateOperands", Firstprivate)},
      {.ops = privatizing, .prepare = entries("reductionOperands", Reduction)},
      {.ops = {"acc.loop"}, .prepare = entries("cacheOperands", Cache)},
      {.ops = {"acc.enter_data"}, .prepare = entries(data, Enter, 1)},
      {.ops = {"acc.exit_data"},
       .prepare = entries(data, Exit, 1),
       .follow = emitExits},
      {.ops = {"acc.update"},
       .prepare = entries(data, Update, 1),
       .follow = emitExits},
      {.ops = {"acc.host_data"}, .prepare = entries(data, HostData, 1)},
      {.ops = {"acc.declare"},
       .prepare = entries(data, Declare, 1),
       .follow = emitExits},
      {.ops = {"acc.declare_enter"},
       .prepare = entries(data, Declare, 1),
       .follow = emitDeclareExit},
      {.ops = {"acc.declare_exit"},
       .prepare = entries(data, Undeclare, 1),
       .follow = emitExits},
      {.ops = {"acc.global_ctor"}, .regions = holds("acc.declare_enter")},
      {.ops = {"acc.global_dtor"}, .regions = holds("acc.declare_exit")},
  };
}

} // namespace accfuzz
