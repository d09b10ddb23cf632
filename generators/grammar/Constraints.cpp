/// Evaluates ODS's type predicates, which are C++, on the type pool.

#include "generators/grammar/Types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace llvm;

namespace accfuzz {
namespace {

/// A call to a dialect's own function can only be guessed at.
enum Answer { No, Unlikely, Likely, Yes };

/// For each type of the pool: the type that the predicate tests, or null.
using Subjects = std::vector<const TypeInfo *>;
using Answers = std::vector<Answer>;

struct Evaluator {
  ArrayRef<TypeInfo> pool;

  Answers evaluate(StringRef code, const Subjects &subjects) const;
  Answers evaluateTest(StringRef test, const Subjects &subjects) const;
  Subjects subjectsOf(StringRef code, Subjects subjects) const;
  bool isA(const TypeInfo &type, StringRef qualified) const;
};

} // namespace

/// Splits at each `separator` outside brackets.
static SmallVector<StringRef> splitOutside(StringRef code,
                                           StringRef separator) {
  SmallVector<StringRef> parts;
  int depth = 0;
  size_t start = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    depth += (code[i] == '(' || code[i] == '{');
    depth -= (code[i] == ')' || code[i] == '}');
    if (depth < 0)
      return {};
    if (depth == 0 && code.substr(i).starts_with(separator)) {
      parts.push_back(code.slice(start, i));
      start = i + separator.size();
    }
  }
  parts.push_back(code.substr(start));
  return parts;
}

static StringRef unqualified(StringRef name) {
  return name.substr(name.rfind(':') + 1).trim();
}

static Answer yesOrNo(bool isTrue) { return isTrue ? Yes : No; }

/// A test of a shape, such as `getRank() == 2`; nothing if `test` is none.
static std::optional<Answer> answerOnShape(StringRef test,
                                           const TypeInfo &type) {
  const auto &shape = type.shape;
  bool isStatic = shape && all_of(*shape, [](int64_t n) { return n >= 0; });
  if (test.ends_with("hasRank()"))
    return yesOrNo(shape.has_value());
  if (test.ends_with("hasStaticShape()"))
    return yesOrNo(isStatic);
  if (test.contains("Scalable"))
    return No;

  bool isRank = test.contains(".getRank()");
  if (!isRank && !test.contains(".getNumElements()"))
    return std::nullopt;
  auto [relation, number] = test.rsplit(')').second.trim().split(' ');
  int64_t limit = 0;
  if (number.trim().getAsInteger(10, limit))
    return std::nullopt;
  if (isRank ? !shape : !isStatic)
    return No;
  int64_t value = isRank ? std::ssize(*shape)
                         : std::accumulate(shape->begin(), shape->end(),
                                           int64_t{1}, std::multiplies());
  if (relation == "!=")
    return yesOrNo(value != limit);
  return yesOrNo(relation.contains(value < limit   ? '<'
                                   : value > limit ? '>'
                                                   : '='));
}

/// Whether a function's name has a word for the type, as `isCompatibleVector`
/// has for a `VectorType`, and `isRefOfArray` for a `!x.ref<…>`.
static bool mentions(StringRef function, const TypeInfo &type) {
  StringRef text = type.text;
  StringRef mnemonic = text.split('<').first.split('.').second;
  if (mnemonic.size() > 2 && function.contains_insensitive(mnemonic))
    return true;
  return any_of(type.classes, [&](StringRef name) {
    return name.consume_back("Type") && !name.empty() &&
           function.contains_insensitive(name);
  });
}

/// Whether nearly every dialect takes the type.
static bool isCommonScalar(const TypeInfo &type) {
  return type.is("isSignlessInteger()") || type.is("FloatType");
}

/// A dialect may have an `IntegerType` of its own beside MLIR's.
bool Evaluator::isA(const TypeInfo &type, StringRef qualified) const {
  StringRef name = unqualified(qualified);
  if (!type.is(name))
    return false;
  auto isOwn = [&](const TypeInfo &each) {
    return each.text[0] == '!' && each.classes[0] == name;
  };
  auto isBuiltin = [&](const TypeInfo &each) {
    return each.text[0] != '!' && each.is(name);
  };
  if (none_of(pool, isOwn) || none_of(pool, isBuiltin))
    return true;
  return isBuiltin(type) == qualified.trim().ends_with(("mlir::" + name).str());
}

