#include "triage/reduce/Reducer.h"
#include "generators/Generator.h"
#include "generators/case/Writer.h"
#include "tests/unit/Support.h"

using namespace accfuzz;
using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

namespace {

struct Reducer : PlantedTest {
  std::string reduced(const std::string &input, StringRef signature,
                      double limit = 10) {
    Examiner examiner{session, {limit}};
    Verdict verdict = examiner.judge(input, Plan::of({"custom"}));
    if (!verdict.find(signature))
      return "the input does not show it";
    Fault fault = *verdict.find(signature);
    fault.input = input;
    fault = reduce(examiner, fault, 60);
    EXPECT_EQ(fault.signature(), signature);
    EXPECT_TRUE(fault.isReduced);
    return fault.input;
  }

  std::string large(unsigned seed) {
    std::string text;
    for (unsigned part = 0; part < 4; ++part) {
      std::vector<uint8_t> bytes = Choices::randomBytes(4 * seed + part, 64);
      text += "module {\n" +
              writeGeneric(generateCase(session.grammar, Choices(bytes))) +
              "}\n";
    }
    return text;
  }
};

} // namespace

TEST_F(Reducer, LeavesOneOpWithOnlyWhatTheFaultNeeds) {
  planted::switchOn("reverses-operands");
  for (unsigned seed = 1; seed <= 4; ++seed) {
    std::string text =
        reduced(large(seed), "custom<Queue>: changes the arguments");
    EXPECT_EQ(StringRef(text).count('\n'), 4U) << text;
    EXPECT_THAT(text, HasSubstr("operandSegmentSizes = array<i32: 2, 0>"));
    EXPECT_EQ(StringRef(text).count("#acc.device_type"), 2U) << text;
    for (const char *unrelated :
         {"asyncOnly", "label", "level", "nowait", "loc("})
      EXPECT_THAT(text, Not(HasSubstr(unrelated)));
  }
}

TEST_F(Reducer, DoesNotDriftToASmallerFault) {
  planted::switchOn("needs-comma,drops-keywords");
  std::string text =
      reduced(large(1), "custom<Queue>: drops the keyword-only device types");
  EXPECT_THAT(text, HasSubstr("asyncOperandsDeviceType"));
  EXPECT_THAT(signaturesOf(judge(session, text, Plan::of({"custom"}))),
              testing::ElementsAre(
                  "custom<Queue>: drops the keyword-only device types"));
}

TEST_F(Reducer, FallsBackToTokensWhenTheInputDoesNotParse) {
  planted::switchOn("parser-signal");
  std::string text =
      reduced(large(2) + "func.func @g(%q: i32) {\n  planted.fence async(%q : "
                         "i32) label(1) nowait\n return\n}\n",
              "planted::parseLabel: crashes");
  EXPECT_THAT(text, HasSubstr("planted.fence label("));
  EXPECT_LT(text.size(), 50U) << text;
}

TEST_F(Reducer, ShrinksAHang) {
  planted::switchOn("hang");
  EXPECT_EQ(reduced("planted.launch async nowait\nplanted.fence\n",
                    "planted::spin: hangs", 0.1),
            "\"planted.launch\"() <{nowait, operandSegmentSizes = array<i32: "
            "0, 0>}> : () -> ()\n");
}
