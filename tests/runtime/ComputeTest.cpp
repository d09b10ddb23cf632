/// Gangs, loops, private variables and atomics, with results worked out from
/// OpenACC 3.3.

#include "tests/runtime/Example.h"

namespace accfuzz::test {
namespace {

using testing::Contains;
using testing::StartsWith;

const std::string sumClause =
    "%r = acc.reduction varPtr(%s : !S) recipe(@sum) -> !S\n";

TEST(Gangs, EachRunsTheCodeOutsideLoops) {
  Execution execution = runExample(sumClause + R"(
    acc.parallel num_gangs({%c3 : index, %c2 : index}) reduction(%r : !S) {
      INC(%r) acc.yield })");
  EXPECT_EQ(outcome(execution), "1, 2, 3, 4, 16");
  EXPECT_TRUE(execution.gangRedundantEffects);
  EXPECT_FALSE(execution.dependsOnLaunch);
}

TEST(Gangs, AnOpenLaunchSizeThatMattersIsFlagged) {
  Execution execution = runExample(
      sumClause + "acc.parallel reduction(%r : !S) { INC(%r) acc.yield }");
  EXPECT_EQ(outcome(execution), "1, 2, 3, 4, 11");
  EXPECT_TRUE(execution.dependsOnLaunch);
}

TEST(Gangs, ShareOutAGangLoopButNotASeqLoop) {
  auto loop = [](const std::string &level, const std::string &mode) {
    return outcome("acc.parallel num_gangs({%c3 : index}) { acc.loop " + level +
                   " EACH_I { BUMP(%a, %i) acc.yield } " + mode +
                   " acc.yield }");
  };
  EXPECT_EQ(loop("gang", "INDEPENDENT"), "11, 12, 13, 14, 10");
  EXPECT_EQ(loop("", "INDEPENDENT"), "11, 12, 13, 14, 10");
  EXPECT_THAT(loop("", "SEQ"), isUndefined("race"));
  EXPECT_THAT(loop("gang({dim=%c2 : index})", "INDEPENDENT"),
              isUndefined("race"));
  EXPECT_THAT(loop("vector", "INDEPENDENT"), StartsWith("unsupported"));
}

TEST(Loops, CountTheirIterationsExactly) {
  struct Case {
    int lower, upper, step;
    bool inclusive;
    int count;
  };
  for (auto [lower, upper, step, inclusive, count] :
       {Case{0, 7, 3, false, 3}, Case{0, 6, 3, false, 2},
        Case{0, 6, 3, true, 3}, Case{6, 2, -1, true, 5},
        Case{6, 2, -3, false, 2}, Case{3, 3, 1, false, 0},
        Case{3, 3, -1, true, 1}, Case{5, 0, 1, true, 0},
        Case{-128, 127, 1, true, 256}, Case{120, 127, 5, true, 2}}) {
    auto constant = [](const char *name, int value) {
      return name + (" = arith.constant " + std::to_string(value)) + " : i8\n";
    };
    EXPECT_EQ(outcome(constant("%l", lower) + constant("%u", upper) +
                      constant("%by", step) + R"(
      acc.loop control(%i : i8) = (%l : i8) to (%u : i8) step (%by : i8) {
        INC(%s) acc.yield
      } attributes {seq = [#acc.device_type<none>], inclusiveUpperbound = array<i1: )" +
                      (inclusive ? "true>}" : "false>}")),
              "1, 2, 3, 4, " + std::to_string(10 + count));
  }
}

TEST(Loops, IndependentIterationsMustNotShareAScalar) {
  auto loop = [](const std::string &mode) {
    return outcome("acc.kernels { acc.loop EACH_I { INC(%s) acc.yield } " +
                   mode + " acc.terminator }");
  };
  EXPECT_EQ(loop("SEQ"), "1, 2, 3, 4, 14");
  EXPECT_THAT(loop("INDEPENDENT"), isUndefined("race"));
}

TEST(Loops, ACombinedReductionImpliesCopy) {
  Execution execution =
      runExample("acc.parallel combined(loop) {" + sumClause + R"(
    acc.loop combined(parallel) gang vector reduction(%r : !S) EACH_I {
      INC(%r) acc.yield } INDEPENDENT
    acc.yield })");
  EXPECT_EQ(outcome(execution), "1, 2, 3, 4, 14");
  EXPECT_TRUE(execution.impliesReductionCopy);
}

TEST(Privates, HideTheOriginalUnderEitherName) {
  for (std::string name : {"%p", "%s"}) {
    Execution execution = runExample(R"(
      %p = acc.firstprivate varPtr(%s : !S) recipe(@first) -> !S
      acc.serial firstprivate(%p : !S) {
        INC()" + name + R"()
        %x = memref.load %p[] : !S
        memref.store %x, %a[%c0] : !A
        acc.yield })");
    EXPECT_EQ(outcome(execution), "11, 2, 3, 4, 10");
    EXPECT_EQ(execution.namesOriginalOfPrivate, name == "%s");
  }
}

TEST(Privates, StartUninitialized) {
  EXPECT_THAT(outcome(R"(
    %p = acc.private varPtr(%s : !S) recipe(@private) -> !S
    acc.serial private(%p : !S) { INC(%p) acc.yield })"),
              isUndefined("uninitialized"));
}

std::string inParallel(const std::string &body) {
  return outcome(R"(acc.kernels { acc.loop gang EACH_I {
    %v = arith.index_cast %i : index to i64
    )" + body + " acc.yield } INDEPENDENT acc.terminator }");
}

TEST(Atomics, DoNotRaceWithEachOther) {
  auto add = [](const std::string &condition) {
    return "acc.atomic.update " + condition + R"( %s : !S { ^bb0(%x: i64):
      %y = arith.addi %x, %v : i64
      acc.yield %y : i64 })";
  };
  EXPECT_EQ(inParallel(add("")), "1, 2, 3, 4, 16");
  EXPECT_THAT(inParallel(add("if(%false)")), isUndefined("race"));
  EXPECT_THAT(inParallel(add("") + "%z = memref.load %s[] : !S"),
              isUndefined("race"));
}

