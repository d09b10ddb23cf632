#include "fuzzers/Target.h"
#include "oracles/acc/Acc.h"
#include "oracles/core/PassRules.h"
#include "tests/unit/Support.h"
#include "triage/classify/Naming.h"

using namespace accfuzz;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

struct Passes : PlantedTest {
  Verdict check(const char *fault, std::vector<std::string> passes) {
    planted::switchOn(fault);
    Plan plan = Plan::of({"passes"});
    plan.passes = std::move(passes);
    Verdict verdict = Examiner{session}.judge(input, plan);
    for (Fault &found : verdict.faults) {
      found.input = found.inputOr(input);
      found = nameFault({session}, found);
    }
    return verdict;
  }

  std::string input = R"(func.func @f(%a: i32, %b: i32, %cell: memref<i32>) {
    %sum = arith.addi %a, %b : i32
    %again = arith.addi %a, %b : i32
    %product = arith.muli %sum, %again : i32
    %difference = arith.subi %product, %b : i32
    memref.store %difference, %cell[] : memref<i32>
    return
  })";
};

} // namespace

TEST_F(Passes, ASoundPassGivesNoFinding) {
  Verdict verdict =
      check("", {"planted-commute{eager=true}", "cse", "canonicalize"});
  EXPECT_THAT(signaturesOf(verdict), IsEmpty());
  EXPECT_THAT(verdict.skips, IsEmpty());
}

TEST_F(Passes, EachWayToGoWrongIsCaught) {
  EXPECT_THAT(
      signaturesOf(check("pass-wrong", {"planted-commute{eager=true}"})),
      ElementsAre("planted-commute: changes the result"));
  EXPECT_THAT(signaturesOf(check("pass-invalid", {"planted-commute"})),
              ElementsAre("planted-commute: makes invalid IR"));
  EXPECT_THAT(signaturesOf(check("pass-crash", {"planted-commute"})),
              ElementsAre("planted::Commute::runOnOperation: crashes"));
  EXPECT_THAT(signaturesOf(check("pass-complains", {"planted-commute"})),
              ElementsAre("planted-commute: reports an error and succeeds"));
}

TEST_F(Passes, APassThatDeclinesIsCountedAndNoFinding) {
  Verdict verdict = check("pass-declines", {"planted-commute"});
  EXPECT_THAT(signaturesOf(verdict), IsEmpty());
  EXPECT_THAT(verdict.skips, ElementsAre("passes: planted-commute declines"));
}

TEST_F(Passes, TheFirstPassThatGoesWrongIsBlamedAloneWithTheOptionsItNeeds) {
  Verdict verdict =
      check("pass-wrong", {"cse", "planted-commute{eager=true}", "sccp"});
  ASSERT_EQ(verdict.faults.size(), 1U);
  EXPECT_EQ(verdict.faults[0].pass, "planted-commute{eager=true}");
  EXPECT_THAT(verdict.faults[0].input, HasSubstr("arith.subi"));
  EXPECT_THAT(verdict.faults[0].input, testing::Not(HasSubstr("arith.addi")));
  EXPECT_EQ(
      check("pass-invalid", {"planted-commute{eager=true}"}).faults.at(0).pass,
      "planted-commute");
}

TEST_F(Passes, UndefinedBehaviourIsNeverCompared) {
  input = R"(func.func @f(%a: i32) -> i32 {
    %cell = memref.alloca() : memref<i32>
    %unset = memref.load %cell[] : memref<i32>
    %difference = arith.subi %unset, %a : i32
    return %difference : i32
  })";
  Verdict verdict = check("pass-wrong", {"planted-commute{eager=true}"});
  EXPECT_THAT(signaturesOf(verdict), IsEmpty());
  EXPECT_THAT(verdict.skips, ElementsAre(HasSubstr("undefined behaviour")));
}

TEST_F(Passes, GeneratedProgramsShowAWrongResult) {
  planted::switchOn("pass-wrong");
  TargetRunner runner(session, *findTarget("passes"));
  Verdict verdict;
  for (unsigned seed = 0;
       seed < 500 && !verdict.find("planted-commute: changes the result");
       ++seed)
    verdict =
        runner.run(randomInput(session.grammar, InputKind::Program, seed));
  EXPECT_TRUE(verdict.find("planted-commute: changes the result"));
}

TEST(PassRegistry, GivesEveryAccPassAndItsOptions) {
  Session session(accDialect());
  std::set<std::string> passes;
  for (unsigned seed = 1; seed < 3000; ++seed)
    for (const std::string &pass :
         generatePipeline(session, Choices::fromSeed(seed)))
      passes.insert(pass);
  for (const std::string &pass : passes)
    EXPECT_EQ(session.findPassError(pass), "");
  EXPECT_THAT(
      passes,
      testing::IsSupersetOf(
          {"acc-implicit-declare", "acc-implicit-routine{device-type=radeon}",
           "acc-loop-tiling{default-tile-size=3}",
           "acc-specialize-for-host{enable-host-fallback=true}",
           "convert-openacc-to-scf", "offload-livein-value-canonicalization",
           "inline", "symbol-dce"}));
  EXPECT_THAT(session.findPassError("frob"), HasSubstr("no pass named 'frob'"));
  EXPECT_THAT(session.findPassError("cse{"), HasSubstr("closing brace"));
}

TEST(Pipelines, EachPassCanBeScheduled) {
  Session session(accDialect());
  std::set<std::string> passes;
  for (unsigned seed = 1; seed < 2000; ++seed)
    for (const std::string &pass :
         generatePipeline(session, Choices::fromSeed(seed)))
      if (!llvm::StringRef(pass).contains('{'))
        passes.insert(pass);
  EXPECT_GE(passes.size(), 14U);
  for (const std::string &pass : passes)
    EXPECT_TRUE(judge(session, "func.func @f() { return }",
                      Plan::toShow("passes", pass))
                    .hasRunPass)
        << pass;
}
