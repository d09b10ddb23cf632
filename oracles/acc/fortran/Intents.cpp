/// Compares the ops that flang made with the directives that it was given.

#include "oracles/acc/fortran/Lowered.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace accfuzz::fortran {
namespace {

/// Judges one op against one intent.
struct Comparison {
  const Lowered &lowered;
  const Intent &intent;
  Verdict verdict = {};

  void report(const Twine &symptom, const std::string &written,
              const std::string &found,
              Severity severity = Severity::LostMeaning) {
    verdict.add(Fault{.severity = severity,
                      .culprit = "flang",
                      .symptom = symptom.str(),
                      .op = intent.op,
                      .detail = "the source has: " + written +
                                "\nthe IR has:     " + found,
                      .before = written,
                      .after = found});
  }

  void expect(const Twine &what, const std::string &written,
              const std::string &found) {
    if (written != found)
      report((found.empty() ? "drops " : "changes ") + what + " of " +
                 intent.family,
             written.empty() ? "nothing" : written,
             found.empty() ? "nothing" : found);
  }

  void compareClauses(const Op &op);
  void compareOperands(const Intent &expected, const Op &op);
  void compareData(const DataIntent &data, const Op &entry);
  void compareExit(const DataIntent &data, const Op &entry,
                   const Op &construct);
  void compareRecipe(const DataIntent &data, const Op &entry);
  void compare(const Op &op);
};

} // namespace

/// One clause for all its device types, in a fixed order.
static std::string textOf(std::vector<ClauseText> clauses, StringRef name) {
  erase_if(clauses,
           [&](const ClauseText &clause) { return clause.name != name; });
  sort(clauses);
  return StringRef(joinClauses(clauses)).ltrim().str();
}

void Comparison::compareClauses(const Op &op) {
  std::vector<ClauseText> found = lowered.clausesOf(op);
  auto *implied =
      find_if(MutableArrayRef(found), [&](const ClauseText &clause) {
        return clause.device == "none" &&
               is_contained(intent.impliedModes, clause.name);
      });
  std::vector<ClauseText> written = intent.clauses;
  if (implied != found.data() + found.size())
    written.push_back(*implied);
  std::set<std::string> names;
  for (const ClauseText &clause : concat<ClauseText>(written, found))
    names.insert(clause.name);
  for (const std::string &name : names)
    expect("the " + name + " clause", textOf(written, name),
           textOf(found, name));
  expect("the combination", intent.isCombined ? "combined" : "",
         op.property("combined").empty() ? "" : "combined");
}

void Comparison::compareOperands(const Intent &expected, const Op &op) {
  // Such a loop keeps its bounds in its blocks.
  if (!op.property("unstructured").empty())
    return;
  for (const auto &[group, text] : expected.operands)
    expect("the operand " + group, text,
           op.group(group).empty() ? "" : lowered.spell(op.group(group)[0]));
}

/// Whether a private copy may start with the constant `text`.
static bool isIdentity(StringRef keyword, StringRef text) {
  auto [digits, type] = text.split(" : ");
  if (keyword == "land" || keyword == "eqv")
    return digits == "true";
  if (keyword == "lor" || keyword == "neqv")
    return digits == "false";
  bool isExtreme = keyword == "max" || keyword == "min";
  double value = 0;
  // MLIR prints an infinity, and some other floats, as their bits.
  if (APInt bits; digits.consume_front("0x") && !digits.getAsInteger(16, bits))
    value = type == "f32" ? bits.zextOrTrunc(32).bitsToFloat()
                          : bits.zextOrTrunc(64).bitsToDouble();
  else if (!to_float(digits, value))
    return false;
  if (!isExtreme)
    return value == (keyword == "mul" ? 1 : keyword == "iand" ? -1 : 0);
  unsigned width = 32;
  type.drop_front().getAsInteger(10, width);
  double largest = type[0] == 'i' ? std::ldexp(1, width - 1) - 1
                   : width == 32  ? 3.4e38
                                  : 1.7e308;
  return keyword == "max" ? value <= -largest : value >= largest;
}

void Comparison::compareRecipe(const DataIntent &data, const Op &entry) {
  const Op *recipe = lowered.symbol(entry.property("recipe"));
  std::string written = data.clause->name().str() + "(" + data.designator + ")";
  if (!recipe)
    return expect("the recipe", written, "");
  const Block &init = recipe->regions[0][0];
  if (is_contained(init.ops.back().group("operands"), init.arguments[0]))
    report("takes the variable itself for its private copy", written,
           "a recipe whose init region yields its argument",
           Severity::WrongResult);
  if (data.reductionOperator.empty())
    return;

  StringRef keyword = keywordOf(*recipe, "reductionOperator");
  if (keyword != data.reductionOperator)
    return report("changes the operator of a reduction", data.reductionOperator,
                  keyword.str());
  // The first constant that is no subscript is the initial value.
  for (const Op &op : init.ops) {
    StringRef value = op.property("value");
    if (op.name != "arith.constant" || value.ends_with("index"))
      continue;
    if (!isIdentity(keyword, value))
      report("starts a " + keyword + " reduction from the wrong value", written,
             "the initial value " + value.str(), Severity::WrongResult);
    return;
  }
}

