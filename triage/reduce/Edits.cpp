#include "triage/reduce/Reducer.h"

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

bool isTerminator(const Op &op) {
  if (op.spec)
    return op.spec->hasTrait("IsTerminator");
  return !op.successors.empty() ||
         is_contained(
             {"return", "yield", "terminator", "unreachable", "condition"},
             StringRef(op.name).rsplit('.').second);
}

static bool isFunction(const Op &op) {
  return op.name == "func.func" && op.regions.size() == 1 &&
         !op.regions[0].empty();
}

/// Defines what is missing as an argument of `function`, or else with a
/// constant or a cast.
static void defineMissing(Case &source, Op &owner, Op *function,
                          std::vector<bool> &isDefined) {
  // A program stays a program, which the JIT can run.
  if (isFunction(owner))
    function = owner.property("sym_name") == "\"main\"" ? nullptr : &owner;
  else if (owner.spec && owner.spec->hasTrait("IsIsolatedFromAbove"))
    function = nullptr;
  for (Region &region : owner.regions)
    for (Block &block : region)
      for (auto op = block.ops.begin(); op != block.ops.end(); ++op) {
        for (const Values &group : op->operands)
          for (ValueId value : group) {
            if (isDefined[value])
              continue;
            isDefined[value] = true;
            if (function)
              function->regions[0][0].arguments.push_back(value);
            else if (const std::string &type = source.typeOf(value);
                     type[0] == 'i')
              block.ops.insert(op, {.name = "arith.constant",
                                    .results = {value},
                                    .properties = {{"value", "1 : " + type}}});
            else
              block.ops.insert(op,
                               {.name = "builtin.unrealized_conversion_cast",
                                .results = {value}});
          }
        defineMissing(source, *op, function, isDefined);
      }
  if (isFunction(owner))
    source.retypeFunction(owner);
}

void redefineValues(Case &source) {
  std::vector<bool> isDefined(source.values.size()), isUsed = isDefined;
  std::string callees;
  source.module.walk([&](Op &op) {
    for (const Values &group : op.operands)
      for (ValueId value : group)
        isUsed[value] = true;
    if (op.name == "func.call")
      callees += op.property("callee");
  });
  source.module.walk([&](Op &op) {
    // A function that is called must keep its arguments.
    if (isFunction(op) &&
        !StringRef(callees).contains(op.property("sym_name").trim('"')))
      erase_if(op.regions[0][0].arguments,
               [&](ValueId value) { return !isUsed[value]; });
    for (ValueId value : op.results)
      isDefined[value] = true;
    for (const Region &region : op.regions)
      for (const Block &block : region)
        for (ValueId value : block.arguments)
          isDefined[value] = true;
  });
  defineMissing(source, source.module, nullptr, isDefined);
}

template <typename Range>
static void eraseAt(Range &range, size_t index) {
  range.erase(std::next(range.begin(), index));
}

static void addRegionEdits(const Op &op, std::vector<Edit> &edits) {
  for (auto [r, region] : enumerate(op.regions)) {
    if (region.empty())
      continue;
    // An op's contents in its own place.
    for (auto [b, block] : enumerate(region))
      for (auto [i, child] : enumerate(block.ops))
        for (auto [inner, blocks] : enumerate(child.regions))
          for (size_t innerBlock = 0; innerBlock < blocks.size(); ++innerBlock)
            edits.emplace_back([=](Case &, Op &owner) {
              std::list<Op> &ops = owner.regions[r][b].ops;
              auto wrapper = std::next(ops.begin(), i);
              std::list<Op> &contents = wrapper->regions[inner][innerBlock].ops;
              if (!contents.empty() && isTerminator(contents.back()))
                contents.pop_back();
              ops.splice(wrapper, contents);
              ops.erase(wrapper);
            });
    if (region.size() > 1)
      edits.emplace_back([=](Case &, Op &owner) {
        Region &blocks = owner.regions[r];
        std::list<Op> merged, last;
        for (Block &block : blocks) {
          if (!block.ops.empty() && block.ops.back().successors.empty())
            last = {block.ops.back()};
          if (!block.ops.empty())
            merged.splice(merged.end(), block.ops, block.ops.begin(),
                          std::prev(block.ops.end()));
        }
        merged.splice(merged.end(), last);
        blocks.resize(1);
        blocks[0].ops = std::move(merged);
      });
    // Only where the op has another region: a bodiless construct reads oddly.
    if (op.regions.size() > 1 || op.name == "func.func")
      edits.emplace_back([=](Case &, Op &owner) { owner.regions[r].clear(); });
    if (!region[0].arguments.empty() && !isFunction(op))
      edits.emplace_back(
          [=](Case &, Op &owner) { owner.regions[r][0].arguments.pop_back(); });
  }
}

