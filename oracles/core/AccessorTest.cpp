#include "oracles/core/AccessorTest.h"

#include "generators/case/Clauses.h"
#include "support/Guard.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <absl/strings/str_replace.h>

using namespace mlir;

namespace accfuzz {

ValueList OpUnderTest::values(ArrayRef<ValueId> ids) const {
  ValueList result;
  for (ValueId id : ids)
    result.push_back(value(id));
  return result;
}

Value OpUnderTest::operand(StringRef group) const {
  ArrayRef<ValueId> ids = intent.group(group);
  return ids.empty() ? Value() : value(ids[0]);
}

Attribute OpUnderTest::property(StringRef name) const {
  StringRef text = intent.property(name);
  return text.empty() ? Attribute() : subject.session->attribute(text);
}

namespace {

struct CppWriter {
  Operation *op;
  Session &session;

  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::optional<int64_t> number) const {
    return number ? "int64_t(" + std::to_string(*number) + ")" : "std::nullopt";
  }
  std::string operator()(Value value) const {
    for (OpOperand &operand : op->getOpOperands())
      if (operand.get() == value)
        return "op->getOperand(" + std::to_string(operand.getOperandNumber()) +
               ")";
    if (!value)
      return "Value()";
    return value.getDefiningOp() == op ? "op->getResult(0)"
                                       : "/*another value*/";
  }
  std::string operator()(const ValueList &values) const {
    return "SmallVector<Value>({" +
           llvm::join(llvm::map_range(values, *this), ", ") + "})";
  }
  std::string operator()(Attribute attribute) const {
    return attribute ? parsed("parseAttribute", session.textOf(attribute))
                     : "Attribute()";
  }
  std::string operator()(Type type) const {
    return type ? parsed("parseType", session.textOf(type)) : "Type()";
  }
  static std::string parsed(const std::string &function, StringRef text) {
    return function + "(" + cppLiteral(text) + ", &context)";
  }
};

} // namespace

std::string OpUnderTest::cppFor(const Answer &answer) const {
  return std::visit(CppWriter{op, *subject.session}, answer);
}

void OpUnderTest::noteCall(StringRef method) const {
  if (llvm::StringSet<> *called = subject.session->calledMethods)
    called->insert(intent.name + "::" + method.str());
}

void OpUnderTest::report(Verdict found, const std::string &statements) {
  size_t earlier = 0;
  for (auto [other, built] : subject.ops) {
    if (other == &intent)
      break;
    earlier += other->name == intent.name;
  }
  for (Fault &fault : found.faults) {
    fault.op = intent.name;
    fault.action = Action::CallApi;
    fault.argument = llvm::formatv("SmallVector<{0}> ops;\n"
                                   "module->walk<WalkOrder::PreOrder>([&]({0} "
                                   "op) {{ ops.push_back(op); });\n"
                                   "auto op = ops[{1}];\n{2}",
                                   StringRef(intent.spec->className).ltrim(':'),
                                   earlier, statements);
  }
  verdict.add(std::move(found));
}

bool AccessorTest::expect(const Question &question,
                          const std::optional<Answer> &expected,
                          function_ref<Answer()> ask) {
  noteCall(question.method);
  Answer actual;
  std::optional<Crash> crash = guarded([&] { actual = ask(); });
  if (!crash && (!expected || actual == *expected))
    return true;

  std::string call = absl::StrReplaceAll(question.code.str(),
                                         {{"$0", question.arguments.str()}});
  std::string culprit = question.method.str();
  if (question.isPerOp)
    culprit.insert(
        0, StringRef(intent.spec->className).rsplit("::").second.str() + "::");
  std::string statement =
      expected ? "EXPECT_EQ(" + call + ", " + cppFor(*expected) + ");"
               : "(void)" + call + ";";
  if (crash) {
    // The stack gives the name that the same crash has inside a pass.
    bool isNamed = !crash->stack.culprit().empty();
    report(verdictOf(*crash, Action::CallApi, {}, isNamed ? "" : culprit),
           statement);
    return false;
  }
  std::string before = cppFor(*expected), after = cppFor(actual);
  report(
      Verdict::of({.severity = Severity::WrongResult,
                   .culprit = culprit,
                   .symptom = "returns the wrong answer",
                   .detail = call + " should be " + before + " and is " + after,
                   .member = call,
                   .before = before,
                   .after = after}),
      statement);
  return false;
}

Verdict testEachOp(const Subject &subject, void (*calls)(AccessorTest &),
                   const std::string &oracle) {
  Verdict verdict =
      Verdict::inapplicable(oracle + ": no op of the dialect to ask");
  for (auto [intent, op] : subject.ops) {
    AccessorTest test(subject, *intent, op, verdict);
    if (intent->spec && hasWrongArity(*intent)) {
      verdict.add(Verdict::skipped(oracle + ": an op lacks its own operands"));
    } else if (intent->spec && calls) {
      verdict.whyUnchecked.clear();
      calls(test);
    }
  }
  return verdict;
}

} // namespace accfuzz
