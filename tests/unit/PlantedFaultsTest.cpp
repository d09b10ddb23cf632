/// Each oracle can fail, from generated input alone, and fails for no other
/// reason.

#include "fuzzers/Properties.h"
#include "tests/unit/Support.h"
#include <rapidcheck.h>

using namespace accfuzz;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

struct Planting {
  const char *fault, *target, *signature;
  Severity severity;
  Reach reach = Reach::Builders;
};

std::ostream &operator<<(std::ostream &out, const Planting &planting) {
  return out << planting.fault;
}

// NOLINTNEXTLINE(misc-multiple-inheritance): how GoogleTest adds a parameter.
struct Planted : PlantedTest, testing::WithParamInterface<Planting> {
  Verdict fuzz(const Target &target, unsigned count) {
    TargetRunner runner(session, target);
    Verdict all;
    for (unsigned seed = 0; seed < count; ++seed)
      all.add(runner.run(randomInput(session.grammar, target.input, seed)));
    return all;
  }
};

} // namespace

TEST_P(Planted, IsFoundOnceByItsTarget) {
  const Planting &planting = GetParam();
  planted::switchOn(planting.fault);
  Verdict verdict = fuzz(*findTarget(planting.target), 4000);
  EXPECT_FALSE(verdict.failure);
  ASSERT_THAT(signaturesOf(verdict), ElementsAre(planting.signature));
  EXPECT_EQ(verdict.faults[0].severity, planting.severity);
  EXPECT_EQ(verdict.faults[0].reach, planting.reach);
}

INSTANTIATE_TEST_SUITE_P(
    Faults, Planted,
    testing::Values(
        Planting{"needs-comma", "roundtrip",
                 "custom<Queue>: prints what does not parse: expected ','",
                 Severity::Unparsable},
        Planting{"drops-keywords", "roundtrip",
                 "custom<Queue>: drops the keyword-only device types",
                 Severity::LostMeaning},
        Planting{"reverses-operands", "roundtrip",
                 "custom<Queue>: changes the arguments", Severity::LostMeaning},
        Planting{"empty-array", "roundtrip",
                 "custom<Queue>: turns an absent array into an empty one",
                 Severity::Cosmetic},
        Planting{"unsteady-printer", "roundtrip",
                 "custom<Label>: prints other text the second time",
                 Severity::Cosmetic},
        Planting{"printer-assertion", "roundtrip",
                 "planted::printQueue: crashes", Severity::Crash},
        Planting{"attribute-printer", "generic",
                 "#planted.width: changes its parameters",
                 Severity::LostMeaning},
        Planting{"old-bytecode", "bytecode",
                 "#planted.level: changes its parameters",
                 Severity::LostMeaning},
        Planting{"misreads-none", "spelling",
                 "custom<Queue>: changes the arguments' device types",
                 Severity::LostMeaning},
        Planting{"getter", "accessors",
                 "getAsyncValue: returns the wrong answer",
                 Severity::WrongResult},
        Planting{"query", "accessors", "getCondition: returns the wrong answer",
                 Severity::WrongResult},
        Planting{"helper", "builders",
                 "addAsyncOnly: builds another op than was meant",
                 Severity::LostMeaning},
        Planting{"moves-builder", "builders", "createScope: moves the builder",
                 Severity::WrongResult},
        Planting{"stray-op", "builders",
                 "createScope: puts ops in the wrong place",
                 Severity::WrongResult},
        Planting{"verifier-signal", "verifier", "planted::verifyQueue: crashes",
                 Severity::Crash, Reach::MalformedIr},
        Planting{"lax-verifier", "verifier",
                 "verifier: accepts operands without one device type each",
                 Severity::Invalid, Reach::MalformedIr},
        Planting{"asymmetric", "symmetry",
                 "planted::verifyQueue: treats device types differently",
                 Severity::Invalid, Reach::MalformedIr}));

TEST_F(Planted, WithNoFaultNoTargetFindsOne) {
  for (const Target &target : allTargets()) {
    // Programs are made of acc ops, which have faults of their own.
    if (target.input == InputKind::Program)
      continue;
    Verdict verdict = fuzz(target, 2000);
    EXPECT_THAT(signaturesOf(verdict), IsEmpty()) << target.name.str();
    EXPECT_FALSE(verdict.failure) << target.name.str();
  }
}

