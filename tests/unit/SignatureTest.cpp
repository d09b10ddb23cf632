#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"
#include "tests/unit/Support.h"
#include "triage/Examiner.h"

using namespace accfuzz;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

struct Signature : PlantedTest {
  std::set<std::string> of(const char *fault, const std::string &op) {
    planted::switchOn(fault);
    Examiner examiner{session, {0.3, peakMegabytes() + 300}};
    if (std::string(fault) == "memory")
      examiner.limits.seconds = 20;
    return signaturesOf(examiner.judge(inFunction(op), {}));
  }
};

} // namespace

TEST_F(Signature, AHangIsNamedAfterWhatNeverReturns) {
  for (const char *op : {"planted.launch nowait", "planted.launch async nowait",
                         "planted.fence nowait"})
    EXPECT_THAT(of("hang", op), ElementsAre("planted::spin: hangs"));
}

TEST_F(Signature, OutOfMemoryIsNotAHang) {
  EXPECT_THAT(of("memory", "planted.launch nowait"),
              ElementsAre("planted::hoard: runs out of memory"));
}

TEST_F(Signature, AStackOverflowIsNamedAfterItsCycle) {
  EXPECT_THAT(of("recursion", "planted.launch nowait"),
              ElementsAre("planted::descend: crashes"));
  EXPECT_THAT(
      of("recursion", "planted.scope { planted.fence nowait\n planted.end }"),
      ElementsAre("planted::descend: crashes"));
}

TEST_F(Signature, ALongCycleHasOneNameWhereverItEnds) {
  std::string op = "planted.launch nowait";
  for (int depth = 0; depth < 4; ++depth) {
    EXPECT_THAT(of("long-recursion", op),
                ElementsAre("planted::first: crashes"));
    op = "planted.scope {" + op + "\n planted.end }";
  }
}

TEST_F(Signature, ACallThroughAWildPointerIsNamedAfterTheCaller) {
  EXPECT_THAT(of("wild-call", "planted.launch nowait"),
              ElementsAre("planted::callWildly: crashes"));
}

TEST_F(Signature, ACrashIsNotBlamedOnTheEnclosingOp) {
  EXPECT_THAT(of("parser-signal",
                 "planted.scope { planted.launch label(1)\n planted.end }"),
              ElementsAre("planted::parseLabel: crashes"));
}

TEST_F(Signature, ASanitizerReportIsACrash) {
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "needs the asan preset";
  EXPECT_THAT(of("overread", "planted.launch nowait"),
              ElementsAre("planted::overread: crashes"));
}

TEST_F(Signature, AProcessThatEndsIsAnErrorForItsInputAlone) {
  planted::switchOn("exit");
  std::string fine = inFunction("planted.launch"),
              fatal = inFunction("planted.launch nowait");
  std::vector<std::string> outcomes;
  for (const Verdict &verdict :
       Examiner{session}.judgeEach({{&fine, {}}, {&fatal, {}}, {&fine, {}}}))
    outcomes.push_back(verdict.failure ? verdict.failure.message : "ok");
  EXPECT_THAT(outcomes, ElementsAre("ok", HasSubstr("exit status 3"), "ok"));
}

TEST_F(Signature, ACrashInOurOwnCodeIsNoFinding) {
  Verdict verdict =
      attempt(Action::Read, {}, [&] { return runOracles(Subject{}, {}); });
  EXPECT_TRUE(verdict.faults.empty());
  EXPECT_TRUE(verdict.failure);
}

TEST(FunctionNames, LoseWhatDiffersBetweenBuilds) {
  EXPECT_EQ(
      plainFunctionName(
          "llvm::LogicalResult check<a::B<int>, 3>(a::B<int>, char const*)"),
      "check");
  EXPECT_EQ(plainFunctionName("(anonymous namespace)::M<int>::get(int) const"),
            "M::get");
  EXPECT_EQ(plainFunctionName("parse(P&)::$_0::operator()() const"), "parse");
  EXPECT_EQ(plainFunctionName("decltype (new (0) A(f<B>())) std::make<A>(A*)"),
            "std::make");
  EXPECT_EQ(plainFunctionName("decltype(auto) llvm::cast<A, B>(B&)"),
            "llvm::cast");
}

TEST(Diagnostics, LoseWhatDiffersBetweenInputs) {
  EXPECT_EQ(generalize("custom op 'a.b' 12 operands present, but expected 1"),
            "N operands present");
  EXPECT_EQ(generalize("'a.b' op type 'i32' is not allowed"),
            "type '_' is not allowed");
  EXPECT_EQ(generalize("use of value '%0'"), "use of value '_'");
  EXPECT_EQ(generalize("invalid properties {a = 1 : i32} for op a.b: size 3"),
            "invalid properties for op a.b");
  EXPECT_NE(generalize("expected ','"), generalize("expected ')'"));
}
