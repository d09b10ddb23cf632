/// Kinds of malformed IR that omp's printers cannot write. Each is one rule, so
/// that a verifier which accepts it is blamed once, whatever the op.

#include "generators/case/Tokens.h"
#include "generators/omp/Lists.h"
#include "generators/omp/OmpRules.h"
#include "generators/omp/RuleHelpers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {
using namespace omp;

/// `hasDefect` says whether an op has the defect.
static OpRule defectRule(std::vector<StringRef> ops, StringRef defect,
                         std::function<bool(const Op &)> hasDefect,
                         std::function<void(Case &, Op &)> repair) {
  return {.ops = std::move(ops),
          .defect = [defect, hasDefect = std::move(hasDefect)](
                        const Case &,
                        const Op &op) { return hasDefect(op) ? defect : ""; },
          .repair = std::move(repair)};
}

static bool has(const Op &op, StringRef member) {
  return !op.group(member).empty() || !op.property(member).empty();
}

static void drop(Op &op, StringRef member) {
  op.setGroup(member, {});
  op.setProperty(member, "");
}

/// A defect of the members that `badMembers` lists, which repair removes.
static OpRule removalRule(
    std::vector<StringRef> ops, StringRef defect,
    const std::function<SmallVector<StringRef>(const Op &)> &badMembers) {
  return defectRule(
      std::move(ops), defect,
      [=](const Op &op) { return !badMembers(op).empty(); },
      [=](Case &, Op &op) {
        for (StringRef member : badMembers(op))
          drop(op, member);
      });
}

static size_t lengthOf(const Op &op, StringRef array) {
  return listElements(op.property(array)).size();
}

static bool lengthsMatch(const Op &op, const ListClause &clause) {
  size_t count = op.group(clause.variables).size();
  return (clause.partners.empty() ||
          op.group(clause.partners).size() == count) &&
         (clause.array.empty() || lengthOf(op, clause.array) == count) &&
         (!has(op, clause.optionalArray) ||
          lengthOf(op, clause.optionalArray) == count);
}

static void matchLengths(Op &op, const ListClause &clause) {
  if (lengthsMatch(op, clause))
    return;
  drop(op, clause.optionalArray);
  // A variable with a block argument must stay, and any symbol will do.
  if (!clause.hasEntryArguments(op) || !clause.partners.empty()) {
    drop(op, clause.variables);
    drop(op, clause.partners);
  }
  SmallVector<StringRef> old = listElements(op.property(clause.array));
  std::vector<std::string> symbols(old.begin(), old.end());
  symbols.resize(op.group(clause.variables).size(),
                 old.empty() ? "@mended" : old[0].str());
  op.setProperty(clause.array, listText(symbols));
}

/// One function verifies all of `keywords`, wherever it is called.
static OpRule lengthRule(const std::vector<StringRef> &keywords,
                         StringRef defect) {
  SmallVector<const ListClause *> clauses;
  for (StringRef keyword : keywords)
    clauses.push_back(&listClause(keyword));
  return defectRule(
      opsWithLists(), defect,
      [=](const Op &op) {
        return any_of(clauses, [&](const ListClause *clause) {
          return !lengthsMatch(op, *clause);
        });
      },
      [=](Case &, Op &op) {
        for (const ListClause *clause : clauses)
          matchLengths(op, *clause);
      });
}

/// The arrays whose presence makes a printer write their clause's keyword.
static SmallVector<StringRef> emptyArrays(const Op &op) {
  SmallVector<StringRef> arrays;
  for (StringRef array :
       {"copyprivate_syms", "depend_kinds", "members_index", "tile_sizes"})
    if (has(op, array) && lengthOf(op, array) == 0)
      arrays.push_back(array);
  return arrays;
}

static SmallVector<StringRef> strayModifiers(const Op &op) {
  SmallVector<StringRef> stray;
  auto check = [&](StringRef modifier, StringRef modified) {
    if (has(op, modifier) && !has(op, modified))
      stray.push_back(modifier);
  };
  for (const ListClause &clause : listClauses())
    check(clause.modifier, clause.variables);
  check("order_mod", "order");
  check("grainsize_mod", "grainsize");
  check("num_tasks_mod", "num_tasks");
  for (StringRef part : {"schedule_mod", "schedule_simd", "schedule_chunk"})
    check(part, "schedule_kind");
  return stray;
}