/// Follows each `getElementType` in `code`.
Subjects Evaluator::subjectsOf(StringRef code, Subjects subjects) const {
  for (size_t steps = code.count("getElementType"); steps > 0; --steps)
    for (const TypeInfo *&subject : subjects) {
      if (!subject || (code.contains("OrSelf") && !subject->is("ShapedType")))
        continue;
      const TypeInfo *element = find_if(pool, [&](const TypeInfo &type) {
        return type.text == subject->element;
      });
      subject = element == pool.end() ? nullptr : element;
    }
  return subjects;
}

Answers Evaluator::evaluateTest(StringRef test, const Subjects &outer) const {
  // [](Type element) { return …; }(…)
  if (test.starts_with("[")) {
    auto [lambda, argument] = test.rsplit('}');
    return evaluate(lambda.split("return").second.rsplit(';').first,
                    subjectsOf(argument, outer));
  }

  Subjects subjects = subjectsOf(test, outer);
  StringRef callee = test.split('(').first, method = test.rsplit('.').second;
  SmallVector<StringRef> classes;
  if (callee.contains("isa<") || callee.contains("hasTrait<"))
    callee.split('<').second.rsplit('>').first.split(classes, ',');
  else if (any_of(pool, [&](auto &type) { return type.is(method); }) ||
           method.contains("Integer(") || method.starts_with("isF") ||
           method.starts_with("isBF"))
    classes.push_back(method);

  bool isCall = all_of(unqualified(callee),
                       [](char c) { return isAlnum(c) || c == '_'; }) &&
                test.ends_with(")");
  StringRef function = unqualified(callee);
  StringRef owner = unqualified(callee.rsplit("::").first);
  bool namesTypes =
      isCall && classes.empty() && any_of(pool, [&](const TypeInfo &type) {
        return mentions(function, type);
      });
  auto answer = [&](const TypeInfo &type) {
    if (test == "true" || test == "false")
      return yesOrNo(test == "true");
    if (!classes.empty())
      return yesOrNo(
          any_of(classes, [&](StringRef name) { return isA(type, name); }));
    if (std::optional<Answer> known = answerOnShape(test, type))
      return *known;
    if (!isCall)
      return Likely;
    bool isOwn =
        StringRef(type.text).starts_with_insensitive(("!" + owner + ".").str());
    bool seemsSo =
        namesTypes ? mentions(function, type) : isCommonScalar(type) || isOwn;
    bool isSimple = !type.shape || type.shape->size() < 2;
    return seemsSo && isSimple ? Likely : Unlikely;
  };
  Answers answers;
  for (const TypeInfo *subject : subjects)
    answers.push_back(subject ? answer(*subject) : yesOrNo(test == "true"));
  return answers;
}

Answers Evaluator::evaluate(StringRef code, const Subjects &subjects) const {
  code = code.trim();
  for (StringRef connective : {"||", "&&"}) {
    SmallVector<StringRef> parts = splitOutside(code, connective);
    if (parts.size() < 2)
      continue;
    bool isOr = connective == "||";
    Answers all(subjects.size(), yesOrNo(!isOr));
    for (StringRef part : parts) {
      Answers term = evaluate(part, subjects);
      for (auto [sum, one] : zip(all, term))
        sum = isOr ? std::max(sum, one) : std::min(sum, one);
    }
    return all;
  }
  if (code.consume_front("!")) {
    Answers answers = evaluate(code, subjects);
    for (Answer &answer : answers)
      answer = static_cast<Answer>(Yes - answer);
    return answers;
  }
  if (code.starts_with("(") && code.ends_with(")"))
    return evaluate(code.drop_front().drop_back(), subjects);
  return evaluateTest(code, subjects);
}

TypeConstraint TypeConstraint::evaluate(StringRef condition,
                                        ArrayRef<TypeInfo> pool) {
  Subjects all;
  append_range(all, make_pointer_range(pool));
  Answers answers = Evaluator{pool}.evaluate(condition, all);
  TypeConstraint allowed;
  for (auto [type, answer] : zip(all, answers))
    if (answer != No)
      (answer == Unlikely || type->isRare ? allowed.unlikelyTypes
                                          : allowed.types)
          .push_back(type);
  if (allowed.types.empty())
    std::swap(allowed.types, allowed.unlikelyTypes);
  return allowed;
}

} // namespace accfuzz
