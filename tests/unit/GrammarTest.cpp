/// Rules on a grammar that differs from the one they were written for.

#include "generators/Clauses.h"
#include "generators/Embedded.h"
#include "generators/Generator.h"
#include "generators/NearMiss.h"
#include "generators/Writer.h"
#include "generators/acc/AccRules.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <gmock/gmock.h>

#include <absl/strings/str_replace.h>

using namespace accfuzz;
using namespace testing;
namespace json = llvm::json;

namespace {

using Renames =
    std::initializer_list<std::pair<absl::string_view, absl::string_view>>;

std::unique_ptr<Grammar> accWith(Renames renames,
                                 const Rules &rules = accRules()) {
  std::string text(embeddedGrammars().at("acc.json"));
  return cantFail(Grammar::load(absl::StrReplaceAll(text, renames), rules));
}

/// Takes cases through every step that reads rules, and returns their text.
std::string exercise(const Grammar &grammar, unsigned count = 400) {
  std::string text;
  for (unsigned seed = 1; seed <= count; ++seed) {
    Case source = generateCase(grammar, seed);
    text += writeGeneric(source) + writeCustom(source, seed);
    breakOneRule(source, Choices::fromSeed(seed));
    for (Op *op : source.ops())
      decodeClauses(grammar, *op);
    repairDefects(source);
    writeCustom(source, seed);
  }
  return text;
}

std::vector<std::string> textsOf(llvm::ArrayRef<const TypeInfo *> types) {
  std::vector<std::string> texts;
  for (const TypeInfo *type : types)
    texts.push_back(type->text);
  return texts;
}

} // namespace

TEST(Binding, AMissingOpTakesItsPairingsWithIt) {
  auto grammar = accWith({{"\"acc.attach\"", "\"acc.hook\""}});
  EXPECT_THAT(
      grammar->notes,
      ElementsAre("Dropped the rules for acc.attach: there is no such op.",
                  "Dropped the pairing of acc.attach for 'attach': it needs "
                  "acc.attach."));
  std::string text = exercise(*grammar);
  EXPECT_THAT(text, HasSubstr("\"acc.hook\""));
  EXPECT_THAT(text, Not(HasSubstr("\"acc.attach\"")));
}

TEST(Binding, AMissingMemberOrKeywordDropsOnlyTheRulesThatNeedIt) {
  auto grammar = accWith({{"\"extent\"", "\"length\""},
                          {"\"acc_copyout_zero\"", "\"acc_zeroed\""},
                          {"tileOperandsSegments", "tileSizes"}});
  EXPECT_THAT(
      grammar->notes,
      UnorderedElementsAre(
          HasSubstr("a rule for acc.bounds: it needs extent"),
          HasSubstr("the pairing of acc.create for 'copyout_zero'"),
          HasSubstr("the clause 'tile'"),
          HasSubstr("custom<DeviceTypeOperandsWithSegment> in acc.loop")));
  EXPECT_TRUE(grammar->op("acc.bounds")->hasNoRules());
  EXPECT_TRUE(grammar->op("acc.loop")->clause("gang"));
  EXPECT_THAT(exercise(*grammar), Not(HasSubstr("acc_copyout_zero")));
}

TEST(Binding, OlderNamesKeepTheirRules) {
  auto grammar =
      accWith({{"\"accVar\"", "\"accPtr\""},
               {"$accVar", "$accPtr"},
               {"privateOperands", "gangPrivateOperands"},
               {"firstprivateOperands", "gangFirstPrivateOperands"}});
  EXPECT_THAT(grammar->notes, IsEmpty());
  for (unsigned seed = 0; seed < 400; ++seed)
    EXPECT_EQ(writeGeneric(generateCase(*grammar, seed)),
              writeGeneric(generateCase(accGrammar(), seed)));
}

