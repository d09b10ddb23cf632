/// Data clauses and queues, with results worked out from OpenACC 3.3.

#include "tests/runtime/Example.h"

namespace accfuzz::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

const std::string enter = R"(
  %in = acc.copyin varPtr(%a : !A) -> !A {structured = false}
  acc.enter_data dataOperands(%in : !A)
)";
const std::string bumpOnDevice = "acc.serial { BUMP(%a, %c0) \n acc.yield }\n";

std::string leave(const std::string &name, const std::string &attributes = "") {
  return name + " = acc.getdeviceptr varPtr(%a : !A) -> !A\n" +
         "acc.exit_data dataOperands(" + name + " : !A) " + attributes +
         "\nacc.copyout accPtr(" + name + " : !A) to varPtr(%a : !A)\n";
}

TEST(Data, CopyinDoesNotCopyBack) {
  std::string body = R"(
    %d = acc.copyin varPtr(%a : !A) -> !A
    acc.serial dataOperands(%d : !A) { BUMP(%d, %c0) acc.yield }
    acc.delete accPtr(%d : !A))";
  EXPECT_EQ(outcome(body), "1, 2, 3, 4, 10");
  EXPECT_EQ(outcome(runExample(body, {.singleMemory = true})),
            "11, 2, 3, 4, 10");
}

TEST(Data, OnlyTheSubArrayMoves) {
  auto bump = [](const std::string &index) {
    return runExample(R"(
      %b = acc.bounds lowerbound(%c1 : index) extent(%c2 : index)
      %d = acc.copyin varPtr(%a : !A) bounds(%b) -> !A
      acc.serial dataOperands(%d : !A) { BUMP(%a, )" +
                      index + R"() acc.yield }
      acc.copyout accPtr(%d : !A) bounds(%b) to varPtr(%a : !A))");
  };
  EXPECT_EQ(outcome(bump("%c2")), "1, 2, 13, 4, 10");
  EXPECT_THAT(traceOf(bump("%c2")),
              ElementsAre("allocate #1[1:3]", "to-device #1[1:3]",
                          "launch serial", "to-host #1[1:3]", "free #1[1:3]"));
  EXPECT_THAT(outcome(bump("%c3")), isUndefined("not present"));
}

TEST(Data, PresentDataIsNotCopiedAgain) {
  EXPECT_EQ(outcome(enter + "BUMP(%a, %c1)\n" + bumpOnDevice + leave("%x")),
            "11, 2, 3, 4, 10");
}

TEST(Data, TheLastDynamicReferenceCopiesBack) {
  std::string twice =
      enter + "acc.enter_data dataOperands(%in : !A)\n" + bumpOnDevice;
  EXPECT_EQ(outcome(twice + leave("%x")), "1, 2, 3, 4, 10");
  EXPECT_EQ(outcome(twice + leave("%x") + leave("%y")), "11, 2, 3, 4, 10");
  EXPECT_EQ(outcome(twice + leave("%x", "attributes {finalize}")),
            "11, 2, 3, 4, 10");
}

TEST(Data, FinalizeLeavesTheStructuredCount) {
  EXPECT_EQ(outcome(R"(
    %d = acc.copyin varPtr(%a : !A) -> !A
    acc.data dataOperands(%d : !A) {)" +
                    enter + bumpOnDevice +
                    leave("%x", "attributes {finalize}") +
                    R"(acc.terminator }
    acc.delete accPtr(%d : !A))"),
            "1, 2, 3, 4, 10");
}

TEST(Data, UpdateMovesDataOnlyIfItsConditionHolds) {
  auto update = [](const std::string &condition) {
    return outcome(enter + bumpOnDevice + R"(
      %d = acc.getdeviceptr varPtr(%a : !A) -> !A
      acc.update if()" +
                   condition + R"() dataOperands(%d : !A)
      acc.update_host accPtr(%d : !A) to varPtr(%a : !A))");
  };
  EXPECT_EQ(update("%true"), "11, 2, 3, 4, 10");
  EXPECT_EQ(update("%false"), "1, 2, 3, 4, 10");
}

TEST(Data, UpdateOfAbsentDataNeedsIfPresent) {
  std::string update = R"(
    %d = acc.update_device varPtr(%a : !A) -> !A
    acc.update dataOperands(%d : !A))";
  EXPECT_THAT(outcome(update), isUndefined("not present"));
  EXPECT_EQ(outcome(update + " attributes {ifPresent}"), "1, 2, 3, 4, 10");
}

