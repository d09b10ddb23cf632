#include "generators/Generator.h"
#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "generators/case/Writer.h"
#include "generators/mutate/Mutations.h"
#include "oracles/acc/Acc.h"
#include "oracles/core/Compare.h"
#include "tests/unit/Support.h"
#include "llvm/ADT/StringExtras.h"

using namespace accfuzz;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

constexpr unsigned caseCount = 6000;

struct Generated : testing::Test {
  void forEachCase(llvm::function_ref<void(const Case &)> visit,
                   unsigned count = caseCount) {
    for (unsigned seed = 0; seed < count; ++seed)
      visit(generateCase(grammar, seed));
  }

  Session session{accDialect()};
  const Grammar &grammar = session.grammar;
};

} // namespace

TEST_F(Generated, EveryOpIsReachedAndValid) {
  std::map<std::string, unsigned> cases, valid;
  forEachCase([&](const Case &source) {
    bool isValid = judge(session, source, {}).wasAccepted();
    source.module.walkConst([&](const Op &op) {
      ++cases[op.name];
      valid[op.name] += isValid;
    });
  });
  for (const OpSpec &spec : grammar.ops) {
    EXPECT_GT(cases[spec.name], 0U) << spec.name;
    EXPECT_GE(valid[spec.name] * 100, cases[spec.name] * 99) << spec.name;
  }
}

TEST_F(Generated, EveryMemberAttributeAndTypeIsReached) {
  std::set<std::string> members, tokens;
  forEachCase(
      [&](const Case &source) {
        source.module.walkConst([&](const Op &op) {
          for (const NamedAttr &property : op.properties)
            members.insert(op.name + " " + property.name);
          for (size_t i = 0; op.spec && i < op.operands.size(); ++i)
            if (!op.operands[i].empty())
              members.insert(op.name + " " + op.spec->operands[i].name);
        });
        std::string text = writeGeneric(source);
        for (llvm::StringRef token : tokenize(text))
          tokens.insert(token.rtrim().str());
      },
      3 * caseCount);

  for (const OpSpec &spec : grammar.ops) {
    for (const ValueSpec &operand : spec.operands)
      EXPECT_THAT(members, Contains(spec.name + " " + operand.name));
    // Only a few data clauses take modifiers.
    for (const AttrSpec &attribute : spec.attributes)
      if (attribute.name != "modifiers")
        EXPECT_TRUE(members.count(spec.name + " " + attribute.name))
            << spec.name << attribute.name;
  }
  EXPECT_TRUE(members.count("acc.copyout modifiers"));
  for (const AttrDefinition &definition : grammar.attributes) {
    if (definition.dialect != "acc")
      continue;
    EXPECT_TRUE(tokens.count("acc." + definition.mnemonic))
        << definition.mnemonic;
    for (const auto &enumerant : definition.enumerants())
      EXPECT_TRUE(tokens.count(enumerant.keyword)) << enumerant.keyword;
  }
  for (const char *token :
       {"!acc.data_bounds_ty", "!acc.declare_token", "!llvm.ptr", "^bb2"})
    EXPECT_TRUE(tokens.count(token)) << token;
}

TEST_F(Generated, EveryClauseComesWithEveryDeviceTypeAndShape) {
  std::set<std::string> seen, gangs;
  forEachCase(
      [&](const Case &source) {
        source.module.walkConst([&](const Op &op) {
          for (const Clause &clause : op.clauses) {
            seen.insert(shapeOf(grammar, op, clause));
            for (const ClauseEntry &entry : clause.entries) {
              seen.insert(clause.rule->members()[0].str() + entry.device +
                          (entry.isKeywordOnly() ? " bare" : ""));
              gangs.insert(llvm::join(entry.kinds, " "));
            }
          }
        });
      },
      3 * caseCount);
  ASSERT_EQ(grammar.devices.size(), 7U);
  std::set<const ClauseRule *> bound;
  for (const OpSpec &spec : grammar.ops)
    bound.insert(spec.clauses.begin(), spec.clauses.end());
  EXPECT_THAT(grammar.notes, IsEmpty());
  for (const ClauseRule &rule : llvm::make_pointee_range(bound))
    for (const std::string &device : grammar.devices) {
      std::string key = rule.members()[0].str() + device;
      EXPECT_TRUE(rule.keywordOnly.empty() || seen.count(key + " bare")) << key;
      EXPECT_TRUE(rule.deviceTypes.empty() || seen.count(key)) << key;
    }
  for (const char *keywords : {"a bare keyword", "keywords"})
    for (const char *groups :
         {"no argument group", "one argument group", "several argument groups"})
      for (const char *directive :
           {"WaitClause", "GangClause", "DeviceTypeOperandsWithKeywordOnly"})
        EXPECT_TRUE(seen.count(std::string(keywords) + " and " + groups +
                               " in custom<" + directive + ">"))
            << keywords << groups << directive;
  // Each order of each subset of num, dim and static.
  EXPECT_EQ(gangs.size(), 16U);
}