TEST_F(Planted, EveryOracleHasATarget) {
  for (const Oracle &oracle : allOracles())
    EXPECT_TRUE(findTarget(oracle.name) ||
                llvm::any_of(allTargets(),
                             [&](const Target &target) {
                               return llvm::is_contained(target.oracles,
                                                         oracle.name);
                             }))
        << oracle.name.str();
}

TEST_F(Planted, AMismatchNamesTheOpTheMemberAndBothSides) {
  planted::switchOn("drops-keywords");
  Verdict verdict = judge(session,
                          inFunction(queued("fence", 1,
                                            "asyncOnly = " + devices({"host"}) +
                                                ", asyncOperandsDeviceType = " +
                                                devices({"none"}))),
                          Plan::of({"custom"}));
  ASSERT_EQ(verdict.faults.size(), 1U);
  EXPECT_EQ(verdict.faults[0].detail,
            "planted.fence: asyncOnly was [#acc.device_type<host>] and is now "
            "absent");
}

TEST_F(Planted, NeitherAParseErrorNorAnEmptyArrayHidesARealDifference) {
  planted::switchOn("needs-comma,empty-array,reverses-operands");
  std::string text = inFunction(
      queued("launch", 0, "asyncOnly = " + devices({"host"})) +
      queued("launch", 2,
             "asyncOperandsDeviceType = " + devices({"none", "host"})));
  EXPECT_THAT(
      signaturesOf(judge(session, text, Plan::of({"custom"}))),
      ElementsAre("custom<Queue>: changes the arguments",
                  "custom<Queue>: prints what does not parse: expected ','",
                  "custom<Queue>: turns an absent array into an empty one"));
}

TEST_F(Planted, OneFaultOnTwoOpsHasOneSignature) {
  planted::switchOn("needs-comma");
  Verdict verdict = fuzz(*findTarget("roundtrip"), 300);
  ASSERT_EQ(verdict.faults.size(), 2U);
  EXPECT_NE(verdict.faults[0].op, verdict.faults[1].op);
  EXPECT_EQ(verdict.faults[0].signature(), verdict.faults[1].signature());
}

TEST_F(Planted, AFaultBesideADefectIsNotBlamedOnTheVerifier) {
  planted::switchOn("lax-verifier,needs-comma");
  std::string text = inFunction(
      queued("launch", 0, "asyncOnly = " + devices({"host"})) +
      queued("fence", 1,
             "asyncOperandsDeviceType = " + devices({"none", "host"})));
  EXPECT_THAT(
      signaturesOf(judge(session, text, Plan::of({"custom"}))),
      ElementsAre("custom<Queue>: prints what does not parse: expected ','",
                  "verifier: accepts operands without one device type each"));
}

TEST_F(Planted, AFaultInTheVeryShapeThatIsSteppedAroundIsStillFound) {
  const Target &target = *findTarget("roundtrip");
  TargetRunner runner(session, target);
  planted::switchOn("needs-comma");
  runner.stepAround(fuzz(target, 100).blockingShapes);

  planted::switchOn("needs-comma,printer-assertion");
  std::map<std::string, unsigned> hits;
  for (unsigned seed = 0; seed < 10000; ++seed)
    for (const Fault &fault :
         runner.run(randomInput(session.grammar, target.input, seed)).faults)
      ++hits[fault.culprit];
  EXPECT_GT(hits["planted::printQueue"], 0U);
  EXPECT_LT(hits["custom<Queue>"], 500U);
}

TEST_F(Planted, APropertyShrinksItsFailureAndReplaysFromItsSeed) {
  auto check = [&](const llvm::StringSet<> &known) {
    std::ostringstream report;
    rc::detail::TestParams parameters{.seed = 7, .maxSuccess = 300};
    rc::detail::printResultMessage(
        rc::detail::checkTestable(
            [&] { assertNoNewFault(session, *findTarget("roundtrip"), known); },
            rc::detail::TestMetadata(), parameters),
        report);
    return report.str();
  };
  EXPECT_THAT(check({}), HasSubstr("OK, passed 300"));
  planted::switchOn("drops-keywords");
  std::string report = check({});
  EXPECT_THAT(report,
              HasSubstr("custom<Queue>: drops the keyword-only device types"));
  EXPECT_EQ(llvm::StringRef(report).count("\"planted."), 1U) << report;
  EXPECT_EQ(check({}), report);
  EXPECT_THAT(check({"custom<Queue>: drops the keyword-only device types"}),
              HasSubstr("OK"));
}
