/// Map entries, their members and bounds, and the directives that take them.

#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

/// The map flags that a directive does not allow.
static SmallVector<StringRef> forbiddenFlags(StringRef directive) {
  if (directive == "omp.target" || directive == "omp.target_data")
    return {"del"};
  if (directive == "omp.target_enter_data")
    return {"from", "del"};
  if (directive == "omp.target_exit_data")
    return {"to"};
  if (directive == "omp.target_update")
    return {"to", "from", "del", "always", "close", "implicit"};
  return {};
}

static ValueId emitEntry(Generator &generator, StringRef directive,
                         Choices &choices, const Values &variable = {}) {
  Draft entry = generator.draft("omp.map.info");
  if (!variable.empty())
    entry.setGroup("var_ptr", variable);
  SmallVector<StringRef> flags, forbidden = forbiddenFlags(directive);
  const AttrDefinition &definition =
      *entry.op.spec->attribute("map_type")->kind.definition;
  for (const EnumSpec::Enumerant &flag :
       definition.parameters[0].kind.enumeration.enumerants) {
    bool isDirection = flag.keyword == "to" || flag.keyword == "from";
    if (flag.value && !is_contained(forbidden, flag.keyword) &&
        choices.oneIn(isDirection ? 2 : 12))
      flags.push_back(flag.keyword);
  }
  // An update moves each variable in one direction.
  if (directive == "omp.target_update") {
    flags.push_back(choices.pick({"to", "from"}));
    entry.setGroup("var_ptr",
                   {generator.freshValue(
                       pointerType(generator.grammar, choices), choices)});
  }
  entry.setKeyword("map_type", flags.empty() ? "none" : join(flags, "|"));
  return generator.emit(std::move(entry), choices).results[0];
}

static Values emitEntries(Generator &generator, const Draft &user,
                          unsigned count, Choices &choices) {
  Values entries(count);
  for (ValueId &entry : entries)
    entry = emitEntry(generator, user.op.name, choices);
  return entries;
}

static void prepareEntry(Generator &generator, Draft &entry, Choices &choices) {
  // Members and mappers hold entries, so both must be rare for this to end.
  unsigned members = choices.oneIn(6) ? choices.between(1, 2) : 0;
  entry.setGroup("members", emitEntries(generator, entry, members, choices));
  std::vector<std::string> paths(members);
  for (std::string &path : paths) {
    std::vector<std::string> indices(choices.between(1, 3));
    for (std::string &index : indices)
      index = i64Text(choices.pick({0, 1, 2, 7, -1}));
    path = listText(indices);
  }
  entry.setProperty("members_index", listText(paths));
  entry.setProperty("mapper_id", choices.oneIn(8)
                                     ? referenceTo(generator.symbol(
                                           "omp.declare_mapper", choices))
                                     : "");
}

static void prepareUser(Generator &generator, Draft &user, Choices &choices) {
  for (StringRef keyword :
       {"has_device_addr", "use_device_addr", "use_device_ptr"})
    if (StringRef group = listClause(keyword).variables;
        user.op.spec->operandIndex(group))
      user.setGroup(group,
                    emitEntries(generator, user, listLength(choices), choices));
  bool needsOne = user.op.name == "omp.target_data" &&
                  entryTypes(generator.result, user.op).empty();
  user.setGroup("map_vars", emitEntries(generator, user,
                                        choices.between(needsOne, 2), choices));
  // A reduction that has no block argument reaches the region through a map.
  if (!listClause("in_reduction").hasEntryArguments(user.op)) {
    Values entries(user.op.group("map_vars"));
    for (ValueId variable : user.op.group("in_reduction_vars"))
      entries.push_back(
          emitEntry(generator, user.op.name, choices, {variable}));
    user.setGroup("map_vars", std::move(entries));
  }
  Values iterated(user.op.spec->operandIndex("map_iterated") &&
                  choices.oneIn(4));
  for (ValueId &entries : iterated)
    entries = emitIterator(generator, choices, [&] {
      return emitEntry(generator, user.op.name, choices);
    });
  user.setGroup("map_iterated", std::move(iterated));
}

/// A pointer's own address comes with its type.
static void adjustEntry(Generator &generator, Draft &entry, Choices &choices) {
  entry.setProperty("var_ptr_ptr_type",
                    entry.op.group("var_ptr_ptr").empty()
                        ? ""
                        : dataType(generator.grammar, choices));
}

/// Says for each private variable which entry maps it, or -1.
static void adjustPrivateMaps(Generator &, Draft &target, Choices &choices) {
  std::vector<std::string> indices(target.op.group("private_vars").size());
  for (std::string &index : indices)
    index = itostr(
        int64_t(choices.below(target.op.group("map_vars").size() + 1)) - 1);
  target.setProperty("private_maps", listText(indices, "array<i64: ", ">"));
}

std::vector<OpRule> ompMapRules() {
  return {{.ops = {"omp.map.info"},
           .needs = {"map_type=to", "omp.declare_mapper"},
           .prepare = prepareEntry,
           .adjust = adjustEntry},
          needsEither("omp.map.bounds", "extent", "upper_bound"),
          {.ops = {"omp.target", "omp.target_data", "omp.target_enter_data",
                   "omp.target_exit_data", "omp.target_update",
                   "omp.declare_mapper.info"},
           .needs = {"omp.map.info:map_type=to"},
           .prepare = prepareUser},
          {.ops = {"omp.target"}, .adjust = adjustPrivateMaps}};
}

} // namespace accfuzz
