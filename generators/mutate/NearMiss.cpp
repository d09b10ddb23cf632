#include "generators/mutate/Mutations.h"

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {
namespace {

/// Each method mutates `op`, or returns false if its mutation does not apply.
struct Mutator {
  Case &source;
  Op &op;
  Choices &choices;

  const AttrSpec *pickAttribute(function_ref<bool(const AttrSpec &)> fits) {
    return choices.pickIf(op.spec->attributes, fits);
  }

  const AttrSpec *pickPresent() {
    return pickAttribute(
        [&](const AttrSpec &spec) { return !op.property(spec.name).empty(); });
  }

  /// Rewrites the elements of an array, which may be absent if `mayAdd`.
  bool editArray(bool mayAdd,
                 function_ref<void(SmallVector<StringRef> &, StringRef)> edit) {
    const AttrSpec *spec = pickAttribute([&](const AttrSpec &candidate) {
      return is_contained({AttrKind::Array, AttrKind::DenseArray},
                          candidate.kind.tag) &&
             (mayAdd || !listElements(op.property(candidate.name)).empty());
    });
    std::string sample =
        spec ? generateAttribute(*source.grammar, spec->kind, choices) : "";
    if (listElements(sample).empty())
      return false;
    SmallVector<StringRef> elements = listElements(op.property(spec->name));
    edit(elements, listElements(sample)[0]);
    op.setProperty(spec->name, withElements(sample, elements));
    return true;
  }

  bool dropProperty() {
    const AttrSpec *spec = pickPresent();
    if (spec)
      op.setProperty(spec->name, "");
    return spec;
  }

  bool emptyArray() {
    return editArray(true, [](auto &elements, StringRef) { elements.clear(); });
  }

  bool shortenArray() {
    return editArray(false,
                     [](auto &elements, StringRef) { elements.pop_back(); });
  }

  bool lengthenArray() {
    return editArray(choices.oneIn(2), [&](auto &elements, StringRef fresh) {
      elements.push_back(elements.empty() || choices.oneIn(2) ? fresh
                                                              : elements[0]);
    });
  }

  bool changeProperty() {
    const AttrSpec *spec = pickAttribute([](const AttrSpec &) { return true; });
    if (spec)
      op.setProperty(spec->name,
                     generateAttribute(*source.grammar, spec->kind, choices));
    return spec;
  }

  bool wrongKind() {
    StringRef other = choices.pick(
        {"unit", "1 : i32", "1.5 : f32", "\"a\"", "@f", "i32", "[]", "[[]]"});
    if (choices.oneIn(2))
      return editArray(false, [&](auto &elements, StringRef fresh) {
        if (!isDigit(fresh[0]) || fresh.contains(':'))
          elements[0] = other;
      });
    const AttrSpec *spec = pickPresent();
    if (spec)
      op.setProperty(spec->name, other.str());
    return spec;
  }

  bool danglingSymbol() {
    const AttrSpec *spec = pickAttribute([](const AttrSpec &candidate) {
      return candidate.kind.tag == AttrKind::SymbolRef;
    });
    if (spec)
      op.setProperty(spec->name, choices.pick({"@nowhere", "@f", "@f::@f"}));
    return spec;
  }

  /// Changes one size, and perhaps another by as much, which keeps the sum.
  bool wrongSegments() {
    StringRef name = "operandSegmentSizes";
    SmallVector<int32_t, 12> sizes = op.impliedSegments();
    for (const Clause &clause : op.clauses) {
      StringRef text = op.property(clause.rule->segments);
      if (text.empty() || choices.oneIn(4))
        continue;
      name = clause.rule->segments;
      sizes.clear();
      for (StringRef size : listElements(text))
        size.getAsInteger(10, sizes.emplace_back());
    }
    if (sizes.empty())
      return false;
    int32_t change = choices.pick({1, -1, -2, 3});
    sizes[choices.below(sizes.size())] += change;
    if (choices.oneIn(2))
      sizes[choices.below(sizes.size())] -= change;
    op.setProperty(name, denseI32Array(sizes));
    return true;
  }

  /// Gives a clause a device type that the op mentions already.
  bool repeatDevice() {
    SmallVector<std::string> devices;
    for (const Clause &clause : op.clauses)
      for (const ClauseEntry &entry : clause.entries)
        devices.push_back(entry.device);
    if (devices.empty())
      return false;
    Clause &clause = op.clauses[choices.below(op.clauses.size())];
    ClauseEntry added;
    if (!clause.entries.empty() &&
        (clause.rule->keywordOnly.empty() || choices.oneIn(2)))
      added = choices.pick(clause.entries);
    else if (clause.rule->keywordOnly.empty())
      return false;
    added.device = choices.pick(devices);
    clause.entries.push_back(std::move(added));
    encodeClause(*source.grammar, op, clause);
    return true;
  }

  Values *pickOperands(bool mayBeEmpty = false) {
    return choices.pickIf(op.operands, [&](Values &group) {
      return mayBeEmpty || !group.empty();
    });
  }

  /// A new argument of the function, which isolated ops cannot see.
  ValueId newArgument(std::string type) {
    Op &function = source.module.regions[0][0].ops.back();
    ValueId argument = source.addValue(std::move(type));
    function.regions[0][0].arguments.push_back(argument);
    source.retypeFunction(function);
    return argument;
  }

  const std::string &anyType() {
    return choices.pick(source.grammar->types).text;
  }

  bool blockArgumentOperand() {
    Values *group = pickOperands();
    if (!group)
      return false;
    ValueId &operand = (*group)[choices.below(group->size())];
    operand =
        newArgument(choices.oneIn(4) ? anyType() : source.typeOf(operand));
    return true;
  }

  bool dropOperand() {
    Values *group = pickOperands();
    if (group)
      group->pop_back();
    return group;
  }

  bool addOperand() {
    Values *group = pickOperands(/*mayBeEmpty=*/true);
    if (!group)
      return false;
    const ValueSpec &spec = op.spec->operands[group - op.operands.data()];
    group->push_back(!group->empty() && choices.oneIn(2) ? group->front()
                     : spec.types.empty()
                         ? newArgument(anyType())
                         : newArgument(choices.pick(spec.types)->text));
    return true;
  }

  bool changeResults() {
    if (op.results.empty() || choices.oneIn(4))
      op.results.push_back(source.addValue(anyType()));
    else
      source.values[op.results[0]].type = anyType();
    return true;
  }

  Region *pickRegion() {
    if (op.regions.empty())
      return nullptr;
    Region &region = op.regions[choices.below(op.regions.size())];
    return region.empty() ? nullptr : &region;
  }

  bool dropBlocks() {
    Region *region = pickRegion();
    if (region)
      region->clear();
    return region;
  }

  bool dropOps() {
    Region *region = pickRegion();
    if (!region || region->back().ops.empty())
      return false;
    std::list<Op> &ops = region->back().ops;
    if (choices.oneIn(2))
      ops.clear();
    else
      ops.erase(choices.oneIn(2) ? ops.begin() : std::prev(ops.end()));
    return true;
  }

  bool wrongRegionArguments() {
    Region *region = pickRegion();
    if (!region)
      return false;
    Values &arguments = region->front().arguments;
    if (arguments.empty() || choices.oneIn(3))
      arguments.push_back(source.addValue(anyType()));
    else if (choices.oneIn(2))
      arguments.pop_back();
    else
      source.values[choices.pick(arguments)].type = anyType();
    return true;
  }

  /// Moves the op that comes before this one into its region.
  bool wrongParent() {
    Region *region = pickRegion();
    bool moved = false;
    source.module.walk([&](Op &parent) {
      for (Region &blocks : parent.regions)
        for (Block &block : blocks) {
          auto self =
              find_if(block.ops, [&](Op &each) { return &each == &op; });
          if (!region || moved || self == block.ops.end() ||
              self == block.ops.begin())
            continue;
          std::list<Op> &inside = region->front().ops;
          inside.splice(inside.begin(), block.ops, std::prev(self));
          moved = true;
        }
    });
    return moved;
  }
};

} // namespace

StringRef breakOneRule(Case &source, Choices choices) {
  static const std::pair<StringRef, bool (Mutator::*)()> mutations[] = {
      {"a missing property", &Mutator::dropProperty},
      {"an empty array", &Mutator::emptyArray},
      {"a short array", &Mutator::shortenArray},
      {"a long array", &Mutator::lengthenArray},
      {"another value for a property", &Mutator::changeProperty},
      {"an attribute of the wrong kind", &Mutator::wrongKind},
      {"a dangling symbol", &Mutator::danglingSymbol},
      {"wrong segment sizes", &Mutator::wrongSegments},
      {"a repeated device type", &Mutator::repeatDevice},
      {"a block argument as operand", &Mutator::blockArgumentOperand},
      {"a missing operand", &Mutator::dropOperand},
      {"an extra operand", &Mutator::addOperand},
      {"wrong results", &Mutator::changeResults},
      {"a region with no block", &Mutator::dropBlocks},
      {"a block that lacks ops", &Mutator::dropOps},
      {"wrong region arguments", &Mutator::wrongRegionArguments},
      {"an op in the wrong parent", &Mutator::wrongParent}};

  // Listed once for each of its clauses too, since those have more rules.
  std::vector<Op *> targets;
  for (Op *op : source.ops())
    if (op->spec)
      targets.insert(targets.end(), 1 + op->clauses.size(), op);
  if (targets.empty())
    return {};
  Mutator mutator{source, *choices.pick(targets), choices};
  size_t first = choices.below(std::size(mutations));
  for (size_t i = 0; i < std::size(mutations); ++i)
    if (auto [name, mutate] = mutations[(first + i) % std::size(mutations)];
        (mutator.*mutate)())
      return name;
  return {};
}

void repeatOneDevice(Case &source, Choices choices) {
  std::vector<Op *> ops = source.ops();
  choices.shuffle(ops);
  for (Op *op : ops)
    if (Mutator{source, *op, choices}.repeatDevice())
      return;
}

} // namespace accfuzz