TEST(Atomics, AnOrderThatShowsIsUndefined) {
  EXPECT_THAT(inParallel("acc.atomic.write %s = %v : !S, i64"),
              isUndefined("order"));
}

TEST(Atomics, CaptureReadsBeforeOrAfter) {
  std::string read = "acc.atomic.read %t = %s : !S, !S, i64\n";
  std::string update = R"(acc.atomic.update %s : !S { ^bb0(%x: i64):
    %y = arith.muli %x, %x : i64
    acc.yield %y : i64 }
  )";
  auto capture = [](const std::string &statements) {
    return outcome("%t = memref.alloca() : !S\n acc.atomic.capture {" +
                   statements + R"(}
      %v = memref.load %t[] : !S
      memref.store %v, %a[%c0] : !A)");
  };
  EXPECT_EQ(capture(read + update), "10, 2, 3, 4, 100");
  EXPECT_EQ(capture(update + read), "100, 2, 3, 4, 100");
}

TEST(DeviceTypes, TheMostSpecificClauseApplies) {
  // `*` does not cover a device that the construct names for another clause.
  std::string body = R"(acc.parallel
    num_workers(%c1 : index, %c2 : index [#acc.device_type<star>],
                %c3 : index [#acc.device_type<nvidia>])
    vector_length(%c4 : index [#acc.device_type<radeon>]) { acc.yield })";
  auto launch = [&](Device device) {
    return traceOf(runExample(body, {.device = device}));
  };
  EXPECT_THAT(launch(Device::Nvidia), Contains("launch parallel workers=3"));
  EXPECT_THAT(launch(Device::Multicore), Contains("launch parallel workers=2"));
  EXPECT_THAT(launch(Device::Radeon),
              Contains("launch parallel workers=1 vector=4"));
}

TEST(DeviceTypes, BindRenamesARoutineOnItsDeviceOnly) {
  Parsed module(example(R"(
    acc.kernels { func.call @work(%s) : (!S) -> () acc.terminator }
    func.call @work(%s) : (!S) -> ())",
                        R"(
    acc.routine @info func(@work) bind("inc" [#acc.device_type<nvidia>]) seq
    func.func @work(%s: !S) attributes {acc.routine_info = #acc.routine_info<[@info]>} {
      return
    })"));
  EXPECT_EQ(outcome(module.run({.device = Device::Nvidia})), "1, 2, 3, 4, 11");
  EXPECT_EQ(outcome(module.run({.device = Device::Radeon})), "1, 2, 3, 4, 10");
}

} // namespace
} // namespace accfuzz::test
