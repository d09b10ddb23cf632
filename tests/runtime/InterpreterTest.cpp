/// What the interpreter does apart from OpenACC.

#include "tests/runtime/Example.h"

namespace accfuzz::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

TEST(Interpreter, FindsUndefinedBehaviour) {
  EXPECT_THAT(outcome("BUMP(%a, %c4)"), isUndefined("out of bounds"));
  EXPECT_THAT(outcome("%t = memref.alloca() : !S\n INC(%t)"),
              isUndefined("uninitialized"));
  EXPECT_THAT(outcome("%q = arith.divsi %c1, %c0 : index"),
              isUndefined("division"));
  EXPECT_THAT(outcome(R"(%t = memref.alloc() : !S
    memref.dealloc %t : !S
    INC(%t))"),
              isUndefined("lifetime"));
}

TEST(Interpreter, ForbiddenOverflowCountsOnlyWhenItIsUsed) {
  auto add = [](const std::string &flags, const std::string &use) {
    return outcome(R"(%max = arith.constant 9223372036854775807 : i64
      %sum = arith.addi %max, %max )" +
                   flags + " : i64\n" + use);
  };
  std::string store = "memref.store %sum, %s[] : !S";
  EXPECT_EQ(add("", store), "1, 2, 3, 4, -2");
  EXPECT_EQ(add("overflow<nuw>", store), "1, 2, 3, 4, -2");
  EXPECT_EQ(add("overflow<nsw>", ""), "1, 2, 3, 4, 10");
  EXPECT_THAT(add("overflow<nsw>", store), isUndefined("poison"));
}

TEST(Interpreter, WhatItDoesNotKnowIsUnsupported) {
  EXPECT_THAT(
      outcome("%x, %y = arith.mului_extended %c1, %c1 : index"),
      StartsWith("unsupported: an unknown op (at arith.mului_extended)"));
  EXPECT_THAT(outcome("%x = arith.constant 1 : i128"),
              StartsWith("unsupported"));
  EXPECT_THAT(outcome(runExample("", {.entry = "missing"})),
              StartsWith("unsupported"));
}

TEST(Interpreter, StopsEndlessLoopsAndRecursion) {
  EXPECT_THAT(outcome("cf.br ^again\n ^again: cf.br ^again\n ^never:"),
              StartsWith("step limit"));
  EXPECT_THAT(outcome("func.call @main() : () -> ()"),
              StartsWith("step limit"));
}

TEST(Interpreter, CallsFunctionsWithSeededArguments) {
  Parsed module(R"(
    func.func private @declared()
    func.func @mark(%m: memref<?xi32>, %i: index, %x: f32) -> f32 {
      %v = arith.constant -7 : i32
      memref.store %v, %m[%i] : memref<?xi32>
      return %x : f32
    })");
  EXPECT_THAT(definedFunctions(module.get()), ElementsAre("mark"));
  auto run = [&](uint64_t seed) {
    return module.run({.entry = "mark", .argumentSeed = seed});
  };
  Execution first = run(1);
  ASSERT_TRUE(first.finished()) << first.reason;
  EXPECT_EQ(first.returned.size(), 1U);
  ASSERT_EQ(first.memory.size(), 1U);
  EXPECT_THAT(first.memory[0].elements, testing::HasSubstr("-7"));
  EXPECT_EQ(compareResults(first, run(1)), std::nullopt);
  EXPECT_NE(compareResults(first, run(2)), std::nullopt);
}

TEST(Interpreter, ReportsTheGlobalsThatChanged) {
  EXPECT_THAT(runExample("INC(%s)").memory,
              ElementsAre(MemoryContents{"@s", "11"}));
}

} // namespace
} // namespace accfuzz::test