static void addClauseEdits(const Case &source, const Op &op,
                           std::vector<Edit> &edits) {
  for (auto [c, clause] : enumerate(op.clauses)) {
    auto add = [&](const auto &change) {
      edits.emplace_back([=](Case &edited, Op &owner) {
        change(owner.clauses[c].entries);
        encodeClause(*edited.grammar, owner, owner.clauses[c]);
      });
    };
    using Entries = std::vector<ClauseEntry>;
    if (!clause.entries.empty() || !clause.defect.empty())
      add([](Entries &entries) { entries.clear(); });
    if (!clause.defect.empty())
      continue;
    for (auto [e, entry] : enumerate(clause.entries)) {
      add([=](Entries &entries) { eraseAt(entries, e); });
      for (size_t a = 0; a < entry.operands.size() && entry.operands.size() > 1;
           ++a)
        add([=](Entries &entries) {
          eraseAt(entries[e].operands, a);
          if (!entries[e].kinds.empty())
            eraseAt(entries[e].kinds, a);
        });
      if (entry.devnum)
        add([=](Entries &entries) { entries[e].devnum = false; });
      const std::string &plain = source.grammar->devices[0];
      if (entry.device != plain && !clause.hasKeyword(plain) &&
          !clause.argumentsFor(plain))
        add([=](Entries &entries) { entries[e].device = plain; });
    }
  }
}

/// Drops the last of each list that is as long as `size`: a loop's dimension.
static void dropDimension(Op &op, size_t size) {
  for (auto [spec, group] : zip(op.spec->operands, op.operands))
    if (group.size() == size && !op.spec->clauseOf(spec.name))
      group.pop_back();
  for (NamedAttr &property : op.properties)
    if (auto elements = listElements(property.text);
        elements.size() == size && !op.spec->clauseOf(property.name))
      property.text =
          withElements(property.text, ArrayRef(elements).drop_back());
  op.regions[0][0].arguments.pop_back();
}

static void addMemberEdits(const Op &op, std::vector<Edit> &edits) {
  // The arrays of a well-formed clause change only together.
  auto isLoose = [&](StringRef member) {
    const ClauseRule *rule = op.spec ? op.spec->clauseOf(member) : nullptr;
    return !rule || !op.clause(rule->name)->defect.empty();
  };
  if (op.spec && !op.regions.empty() && !op.regions[0].empty())
    if (size_t size = op.regions[0][0].arguments.size(); size > 1)
      edits.emplace_back(
          [=](Case &, Op &owner) { dropDimension(owner, size); });

  for (auto [g, group] : enumerate(op.operands)) {
    if (op.spec && !isLoose(op.spec->operands[g].name))
      continue;
    for (size_t i = 0; i < group.size(); ++i)
      edits.emplace_back(
          [=](Case &, Op &owner) { eraseAt(owner.operands[g], i); });
    // Rules know what must go with the group, such as a region's arguments.
    if (op.spec && !group.empty() && op.spec->operands[g].arity == Arity::Many)
      edits.emplace_back([=](Case &edited, Op &owner) {
        owner.operands[g].clear();
        for (const OpRule *rule : owner.spec->rules)
          if (rule->defect && !rule->defect(edited, owner).empty())
            rule->repair(edited, owner);
      });
  }
  for (auto [p, property] : enumerate(op.properties)) {
    bool isList = StringRef(property.text).starts_with("[") ||
                  StringRef(property.text).starts_with("array<");
    size_t size = isList ? listElements(property.text).size() : 0;
    if (!isLoose(property.name) && size > 0)
      continue;
    edits.emplace_back(
        [=](Case &, Op &owner) { eraseAt(owner.properties, p); });
    for (size_t i = 0; i < size && size <= 16; ++i)
      edits.emplace_back([=](Case &, Op &owner) {
        std::string &text = owner.properties[p].text;
        SmallVector<StringRef> elements = listElements(text);
        eraseAt(elements, i);
        text = withElements(text, elements);
      });
  }
  for (size_t a = 0; a < op.attributes.size(); ++a)
    edits.emplace_back(
        [=](Case &, Op &owner) { eraseAt(owner.attributes, a); });
  if (!op.location.empty())
    edits.emplace_back([](Case &, Op &owner) { owner.location.clear(); });
  if (!op.results.empty())
    edits.emplace_back([](Case &, Op &owner) { owner.results.pop_back(); });
  if (isFunction(op) && !op.property("function_type").ends_with("-> ()"))
    edits.emplace_back([](Case &, Op &function) {
      function.setProperty("function_type", "() -> ()");
      function.walk([](Op &inner) {
        if (inner.name == "func.return")
          inner.operands.clear();
      });
    });
}