TEST_F(Generated, IrGenericTextAndIntentAgree) {
  forEachCase(
      [&](const Case &source) {
        Subject built = session.build(source);
        OwnedOp parsed = session.parse(writeGeneric(source));
        ASSERT_TRUE(parsed) << session.diagnostic.describe();
        ASSERT_THAT(compare(session, built.module.get(), parsed.get()),
                    IsEmpty());
        Subject lifted = session.lift(std::move(parsed));
        for (auto [meant, read] : llvm::zip_equal(built.ops, lifted.ops))
          for (auto [one, other] :
               llvm::zip_equal(meant.first->clauses, read.first->clauses)) {
            ASSERT_EQ(other.defect, "");
            ASSERT_EQ(one.entries.size(), other.entries.size());
            for (const ClauseEntry &entry : one.entries) {
              const ClauseEntry *decoded = other.argumentsFor(entry.device);
              ASSERT_EQ(other.hasKeyword(entry.device), entry.isKeywordOnly());
              ASSERT_EQ(decoded == nullptr, entry.isKeywordOnly());
              if (decoded)
                ASSERT_EQ(std::tuple(decoded->operands.size(), decoded->kinds,
                                     decoded->devnum),
                          std::tuple(entry.operands.size(), entry.kinds,
                                     entry.devnum));
            }
          }
      },
      1500);
}

TEST_F(Generated, CustomTextSpellsEveryOpAndIsRefusedOnlyWhereThePrintersIs) {
  forEachCase(
      [&](const Case &source) {
        std::string text = writeCustom(source, 1);
        ASSERT_THAT(text, testing::Not(HasSubstr("\"acc.")));
        // The printer's own text decides which directives this MLIR cannot
        // parse.
        if (session.parse(text))
          return;
        Verdict printed = judge(session, source, Plan::of({"custom"}));
        bool failsToo = llvm::any_of(printed.faults, [](const Fault &fault) {
          return fault.severity == Severity::Unparsable;
        });
        ASSERT_TRUE(failsToo) << text;
      },
      1500);
}

TEST_F(Generated, StylesOrderClausesDifferently) {
  Subject subject =
      session.lift(session.parse(R"(func.func @f(%c: i1, %n: i32) {
    acc.set default_async(%n : i32) device_num(%n : i32) if(%c)
    return
  })"));
  std::set<std::string> firstClauses;
  for (unsigned style = 0; style < 40; ++style) {
    std::string text = writeCustom(subject.source, style);
    firstClauses.insert(
        llvm::StringRef(text).split("acc.set ").second.split('(').first.str());
  }
  EXPECT_THAT(firstClauses,
              testing::ElementsAre("default_async", "device_num", "if"));
}

TEST_F(Generated, AnyBytesGiveACaseAndFewerGiveASmallerOne) {
  EXPECT_EQ(writeGeneric(generateCase(grammar, Choices({}))),
            "func.func @f() {\n  func.return\n}\n");
  for (uint8_t fill : {0, 1, 127, 255}) {
    std::vector<uint8_t> bytes(1 << 16, fill);
    EXPECT_TRUE(
        judge(session, generateCase(grammar, Choices(bytes)), {}).wasAccepted())
        << int(fill);
  }
  size_t whole = 0, halved = 0, zeroed = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::vector<uint8_t> bytes = Choices::randomBytes(seed, 2);
    whole += generateCase(grammar, Choices(bytes)).ops().size();
    bytes.resize(Choices::recordSize);
    halved += generateCase(grammar, Choices(bytes)).ops().size();
    bytes.resize(Choices::partSize);
    zeroed += generateCase(grammar, Choices(bytes)).ops().size();
  }
  EXPECT_GT(whole, halved);
  EXPECT_GT(halved, zeroed);
}

TEST_F(Generated, EachKindOfNearMissIsMadeAndSometimesRefused) {
  std::map<llvm::StringRef, unsigned> refused;
  for (unsigned seed = 1; seed < 3000; ++seed) {
    Case source = generateCase(grammar, seed);
    llvm::StringRef damage = breakOneRule(source, Choices::fromSeed(seed));
    Verdict verdict = judge(session, writeGeneric(source), {});
    ASSERT_FALSE(verdict.failure);
    refused[damage] += !verdict.wasAccepted();
  }
  refused.erase("");
  EXPECT_EQ(refused.size(), 17U);
  for (auto [damage, count] : refused)
    EXPECT_GT(count, 0U) << damage.str();
}

TEST_F(Generated, TheDictionaryComesFromOds) {
  std::vector<std::string> words = makeDictionary(grammar);
  EXPECT_THAT(words, testing::IsSupersetOf({"acc.kernels", "num_gangs",
                                            "devnum", "radeon", "hasWaitDevnum",
                                            "!acc.declare_token"}));
  std::set<std::string> mutants;
  for (unsigned seed = 1; seed < 300; ++seed) {
    Choices choices = Choices::fromSeed(seed);
    mutants.insert(mutateTokens("a b(c, d) e", words, choices));
  }
  EXPECT_THAT(mutants, testing::IsSupersetOf(
                           {"a e", "a b(cd) e", "a b(c, d)  b(c, d) e"}));
}

TEST(Tokens, ListsSplitOutsideBracketsAndStrings) {
  EXPECT_THAT(listElements(R"([#a<1, 2>, "x, ]", (i32) -> i32])"),
              testing::ElementsAre("#a<1, 2>", R"("x, ]")", "(i32) -> i32"));
  EXPECT_THAT(listElements("array<i32: 1, -2>"),
              testing::ElementsAre("1", "-2"));
  EXPECT_THAT(listElements("array<i32>"), IsEmpty());
  EXPECT_EQ(nestingDepth("(\"(((\" // [[[\n{x -> y >= z})"), 2U);
}
