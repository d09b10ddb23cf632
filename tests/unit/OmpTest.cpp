#include "oracles/omp/Omp.h"
#include "generators/Generator.h"
#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "generators/case/Writer.h"
#include "generators/mutate/Mutations.h"
#include "generators/omp/Lists.h"
#include "oracles/core/PassRules.h"
#include "tests/unit/Support.h"

using namespace accfuzz;
using testing::IsEmpty;

namespace {

struct Omp : testing::Test {
  void forEachValidCase(unsigned count,
                        llvm::function_ref<void(const Case &)> visit) {
    for (unsigned seed = 0; seed < count; ++seed)
      if (Case source = generateCase(grammar, seed); isValid(source))
        visit(source);
  }

  bool isValid(const Case &source) {
    return judge(session, source, {}).wasAccepted();
  }

  Session session{ompDialect()};
  const Grammar &grammar = session.grammar;
};

} // namespace

TEST_F(Omp, EveryRuleFits) {
  EXPECT_THAT(grammar.notes, IsEmpty());
  for (const OpSpec &spec : grammar.ops) {
    EXPECT_TRUE(spec.hasDirectiveRules) << spec.name;
    for (const omp::ListClause &clause : omp::listClauses())
      if (spec.operandIndex(clause.variables))
        EXPECT_TRUE(llvm::is_contained(omp::opsWithLists(), spec.name))
            << spec.name;
  }
}

TEST_F(Omp, NearlyAllCasesAreValidAndReachEveryOpAndMember) {
  constexpr unsigned count = 6000;
  unsigned valid = 0;
  std::set<std::string> reached;
  forEachValidCase(count, [&](const Case &source) {
    ++valid;
    source.module.walkConst([&](const Op &op) {
      if (!op.spec)
        return;
      reached.insert(op.name);
      for (const NamedAttr &property : op.properties)
        reached.insert(op.name + " " + property.name);
      for (auto [spec, group] : llvm::zip(op.spec->operands, op.operands))
        if (!group.empty())
          reached.insert(op.name + " " + spec.name);
      for (auto [spec, region] : llvm::zip(op.spec->regions, op.regions))
        if (!region.empty())
          reached.insert(op.name + " " + spec.name);
    });
  });
  EXPECT_GE(valid * 100, count * 99);
  // These describe private copies, which the two ops do not have.
  std::set<std::string> unreachable{"omp.declare_simd linear_syms",
                                    "omp.taskgroup allocate_alignments",
                                    "omp.taskgroup allocate_private_indices"};
  for (const OpSpec &spec : grammar.ops) {
    EXPECT_TRUE(reached.count(spec.name)) << spec.name;
    auto expectAll = [&](const auto &members) {
      for (const auto &member : members)
        if (!unreachable.contains(spec.name + " " + member.name))
          EXPECT_TRUE(reached.count(spec.name + " " + member.name))
              << spec.name << " " << member.name;
    };
    expectAll(spec.operands);
    expectAll(spec.attributes);
    expectAll(spec.regions);
  }
}

TEST_F(Omp, EveryCompositeConstructIsReached) {
  std::set<std::string> constructs;
  forEachValidCase(3000, [&](const Case &source) {
    source.module.walkConst([&](const Op &op) {
      std::string leaves;
      for (const Op *leaf = &op; llvm::is_contained(
               leaf->attributes, NamedAttr{"omp.composite", "unit"});) {
        leaves += leaf->name.substr(3, leaf->name.find(".wrapper") - 3);
        leaf = &leaf->regions[0][0].ops.front();
      }
      constructs.insert(leaves);
    });
  });
  EXPECT_THAT(
      constructs,
      testing::IsSupersetOf({".wsloop.simd", ".taskloop.simd",
                             ".distribute.simd", ".parallel.distribute.wsloop",
                             ".parallel.distribute.wsloop.simd"}));
}

TEST_F(Omp, ThePrinterIsMadeToWriteEveryKeywordOfItsDirectives) {
  std::set<std::string> words;
  forEachValidCase(3000, [&](const Case &source) {
    Subject subject = session.build(source);
    std::string text = session.print(subject.module.get(), Form::Custom);
    for (llvm::StringRef token : tokenize(text))
      words.insert(token.rtrim().str());
  });
  for (const char *word : {"byref",
                           "inscan",
                           "map_idx",
                           "private_barrier",
                           "host_eval",
                           "use_device_ptr",
                           "nonmonotonic",
                           "guided",
                           "runtime",
                           "reproducible",
                           "strict",
                           "uncontended",
                           "speculative",
                           "tofrom",
                           "delete",
                           "ompx_hold",
                           "ref_ptr",
                           "VLAType",
                           "taskdependinoutset",
                           "mapper",
                           "collapse",
                           "tiles",
                           "data_ptr_ptr",
                           "dealloc",
                           "dependsink"})
    EXPECT_TRUE(words.count(word)) << word;
}

TEST_F(Omp, WhatIsSpelledMeansWhatWasIntended) {
  forEachValidCase(1500, [&](const Case &source) {
    Verdict verdict = judge(session, source, Plan::of({"spelling"}));
    ASSERT_THAT(signaturesOf(verdict), IsEmpty()) << writeGeneric(source);
    // A refusal is the parser's fault only if it refuses the printer too.
    if (!verdict.skips.empty())
      ASSERT_FALSE(judge(session, source, Plan::of({"custom"})).faults.empty())
          << verdict.skips[0];
  });
}

TEST_F(Omp, MendingRemovesEachDefectThatNearMissesMake) {
  std::set<llvm::StringRef> made;
  auto defectsIn = [](const Case &source) {
    std::set<llvm::StringRef> defects;
    source.module.walkConst([&](const Op &op) {
      for (llvm::StringRef defect : defectsOf(source, op))
        defects.insert(defect);
    });
    return defects;
  };
  for (unsigned seed = 1; seed < 20000; ++seed) {
    Case source = generateCase(grammar, seed);
    breakOneRule(source, Choices::fromSeed(seed));
    made.merge(defectsIn(source));
    repairDefects(source);
    ASSERT_THAT(defectsIn(source), IsEmpty()) << seed;
  }
  std::set<const OpRule *> rules;
  for (const OpSpec &spec : grammar.ops)
    for (const OpRule *rule : spec.rules)
      if (rule->defect)
        rules.insert(rule);
  EXPECT_EQ(made.size(), rules.size() + 1)
      << "each rule's defect, and a wrong arity";
}

TEST_F(Omp, OnlyADefaultMeansTheSameAsNoProperty) {
  const Rules &rules = *grammar.rules;
  EXPECT_TRUE(rules.isDefault("reduction_byref", "array<i1: false, false>"));
  EXPECT_FALSE(rules.isDefault("reduction_byref", "array<i1: false, true>"));
  EXPECT_FALSE(rules.isDefault("hint", "1 : i64"));
  EXPECT_FALSE(rules.isDefault("ordered", "0 : i64"));
  EXPECT_THAT(judge(session, "omp.critical.declare @lock hint(none)",
                    Plan::of({"custom"}))
                  .faults,
              IsEmpty());
}

TEST_F(Omp, PipelinesHoldItsPasses) {
  std::set<std::string> passes;
  for (unsigned seed = 1; seed < 100; ++seed)
    for (const std::string &pass :
         generatePipeline(session, Choices::fromSeed(seed)))
      passes.insert(passName(pass).str());
  EXPECT_THAT(passes,
              testing::IsSupersetOf({"convert-openmp-to-llvm",
                                     "omp-offload-privatization-prepare"}));
}
