#include "generators/Choices.h"

#include <gtest/gtest.h>

using namespace accfuzz;

static std::vector<unsigned> answers(Choices choices) {
  std::vector<unsigned> result(20);
  for (unsigned &answer : result)
    answer = choices.below(200);
  return result;
}

TEST(Choices, ZerosAndMissingBytesGiveTheSimplestAnswers) {
  std::vector<uint8_t> zeros(Choices::recordSize);
  std::vector<unsigned> simplest(20);
  EXPECT_EQ(answers(Choices(zeros).takeRecord().takePart()), simplest);
  EXPECT_EQ(answers(Choices({}).takeRecord().takePart()), simplest);
  EXPECT_FALSE(Choices({}).oneIn(2));
}

TEST(Choices, AChangedByteChangesOnlyItsPart) {
  std::vector<uint8_t> before = Choices::randomBytes(1, 1);
  std::vector<uint8_t> after = before;
  ++after[2 * Choices::partSize + 1];
  Choices one = Choices(before).takeRecord();
  Choices other = Choices(after).takeRecord();
  for (int part = 0; part < 40; ++part)
    EXPECT_EQ(answers(one.takePart()) == answers(other.takePart()), part != 2)
        << "part " << part;
}
