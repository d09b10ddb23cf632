/// What holds for every generated program.

#include "generators/program/Program.h"
#include "tests/runtime/Example.h"

namespace accfuzz::test {
namespace {

std::string programOf(const std::vector<uint8_t> &bytes) {
  Choices choices(bytes);
  return generateProgram(choices);
}

void expectOneAnswer(const std::string &text) {
  Parsed module(text);
  Execution first = module.run();
  ASSERT_TRUE(first.finished()) << first.reason << "\n" << text;
  EXPECT_NE(first.output, "");
  for (const RunOptions &options :
       {RunOptions{.device = Device::Radeon},
        RunOptions{.device = Device::Multicore},
        RunOptions{.device = Device::Host}, RunOptions{.singleMemory = true}}) {
    Execution other = module.run(options);
    ASSERT_EQ(compareResults(first, other), std::nullopt) << text;
    ASSERT_FALSE(first.dependsOnLaunch || other.dependsOnLaunch ||
                 other.gangRedundantEffects)
        << text;
  }
}

TEST(Programs, HaveOneAnswer) {
  for (uint64_t seed = 0, count = programCount(1500); seed < count; ++seed)
    ASSERT_NO_FATAL_FAILURE(expectOneAnswer(programFor(seed)))
        << "seed " << seed;
}

TEST(Programs, ComeFromAnyBytes) {
  for (unsigned byte = 0; byte < 256; ++byte) {
    ASSERT_NO_FATAL_FAILURE(expectOneAnswer(
        programOf(std::vector<uint8_t>(3 * Choices::recordSize, byte))));
    std::vector<uint8_t> cut = Choices::randomBytes(byte, 3);
    cut.resize(byte);
    ASSERT_NO_FATAL_FAILURE(expectOneAnswer(programOf(cut)));
    Choices seeded = Choices::fromSeed(byte);
    ASSERT_NO_FATAL_FAILURE(expectOneAnswer(generateProgram(seeded)));
  }
}

TEST(Programs, ZerosGiveOneShortLoop) {
  std::string simplest = programOf({});
  EXPECT_EQ(simplest, programOf(std::vector<uint8_t>(Choices::recordSize)));
  EXPECT_LT(std::ranges::count(simplest, '\n'), 45);
  EXPECT_THAT(simplest, testing::HasSubstr("acc.loop"));
}

TEST(Programs, HoldEveryKindOfInput) {
  std::string all;
  for (uint64_t seed = 0; seed < 600; ++seed)
    all += programFor(seed);
  for (const char *feature : {"acc.kernels",
                              "acc.serial",
                              "kernels_loop",
                              "acc.declare_enter",
                              "acc.host_data",
                              "acc.nocreate",
                              "acc.cache",
                              "acc.atomic.read",
                              "acc.atomic.write",
                              "acc.atomic.capture",
                              "acc.set",
                              "unstructured",
                              "cf.cond_br",
                              "bindIdName",
                              "bindStrName",
                              "acc.specialized_routine",
                              "acc.declare =",
                              "<star>",
                              "<Num>",
                              "<Dim>",
                              "<Static>",
                              "<add>",
                              "<mul>",
                              "<max>",
                              "<min>",
                              "<iand>",
                              "<ior>",
                              "<xor>",
                              "<eqv>",
                              "<neqv>",
                              "<land>",
                              "<lor>",
                              "printF32",
                              "memref<?x",
                              "memref<4x4x",
                              "defaultAttr",
                              "constant 2147483646 : i32"})
    EXPECT_NE(all.find(feature), std::string::npos) << feature;
}

} // namespace
} // namespace accfuzz::test