static void replaceType(Case &source, StringRef from, StringRef to) {
  for (ValueInfo &value : source.values)
    if (value.type == from)
      value.type = to;
  source.module.walk([&](Op &op) {
    for (NamedAttr &property : op.properties)
      if (property.text == from)
        property.text = to;
      else if (op.name == "arith.constant" &&
               StringRef(property.text).ends_with(" : " + from.str()))
        property.text.replace(property.text.size() - from.size(), from.size(),
                              to);
  });
}

static void addTypeEdits(const std::string &type, std::vector<Edit> &edits) {
  for (StringRef plain : {"i32", "index", "memref<i32>"})
    if (plain != type &&
        (plain == "i32" || (plain[0] == 'm') == (type.size() > 5)))
      edits.emplace_back(
          [=](Case &edited, Op &) { replaceType(edited, type, plain); });
}

/// Uses an operand in the place of a result, which lets a chain of ops go. And
/// gives a constant a plainer value and type.
static void addResultEdits(const Case &source, const Op &op,
                           std::vector<Edit> &edits) {
  if (op.results.size() != 1)
    return;
  ValueId result = op.results[0];
  for (const Values &group : op.operands)
    for (ValueId operand : group)
      if (source.typeOf(operand) == source.typeOf(result))
        edits.emplace_back([=](Case &edited, Op &bypassed) {
          edited.module.walk([&](Op &user) {
            for (Values &uses : user.operands)
              replace(uses, result, operand);
            for (Region &region : user.regions)
              for (Block &block : region)
                block.ops.remove_if(
                    [&](Op &each) { return &each == &bypassed; });
          });
        });
  if (op.name != "arith.constant")
    return;
  addTypeEdits(source.typeOf(result), edits);
  for (const char *number : {"0", "1", "2"})
    edits.emplace_back(
        [text = number + (" : " + source.typeOf(result))](
            Case &, Op &constant) { constant.setProperty("value", text); });
}

/// Makes all the constants of an op plain at once. A loop's bounds cannot move
/// one at a time: the loop would be empty, or far too long, in between.
static void addConstantEdits(const Op &op, std::vector<Edit> &edits) {
  if (op.operands.size() < 2 || op.regions.empty())
    return;
  for (const char *rest : {"1", "2"})
    edits.emplace_back([rest](Case &edited, Op &user) {
      edited.module.walk([&](Op &constant) {
        if (constant.name != "arith.constant" || constant.results.size() != 1)
          return;
        ValueId value = constant.results[0];
        for (auto [index, group] : enumerate(user.operands))
          if (is_contained(group, value))
            constant.setProperty("value", (index == 0 ? "0" : rest) +
                                              (" : " + edited.typeOf(value)));
      });
    });
}

/// Fewer and plainer block arguments.
static void addArgumentEdits(const Case &source, const Op &op,
                             std::vector<Edit> &edits) {
  for (const Region &region : op.regions)
    for (const Block &block : region)
      for (auto [index, value] : enumerate(block.arguments)) {
        if (!source.values[value].location.empty())
          edits.emplace_back([value](Case &edited, Op &) {
            edited.values[value].location.clear();
          });
        addTypeEdits(source.typeOf(value), edits);
        const ValueId *twin = find_if(block.arguments, [&](ValueId other) {
          return source.typeOf(other) == source.typeOf(value);
        });
        if (*twin == value || !isFunction(op) || &block != &region[0])
          continue;
        edits.emplace_back([value, kept = *twin, index](Case &, Op &function) {
          eraseAt(function.regions[0][0].arguments, index);
          function.walk([&](Op &inner) {
            for (Values &group : inner.operands)
              replace(group, value, kept);
          });
        });
      }
}

std::vector<Edit> editsFor(const Case &source, const Op &op) {
  std::vector<Edit> edits;
  addRegionEdits(op, edits);
  addClauseEdits(source, op, edits);
  addMemberEdits(op, edits);
  addArgumentEdits(source, op, edits);
  addResultEdits(source, op, edits);
  addConstantEdits(op, edits);
  return edits;
}

} // namespace accfuzz