void Comparison::compareData(const DataIntent &data, const Op &entry) {
  const DataClause &clause = *data.clause;
  auto describe = [](StringRef op, StringRef keyword, bool isStructured) {
    return (op + (isStructured ? ", structured, for " : " for ") + keyword)
        .str();
  };
  expect("the " + clause.name() + " clause",
         describe(clause.entryOp, clause.keyword, clause.isStructured()),
         describe(entry.name, dataClauseOf(entry),
                  entry.property("structured") != "false"));
  if (clause.place == Place::Privatizing)
    compareRecipe(data, entry);
  else
    expect("the queue for the data", textOf(intent.clauses, "async"),
           textOf(lowered.clausesOf(entry), "async"));
  if (data.sections.empty())
    return;

  // Bounds count from zero, which stands for the subscript `startIdx`.
  std::string written, found;
  for (const Section &section : data.sections)
    written += "(" + section.lower + ":" + section.upper + ")";
  for (auto [section, value] : zip(data.sections, entry.group("bounds"))) {
    const Op &bounds = *lowered.definerOf(value);
    auto subscript = [&](StringRef group) {
      return lowered.spell(to_vector(concat<const ValueId>(
          bounds.group(group), bounds.group("startIdx"))));
    };
    bool startsAtFirst = section.lower.empty() &&
                         lowered.spell(bounds.group("lowerbound")) == "0";
    found += "(" + (startsAtFirst ? "" : subscript("lowerbound")) + ":" +
             (section.upper.empty() ? "" : subscript("upperbound")) + ")";
  }
  if (written != found)
    report("changes an array section", data.variable + written,
           data.variable + found);
}

void Comparison::compareExit(const DataIntent &data, const Op &entry,
                             const Op &construct) {
  auto describe = [&](StringRef name, const Op &op) {
    return (name + " for " + dataClauseOf(op) +
            (op.property("structured") == "false" ? "" : ", structured") +
            joinClauses(lowered.clausesOf(op)))
        .str();
  };
  SmallVector<std::string> found;
  bool isUndeclared = false;
  for (const Op *user : lowered.usersOf(entry.results[0])) {
    isUndeclared |= user->name == "acc.declare_exit";
    if (user->group("accVar").empty())
      continue;
    bool hasSameData = user->group("bounds") == entry.group("bounds") &&
                       (user->group("var").empty() ||
                        user->group("var") == entry.group("var"));
    found.push_back(
        describe(user->name, *user) + (hasSameData ? "" : ", with other data") +
        (lowered.follows(*user, construct) ? "" : ", out of place"));
  }
  const DataClause &clause = *data.clause;
  expect("the exit op for " + clause.name(),
         clause.exitOp.empty() ? "" : describe(clause.exitOp, entry),
         join(found, "; "));
  if (clause.place == Place::Declare && !clause.exitOp.empty())
    expect("the end", "acc.declare_exit for " + data.variable,
           isUndeclared ? "acc.declare_exit for " + data.variable : "");
}

void Comparison::compare(const Op &op) {
  if (intent.op.empty())
    return compareData(intent.data[0], op);
  compareClauses(op);
  compareOperands(intent, op);

  if (!intent.inner.empty())
    for (auto [expected, inner] : zip(intent.inner, op.regions[0][0].ops)) {
      expect("a statement", expected.op, inner.name);
      compareOperands(expected, inner);
    }

  for (const DataIntent &data : intent.data) {
    ArrayRef<ValueId> operands = op.group(data.clause->group());
    const ValueId *operand = find_if(operands, [&](ValueId each) {
      return lowered.variableOf(each) == data.variable;
    });
    const Op *entry =
        operand == operands.end() ? nullptr : lowered.definerOf(*operand);
    if (!entry || !entry->spec) {
      expect("the " + data.clause->name() + " clause", data.designator, "");
      continue;
    }
    compareData(data, *entry);
    compareExit(data, *entry, op);
  }
}

static StringRef opOf(const Intent &intent) {
  return intent.op.empty() ? intent.data[0].clause->entryOp
                           : StringRef(intent.op);
}

/// `index` counts the earlier intents that have the same op.
static std::vector<const Op *>
candidatesFor(const Lowered &lowered, const Intent &intent, unsigned index) {
  // An atomic update has the location of some earlier statement.
  if (intent.family == "atomic") {
    const Op *op = lowered.loneAtomic(intent.op, index);
    return op ? std::vector{op} : std::vector<const Op *>();
  }
  std::vector<const Op *> ops = lowered.opsAt(opOf(intent), intent.line);
  // An unstructured loop has that of its DO statement.
  return ops.empty() && intent.op == "acc.loop"
             ? lowered.opsAt(intent.op, intent.line + 1)
             : ops;
}

/// A directive may give several candidates: an allocatable in a module is
/// declared at the start, and again when it is allocated. One must be right.
static Verdict checkIntent(const Lowered &lowered, const Intent &intent,
                           unsigned index) {
  std::optional<Verdict> first;
  for (const Op *op : candidatesFor(lowered, intent, index)) {
    Comparison comparison{lowered, intent};
    comparison.compare(*op);
    if (comparison.verdict.faults.empty())
      return {};
    if (!first)
      first = std::move(comparison.verdict);
  }
  if (first)
    return *first;
  Comparison missing{lowered, intent};
  missing.expect("the op", opOf(intent).str(), "");
  return missing.verdict;
}

Verdict checkIntents(const Source &source, const Case &ir) {
  Lowered lowered(ir);
  SmallVector<StringRef> lines(split(source.text, '\n'));
  StringMap<unsigned> counts;
  Verdict verdict;
  for (const Intent &intent : source.intents) {
    Verdict own = checkIntent(lowered, intent, counts[intent.op]++);
    for (Fault &fault : own.faults)
      fault.detail = lines[intent.line - 1].trim().str() + "\n" + fault.detail;
    verdict.add(std::move(own));
  }
  return verdict;
}

} // namespace accfuzz::fortran
