/// The dialect's hand-written API is all exercised, or excused.

#include "generators/Generator.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/Api.h"
#include "support/Files.h"
#include "tests/unit/Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace accfuzz;
using llvm::StringRef;

static const llvm::StringSet<> &calledMethods() {
  static const llvm::StringSet<> called = [] {
    llvm::StringSet<> names;
    Session session(accDialect());
    session.calledMethods = &names;
    for (unsigned seed = 0; seed < 3000; ++seed) {
      Plan plan = Plan::of({"accessors", "queries", "builders"});
      plan.variant = seed;
      Verdict verdict =
          judge(session, generateCase(session.grammar, seed), plan);
      EXPECT_FALSE(verdict.failure) << verdict.failure.message;
      EXPECT_THAT(verdict.skips, testing::Each(testing::Not(
                                     testing::HasSubstr("this MLIR has no"))));
    }
    return names;
  }();
  return called;
}

static StringRef excuseFor(StringRef name) {
  if (isTrivialAccMethod(name))
    return "returns a constant string";
  if (name == "isPointerLikeType" || name == "isMappableType")
    return "asks about a type, and is one isa<>";
  if (name == "isGangWorkerVectorAllOne")
    return "is the body of isEffectivelySerial";
  return {};
}

TEST(AccApi, EveryMethodOfEveryOpIsCalled) {
  size_t methods = 0;
  for (const OpSpec &spec : accDialect().grammar->ops)
    for (const std::string &method : spec.methods) {
      ++methods;
      EXPECT_NE(calledMethods().contains(spec.name + "::" + method),
                !excuseFor(method).empty())
          << spec.name << "::" << method;
    }
  EXPECT_GT(methods, 200U);
}

TEST(AccApi, OnlyAMethodThatNoCheckKnowsGetsANote) {
  EXPECT_THAT(accDialect().notes, testing::IsEmpty());
  Grammar renamed;
  renamed.ops.push_back(
      {.name = "acc.loop", .methods = {"hasSeq", "hasSeqClause"}});
  EXPECT_THAT(
      uncheckedAccMethods(renamed),
      testing::ElementsAre(testing::HasSubstr("hasSeqClause of acc.loop")));
}

TEST(AccApi, ACallThatDoesNotCompileIsDropped) {
  mlir::Operation *op = nullptr;
  int ran = 0;
  ACCFUZZ_IF_DECLARED(op, noSuchFunction(op), ran += noSuchFunction(op));
  ACCFUZZ_IF_DECLARED(op, op->noSuchMethod(), ran += op->noSuchMethod());
  ACCFUZZ_IF_DECLARED(op, getVar(op), ++ran);
  EXPECT_EQ(ran, 1);
}

TEST(AccApi, EveryFreeFunctionIsCalled) {
  std::string header = cantFail(readFile(ACCFUZZ_OPENACC_HEADER));
  llvm::Regex declaration("^([a-z][^(]* )?((get|is)[A-Za-z]*)\\(");
  size_t functions = 0;
  for (StringRef line : llvm::split(header, '\n')) {
    llvm::SmallVector<StringRef> groups;
    if (!declaration.match(line, &groups))
      continue;
    ++functions;
    std::string suffix = "::acc::" + groups[2].str();
    bool isCalled = llvm::any_of(calledMethods().keys(), [&](StringRef name) {
      return name.ends_with(suffix);
    });
    EXPECT_NE(isCalled, !excuseFor(groups[2]).empty()) << groups[2].str();
  }
  EXPECT_GT(functions, 20U);
}
