/// Rules on a grammar that differs from the one they were written for.

#include "generators/Generator.h"
#include "generators/acc/AccRules.h"
#include "generators/case/Clauses.h"
#include "generators/case/Writer.h"
#include "generators/grammar/Embedded.h"
#include "generators/mutate/Mutations.h"
#include "llvm/Support/FormatVariadic.h"
#include <gmock/gmock.h>

#include <absl/strings/str_replace.h>

using namespace accfuzz;
using namespace testing;

namespace {

using Renames =
    std::initializer_list<std::pair<absl::string_view, absl::string_view>>;

/// Each string is seen in quotes, so that a rename can ask for the whole of it.
template <typename T>
void renameIn(T &value, Renames renames) {
  if constexpr (std::is_same_v<T, std::string>) {
    value = absl::StrReplaceAll('"' + value + '"', renames);
    value = value.substr(1, value.size() - 2);
  } else if constexpr (requires { value.size(); }) {
    for (auto &element : value)
      renameIn(element, renames);
  } else if constexpr (!std::is_trivially_copyable_v<T>) {
    std::apply([&](auto &...field) { (renameIn(field, renames), ...); },
               WireFields<T>::of(value));
  }
}

OdsDescription accOds() {
  return decoded<OdsDescription>(embeddedGrammars().at("acc.grammar"));
}

std::unique_ptr<Grammar> accWith(Renames renames,
                                 const Rules &rules = accRules()) {
  OdsDescription ods = accOds();
  renameIn(ods, renames);
  return Grammar::load(encoded(ods), rules);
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
    auto thin = [&](auto &...lists) {
      (llvm::erase_if(lists, [&](auto &) { return choices.oneIn(4 + seed); }),
       ...);
    };
    OdsDescription ods = accOds();
    thin(ods.ops, ods.attributes);
    for (OpSpec &op : ods.ops) {
      thin(op.operands, op.results, op.attributes, op.regions);
      op.relations.clear();
    }
    auto grammar = Grammar::load(encoded(ods), accRules());
    EXPECT_THAT(grammar->notes, Not(IsEmpty()));
    EXPECT_THAT(exercise(*grammar, 150), HasSubstr("\"acc."));
  }
}

TEST(Binding, RangesAreLeftOutOfLocationsWhereMlirHasNone) {
  EXPECT_THAT(exercise(accGrammar()), HasSubstr(":7 to 5:1"));
  OdsDescription ods = accOds();
  ods.hasRangeLocations = false;
  EXPECT_THAT(exercise(*Grammar::load(encoded(ods), accRules())),
              Not(HasSubstr(":7 to 5:1")));
}

TEST(Constraints, PredicatesReachElementsAndShapes) {
  std::vector<TypeInfo> pool = commonTypes();
  auto meeting = [&](llvm::StringRef condition) {
    return textsOf(TypeConstraint::evaluate(condition, pool).types);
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
  std::vector<TypeInfo> pool = commonTypes();
  auto allowed = TypeConstraint::evaluate("::toy::isLegalFloat($_self)", pool);
  EXPECT_THAT(textsOf(allowed.types), ElementsAre("f32", "f64"));
  EXPECT_THAT(textsOf(allowed.unlikelyTypes), Contains("index"));
}

TEST(Constraints, ADialectsClassIsNotMlirsOfTheSameName) {
  std::vector<TypeInfo> pool{commonTypes()[0],
                             {"!toy.int<4>", {"IntegerType"}}};
  for (auto [name, text] : {std::pair("mlir", "i32"), {"toy", "!toy.int<4>"}}) {
    std::string test = llvm::formatv("isa<::{0}::IntegerType>($_self)", name);
    EXPECT_THAT(textsOf(TypeConstraint::evaluate(test, pool).types),
                ElementsAre(text));
  }
}