static SmallVector<StringRef> uselessChunk(const Op &op) {
  if (has(op, "schedule_chunk") &&
      is_contained({"auto", "runtime", "distribute"},
                   keywordOf(op, "schedule_kind")))
    return {"schedule_chunk"};
  return {};
}

static SmallVector<StringRef> misplacedSimd(const Op &op) {
  if (keywordOf(op, "schedule_mod") == "simd")
    return {"schedule_mod", "schedule_simd"};
  return {};
}

static SmallVector<StringRef> undefinedHint(const Op &op) {
  int64_t hint = 0;
  if (StringRef text = op.property("hint");
      !text.consumeInteger(10, hint) && (hint & ~0xF))
    return {"hint"};
  return {};
}

static bool declaresPrivatizer(const Op &module, StringRef reference) {
  if (module.regions.empty() || module.regions[0].empty())
    return false;
  return any_of(module.regions[0][0].ops, [&](const Op &op) {
    return op.name == "omp.private"
               ? has(op, "sym_name") && referenceTo(op) == reference
               : op.name.ends_with(".module") &&
                     declaresPrivatizer(op, reference);
  });
}

/// One function checks the number of symbols, and that each is declared.
static OpRule privatizerRule(StringRef kind, StringRef array, StringRef words,
                             Needs needs) {
  const ListClause *clause = &listClause(kind);
  auto defect = [=](const Case &source, const Op &op) -> StringRef {
    SmallVector<StringRef> references = listElements(op.property(array));
    bool isSound = references.size() == op.group(clause->variables).size() &&
                   (array != clause->array || lengthsMatch(op, *clause)) &&
                   all_of(references, [&](StringRef reference) {
                     return declaresPrivatizer(source.module, reference);
                   });
    return isSound || op.regions.empty() ? "" : words;
  };
  auto repair = [=](Case &source, Op &op) {
    std::string name = "mended_" + kind.str();
    std::vector<std::string> references(op.group(clause->variables).size(),
                                        "@" + name);
    op.setProperty(array, listText(references));
    drop(op, clause->optionalArray);
    if (references.empty() || declaresPrivatizer(source.module, references[0]))
      return;
    Draft privatizer{Op::blank(*source.grammar->op("omp.private"))};
    privatizer.setProperty("sym_name", "\"" + name + "\"");
    privatizer.setProperty("type", "i32");
    privatizer.setKeyword("data_sharing_type", kind);
    source.module.regions[0][0].ops.push_front(std::move(privatizer.op));
  };
  return {.ops = opsWithLists(),
          .needs = std::move(needs),
          .defect = defect,
          .repair = repair};
}

static bool hasUnevenBounds(const Op &nest) {
  return any_of(nest.operands, [&](const Values &group) {
    return group.size() != nest.operands[0].size();
  });
}

static void evenBounds(Case &, Op &nest) {
  std::ranges::fill(nest.operands, Values(nest.operands[0]));
}

std::vector<OpRule> ompDefectRules() {
  std::vector<StringRef> withArrays = opsWithLists();
  withArrays.emplace_back("omp.loop_nest");
  return {
      lengthRule({"allocate"}, "allocate variables without one allocator each"),
      lengthRule({"depend", "depend_iterated"},
                 "dependences without one kind each"),
      lengthRule({"linear"}, "linear variables without one step each"),
      lengthRule({"members"}, "map members without one index path each"),
      privatizerRule("private", "private_syms",
                     "private variables without one privatizer each",
                     {"omp.private:data_sharing_type=private"}),
      privatizerRule("linear", "linear_syms",
                     "linear variables without one privatizer each",
                     {"?linear_syms", "omp.private:data_sharing_type=linear"}),
      defectRule({"omp.loop_nest"}, "loops without two bounds and a step each",
                 hasUnevenBounds, evenBounds),
      lengthRule({"in_reduction", "reduction", "task_reduction"},
                 "reduction variables without one symbol and flag each"),
      removalRule(withArrays, "an empty array in place of a clause",
                  emptyArrays),
      removalRule(opsWithLists(), "a modifier without its clause",
                  strayModifiers),
      removalRule({"omp.wsloop"}, "a chunk size for a schedule that has none",
                  uselessChunk),
      removalRule({"omp.wsloop"}, "simd as a schedule's ordering modifier",
                  misplacedSimd),
      removalRule({"omp.atomic.read", "omp.atomic.write", "omp.atomic.update",
                   "omp.atomic.capture", "omp.atomic.compare",
                   "omp.critical.declare"},
                  "a hint with undefined bits", undefinedHint),
  };
}

} // namespace accfuzz
