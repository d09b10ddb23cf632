/// The interpreter on what passes make of programs.

#include "runtime/host/HostBackend.h"
#include "tests/runtime/Example.h"
#include "llvm/Config/llvm-config.h"

namespace accfuzz::test {
namespace {

using testing::ElementsAre;

const std::string forHost = "func.func(acc-specialize-for-host)";

/// Upstream's own faults, which later versions may have fixed.
class KnownFaults : public testing::Test {
protected:
  void SetUp() override {
    if (LLVM_VERSION_MAJOR != 22)
      GTEST_SKIP() << "it is a fault of MLIR 22";
  }
};

TEST_F(KnownFaults, NegativeStepOnTheHost) {
  Parsed module = Parsed::fromCase("faults/host-loop-negative-step.mlir");
  EXPECT_THAT(module.run().returned, ElementsAre("5"));
  EXPECT_THAT(runOnHost(module.get()).returned, ElementsAre("5"));
  ASSERT_TRUE(module.transform(forHost));
  EXPECT_THAT(module.run().returned, ElementsAre("0"));
  EXPECT_THAT(runOnHost(module.get()).returned, ElementsAre("0"));
}

TEST_F(KnownFaults, AtomicUpdateOfTwoOpsOnTheHost) {
  Parsed module = Parsed::fromCase("faults/host-atomic-update-two-ops.mlir");
  Execution before = module.run({.entry = "axpy"});
  ASSERT_TRUE(module.transform(forHost));
  Execution after = module.run({.entry = "axpy"});
  ASSERT_TRUE(before.finished() && after.finished());
  EXPECT_NE(before.memory, after.memory);
}

TEST_F(KnownFaults, PrivateLeaksInHostFallback) {
  Parsed module = Parsed::fromCase("faults/host-fallback-private-leaks.mlir");
  Execution before = module.run();
  EXPECT_EQ(outcome(before), "7\n");
  EXPECT_FALSE(before.dependsOnLaunch || before.writesImplicitPrivate);
  ASSERT_TRUE(module.transform(
      "func.func(acc-specialize-for-host{enable-host-fallback=true})"));
  EXPECT_EQ(outcome(module.run()), "99\n");
  EXPECT_EQ(outcome(runOnHost(module.get())), "99\n");
}

TEST(PassOutput, TilingKeepsASum) {
  Parsed module = Parsed::fromCase("clean/tiled-sum.mlir");
  EXPECT_EQ(outcome(module.run()), "45\n");
  ASSERT_TRUE(module.transform("func.func(acc-loop-tiling)"));
  Execution after = module.run();
  EXPECT_EQ(outcome(after), "45\n");
  EXPECT_FALSE(after.dependsOnLaunch);
}

/// No wrong result is known for these, so a difference is the interpreter's.
class SoundPass : public testing::TestWithParam<const char *> {};

TEST_P(SoundPass, KeepsResults) {
  unsigned count = programCount(200);
  unsigned compared = 0;
  for (uint64_t seed = 0; seed < count; ++seed) {
    Parsed module(programFor(seed));
    Execution before = module.run();
    // Folding the scf.for inside an acc.loop away gives invalid IR.
    if (!module.transform(GetParam()))
      continue;
    ++compared;
    ASSERT_EQ(compareResults(before, module.run()), std::nullopt)
        << "seed " << seed;
  }
  EXPECT_GT(compared, count * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(
    PassOutput, SoundPass,
    testing::Values(
        "canonicalize", "cse,sccp,symbol-dce", "inline,cse",
        "acc-implicit-declare", "convert-openacc-to-scf",
        "func.func(acc-legalize-serial)",
        "func.func(offload-livein-value-canonicalization)",
        "func.func(openacc-legalize-data-values)",
        "func.func(openacc-legalize-data-values{host-to-device=false})"));

TEST(PassOutput, ImplicitDataMadeExplicitMeansTheSame) {
  Parsed module(example(R"(
    acc.serial { BUMP(%a, %c0) INC(%s) acc.yield }
    acc.kernels { BUMP(%a, %c1) INC(%s) acc.terminator })"));
  Execution before = module.run();
  ASSERT_TRUE(module.transform("acc-implicit-data"));
  Execution after = module.run();
  EXPECT_EQ(outcome(after), "11, 12, 3, 4, 11");
  EXPECT_EQ(compareResults(before, after), std::nullopt);
  EXPECT_TRUE(before.writesImplicitPrivate && !after.writesImplicitPrivate);
}

} // namespace
} // namespace accfuzz::test