TEST(Data, CreatedDataIsUninitializedUnlessZeroed) {
  auto create = [](const std::string &attributes) {
    return outcome("%d = acc.create varPtr(%a : !A) -> !A " + attributes + R"(
      acc.serial dataOperands(%d : !A) { BUMP(%d, %c1) acc.yield }
      acc.copyout accPtr(%d : !A) to varPtr(%a : !A))");
  };
  EXPECT_THAT(create(""), isUndefined("uninitialized"));
  EXPECT_EQ(create("{modifiers = #acc<data_clause_modifier zero>}"),
            "0, 10, 0, 0, 10");
}

TEST(Data, AbsentOrPartlyPresentDataIsUndefined) {
  std::string present = R"(
    %d = acc.present varPtr(%a : !A) -> !A
    acc.serial dataOperands(%d : !A) { acc.yield })";
  EXPECT_THAT(outcome(present), isUndefined("not present"));
  EXPECT_THAT(outcome(R"(
    %b = acc.bounds extent(%c2 : index)
    %in = acc.copyin varPtr(%a : !A) bounds(%b) -> !A
    acc.enter_data dataOperands(%in : !A))" +
                      present),
              isUndefined("partly present"));
}

TEST(Data, DefaultsDependOnTheTypeAndTheConstruct) {
  std::string body = "{ BUMP(%a, %c0) INC(%s) ";
  Execution serial = runExample("acc.serial " + body + "acc.yield }");
  EXPECT_EQ(outcome(serial), "11, 2, 3, 4, 10");
  EXPECT_TRUE(serial.writesImplicitPrivate);
  EXPECT_EQ(outcome("acc.kernels " + body + "acc.terminator }"),
            "11, 2, 3, 4, 11");
  EXPECT_THAT(
      outcome(
          "acc.serial " + body +
          "acc.yield } attributes {defaultAttr = #acc<defaultvalue present>}"),
      isUndefined("default(present)"));
}

TEST(Data, AFalseIfOrATrueSelfUsesTheHostsCopy) {
  auto bumpWith = [](const std::string &clause) {
    return outcome(enter + R"(
      %d = acc.present varPtr(%a : !A) -> !A
      acc.serial dataOperands(%d : !A) )" +
                   clause + R"( { BUMP(%d, %c0) acc.yield }
      acc.delete accPtr(%d : !A))");
  };
  EXPECT_EQ(bumpWith("if(%false)"), "11, 2, 3, 4, 10");
  EXPECT_EQ(bumpWith("self(%true)"), "11, 2, 3, 4, 10");
  EXPECT_EQ(bumpWith("if(%true) self(%false)"), "1, 2, 3, 4, 10");
}

std::string bumpOn(const std::string &clauses) {
  return "acc.serial " + clauses + " { BUMP(%a, %c0) acc.yield }\n";
}

TEST(Queues, TheHostMustWaitForTheRightQueue) {
  std::string work = bumpOn("async(%c1 : index)");
  EXPECT_THAT(outcome(work), isUndefined("async queue"));
  EXPECT_THAT(outcome(work + "acc.wait(%c2 : index)"),
              isUndefined("async queue"));
  EXPECT_EQ(outcome(work + "acc.wait(%c1 : index)"), "11, 2, 3, 4, 10");
  EXPECT_EQ(outcome(work + "acc.wait"), "11, 2, 3, 4, 10");
}

TEST(Queues, AQueueIsOrderedWithItselfAndWithWhatItAwaits) {
  auto second = [](const std::string &clauses) {
    return outcome(bumpOn("async(%c1 : index)") + bumpOn(clauses) + "acc.wait");
  };
  EXPECT_EQ(second("async(%c1 : index)"), "21, 2, 3, 4, 10");
  EXPECT_EQ(second("async(%c2 : index) wait({%c1 : index})"),
            "21, 2, 3, 4, 10");
  EXPECT_EQ(second("wait({devnum: %c0 : index, %c1 : index})"),
            "21, 2, 3, 4, 10");
  EXPECT_THAT(second("async(%c2 : index)"), isUndefined("async queue"));
  EXPECT_THAT(second(""), isUndefined("async queue"));
}

TEST(Queues, WaitingPassesThroughAnotherQueue) {
  EXPECT_EQ(outcome(bumpOn("async(%c1 : index)") +
                    "acc.wait(%c1 : index) async(%c2 : index)\n"
                    "acc.wait(%c2 : index)"),
            "11, 2, 3, 4, 10");
}

TEST(Data, TheHostUsingADeviceAddressIsUnsupported) {
  EXPECT_THAT(outcome(enter + "BUMP(%in, %c0)"), StartsWith("unsupported"));
}

} // namespace
} // namespace accfuzz::test
