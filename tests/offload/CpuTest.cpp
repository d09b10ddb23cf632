/// The lowering and the runtime, on the cpu backend.

#include "tests/offload/Samples.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Status = OffloadResult::Status;

OffloadResult run(const std::string &text, const OffloadOptions &options = {}) {
  return runOffloaded(Parsed(text).get(), options)[0];
}

TEST(Cpu, GeneratedProgramsAgree) {
  Samples samples = Samples::generated(programCount(200));
  samples.expectAgreement(runOffloaded(samples.modules));
}

TEST(Cpu, OutputOfPassesAgrees) {
  Samples samples = Samples::generated(40, 1000);
  for (auto [module, expected] : llvm::zip(samples.parsed, samples.expected)) {
    ASSERT_TRUE(module.transform("acc-implicit-declare,cse,sccp,"
                                 "func.func(openacc-legalize-data-values)"));
    expected = module.run();
  }
  samples.expectAgreement(runOffloaded(samples.modules, {.jobs = 2}));
}

TEST(Cpu, ThreadsCooperateInEveryOrder) {
  Samples samples({reductionProgram(), barrierProgram()});
  EXPECT_EQ(samples.expected[0].output, "4960, 2, 3, 4, 5, 6, 7, 8, 4960");
  EXPECT_EQ(samples.expected[1].output, "7, 6, 5, 4, 3, 2, 1, 0, 10");
  for (uint64_t seed = 0; seed < 5; ++seed)
    samples.expectAgreement(runOffloaded(samples.modules, {.seed = seed}));
}

/// Threads that add without an atomic lose updates only if they really overlap.
TEST(Cpu, EachLevelRunsInParallel) {
  auto racing = [](const std::string &sizes, const std::string &level) {
    return programWith("%in = acc.copyin varPtr(%s : memref<i64>) -> "
                       "memref<i64>\nacc.parallel dataOperands(%in : "
                       "memref<i64>) " +
                       sizes + " { LOOP(" + level + R"(; %i; %c100;) {
        SUM(%in, %i)
      END
      acc.yield }
      acc.copyout accPtr(%in : memref<i64>) to varPtr(%s : memref<i64>))");
  };
  std::string oneGang = "num_gangs({%c1 : index})";
  EXPECT_THAT(run(racing(oneGang, "gang")).output, HasSubstr("4960"));
  for (const std::string &text :
       {racing("num_gangs({%c8 : index})", "gang"), racing("", ""),
        racing(oneGang, "worker"), racing(oneGang, "vector")}) {
    OffloadResult result = run(text);
    EXPECT_EQ(result.status, Status::Finished) << result.reason;
    EXPECT_THAT(result.output, Not(HasSubstr("4960"))) << text;
  }
}

/// Each gang counts its own iterations, so the output shows who ran which.
TEST(Cpu, StaticChunksGoRoundTheGangs) {
  Samples samples({programWith(R"(
    acc.parallel num_gangs({%c2 : index}) {
      LOOP(gang({static = %c3 : index}); %i; %c8;) {
        SUM(%s, %i)
        %v = memref.load %s[] : memref<i64>
        memref.store %v, %a[%i] : memref<8xi64>
      END
      acc.yield
    })")});
  EXPECT_EQ(runOffloaded(samples.modules)[0].output,
            "10, 11, 13, 13, 17, 22, 19, 26, 10");
}

TEST(Cpu, PlantedFaultsAreCaught) {
  std::string good = reductionProgram();
  Execution expected = Parsed(good).run();
  auto caught = [&](const std::string &from, const std::string &to) {
    return compareOffloaded(expected, run(replaced(good, from, to)))
        .value_or("");
  };
  EXPECT_THAT(caught("num_workers(%c2 : index)",
                     "num_workers(%c2 : index [#acc.device_type<radeon>])"),
              HasSubstr("got `launch parallel gangs=3 vector=64"));
  EXPECT_THAT(caught("gang worker", "gang({static = %c2 : index}) worker"),
              HasSubstr("got `loop independent gang static=2"));
  EXPECT_THAT(caught("acc.copyin", "acc.create"), HasSubstr("output line 1"));
  EXPECT_THAT(caught("%combined = arith.addi", "%combined = arith.maxsi"),
              HasSubstr("output line 1"));
}

TEST(Cpu, ClausesForNvidiaSetTheLaunch) {
  OffloadResult result = run(programWith(R"(
    acc.parallel num_gangs({%c1 : index}, {%c2 : index, %c3 : index,
        %c4 : index} [#acc.device_type<nvidia>]) { acc.yield })"));
  ASSERT_EQ(result.trace.size(), 1U) << result.reason;
  EXPECT_EQ(toString(result.trace[0]), "launch parallel gangs=2x3x4");
  EXPECT_THAT(result.device, testing::StartsWith("cpu"));
}

TEST(Cpu, FailuresArePinnedAndTheBatchGoesOn) {
  auto storesAt = [](const std::string &index) {
    return programWith("%far = arith.constant " + index + R"( : index
      acc.serial {
        %v = memref.load %a[%c0] : memref<8xi64>
        memref.store %v, %a[%far] : memref<8xi64>
        acc.yield
      })");
  };
  Samples samples({storesAt("8"), storesAt("7"), storesAt("100000000"),
                   programWith(R"(acc.serial {
                       cf.br ^again
                     ^again:
                       SUM(%s, %c1)
                       cf.br ^again
                     })"),
                   programWith("func.call @main() : () -> ()"), programWith(R"(
                     %p = acc.present varPtr(%s : memref<i64>) -> memref<i64>
                     acc.serial dataOperands(%p : memref<i64>) { acc.yield })"),
                   barrierProgram()});
  EXPECT_THAT(samples.differences(runOffloaded(
                  samples.modules, {.timeout = std::chrono::seconds(1)})),
              ElementsAre(HasSubstr("faulted: a guard zone"), "",
                          HasSubstr("faulted: an access to an illegal address"),
                          "hung: out of time", "unsupported: recursion",
                          HasSubstr("is not present"), ""));
}

TEST(Cpu, FreshDeviceMemoryIsPoison) {
  EXPECT_THAT(run(programWith(R"(
    %new = acc.create varPtr(%s : memref<i64>) -> memref<i64>
    acc.serial dataOperands(%new : memref<i64>) { acc.yield }
    acc.copyout accPtr(%new : memref<i64>) to varPtr(%s : memref<i64>))"))
                  .output,
              testing::EndsWith(
                  std::to_string(static_cast<int64_t>(0xA5A5A5A5A5A5A5A5))));
}

} // namespace
} // namespace accfuzz::test
