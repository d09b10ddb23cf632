#include "fuzzers/FuzzTarget.h"
#include "triage/classify/Catalogue.h"
#include "llvm/Support/Regex.h"
#include <gmock/gmock.h>

using namespace accfuzz;
using namespace llvm;

/// What ClusterFuzz keeps of the line, or nothing if it would not read it.
static std::string crashState(StringRef signature) {
  std::string line = crashStateLine(signature);
  SmallVector<StringRef> groups;
  if (!Regex(": Assertion `(FuzzerHash=[a-z]+ .*)' failed\\.$")
           .match(line, &groups))
    return "";
  return groups[1].take_front(80).str();
}

TEST(CrashState, DiffersForEachCataloguedSignature) {
  Catalogue catalogue;
  catalogue.addBuiltIn("acc");
  ASSERT_FALSE(catalogue.entries.empty());
  StringSet<> states{""};
  for (const Finding &entry : catalogue.entries)
    EXPECT_TRUE(states.insert(crashState(entry.signature)).second)
        << entry.signature;
}

TEST(CrashState, DiffersWhereOnlyTheEndOfALongSignatureDoes) {
  std::string start(100, 'x');
  EXPECT_NE(crashState(start + ": crashes"), crashState(start + ": hangs"));
}