TEST(Binding, ARuleWithNoNeedsSurvivesOpsThatAreGone) {
  Rules rules{
      .ops = {{.ops = {"acc.gone", "acc.wait"},
               .follow =
                   [](Generator &generator, const Op &, Choices &choices) {
                     generator.emit(generator.draft("acc.gone"), choices);
                   }},
              {.ops = {"acc.data"}, .terminator = "acc.end"}}};
  auto grammar = accWith({}, rules);
  EXPECT_THAT(grammar->notes,
              ElementsAre(HasSubstr("acc.gone: there is no such op"),
                          HasSubstr("acc.data: it needs acc.end")));
  EXPECT_THAT(exercise(*grammar), HasSubstr("\"acc.gone\"()"));
}

TEST(Binding, AnyPartOfTheGrammarMayBeMissing) {
  for (unsigned seed = 1; seed <= 24; ++seed) {
    Choices choices = Choices::fromSeed(seed);
    auto thin = [&](json::Array &list) {
      json::Array kept;
      for (json::Value &element : list)
        if (!choices.oneIn(4 + seed))
          kept.push_back(std::move(element));
      list = std::move(kept);
    };
    json::Value ods = cantFail(json::parse(embeddedGrammars().at("acc.json")));
    json::Object &root = *ods.getAsObject();
    thin(*root.getArray("ops"));
    thin(*root.getArray("attributes"));
    for (json::Value &each : *root.getArray("ops")) {
      json::Object &op = *each.getAsObject();
      for (const char *key : {"operands", "results", "attributes", "regions"})
        thin(*op.getArray(key));
      op["relations"] = json::Array();
    }
    auto grammar =
        cantFail(Grammar::load(llvm::formatv("{0}", ods).str(), accRules()));
    EXPECT_THAT(grammar->notes, Not(IsEmpty()));
    EXPECT_THAT(exercise(*grammar, 150), HasSubstr("\"acc."));
  }
}

TEST(Binding, RangesAreLeftOutOfLocationsWhereMlirHasNone) {
  EXPECT_THAT(exercise(accGrammar()), HasSubstr(":7 to 5:1"));
  EXPECT_THAT(exercise(*accWith(
                  {{"\"rangeLocations\":true", "\"rangeLocations\":false"}})),
              Not(HasSubstr(":7 to 5:1")));
}

TEST(Constraints, PredicatesReachElementsAndShapes) {
  std::vector<TypeInfo> palette = commonTypes();
  auto meeting = [&](llvm::StringRef condition) {
    return textsOf(TypeConstraint::evaluate(condition, palette).types);
  };
  EXPECT_THAT(meeting("(::llvm::isa<::mlir::MemRefType>($_self)) && "
                      "([](::mlir::Type elementType) { return "
                      "(elementType.isF32()); }(::llvm::cast<::mlir::"
                      "ShapedType>($_self).getElementType()))"),
              ElementsAre("memref<f32>", "memref<10xf32>"));
  EXPECT_THAT(meeting("::llvm::cast<::mlir::ShapedType>($_self).getRank() > 1"),
              ElementsAre("memref<?x4xi64>"));
  EXPECT_THAT(meeting("$_self.isSignlessInteger(7)"), IsEmpty());
  EXPECT_THAT(meeting("::llvm::isa<::toy::UnheardOfType>($_self)"), IsEmpty());
}

TEST(Constraints, ADialectsOwnFunctionIsReadByItsName) {
  std::vector<TypeInfo> palette = commonTypes();
  auto allowed =
      TypeConstraint::evaluate("::toy::isLegalFloat($_self)", palette);
  EXPECT_THAT(textsOf(allowed.types), ElementsAre("f32", "f64"));
  EXPECT_THAT(textsOf(allowed.unlikelyTypes), Contains("index"));
}

TEST(Constraints, ADialectsClassIsNotMlirsOfTheSameName) {
  std::vector<TypeInfo> palette{commonTypes()[0],
                                {"!toy.int<4>", {"IntegerType"}}};
  for (auto [name, text] : {std::pair("mlir", "i32"), {"toy", "!toy.int<4>"}}) {
    std::string test = llvm::formatv("isa<::{0}::IntegerType>($_self)", name);
    EXPECT_THAT(textsOf(TypeConstraint::evaluate(test, palette).types),
                ElementsAre(text));
  }
}
