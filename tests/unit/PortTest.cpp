#include "generators/case/Port.h"
#include "generators/Generator.h"
#include "generators/case/Writer.h"
#include "oracles/acc/Acc.h"
#include "oracles/omp/Omp.h"
#include "tests/unit/Support.h"
#include "triage/store/Finding.h"
#include "llvm/Config/llvm-config.h"

using namespace accfuzz;
using testing::HasSubstr;

static ValueSpec list(const char *name) {
  return {{}, name, Arity::Many, "", ""};
}

/// A dialect `x` with one op and one enum, which `change` makes a version of.
static std::unique_ptr<Grammar>
version(llvm::function_ref<void(OpSpec &, AttrDefinition &)> change) {
  AttrKind flags{.tag = AttrKind::Enum,
                 .enumeration = {{{"a", 1}, {"b", 2}}, ","}};
  OdsDescription ods{.dialect = "x"};
  ods.attributes.push_back({.className = "KindAttr",
                            .dialect = "x",
                            .mnemonic = "kind",
                            .parameters = {{"value", flags}},
                            .formatText = "$value"});
  ods.ops.push_back({.name = "x.op",
                     .operands = {list("first"), list("second")},
                     .attributes = {{"type", {.tag = AttrKind::Type}}},
                     .regions = {{"body"}, {"last"}},
                     .traits = {"AttrSizedOperandSegments"}});
  change(ods.ops[0], ods.attributes[0]);
  static const Rules none;
  return Grammar::load(encoded(ods), none);
}

static Ported
portTo(llvm::function_ref<void(OpSpec &, AttrDefinition &)> change) {
  return port(
      R"("x.op"(%0, %1, %2) <{operandSegmentSizes = array<i32: 1, 2>, type = i8}> ({}, {^bb0:}) {k = #x<kind a,b>} : (i1, i2, i3) -> ())",
      layoutsOf(*version([](auto &, auto &) {})), *version(change));
}

TEST(Port, OperandsFollowTheirGroups) {
  Ported ported = portTo([](OpSpec &op, auto &) {
    op.operands = {list("second_vars"), list("fresh"), op.operands[0]};
  });
  EXPECT_EQ(ported.loss, "");
  EXPECT_THAT(ported.text, HasSubstr("(%1, %2, %0)"));
  EXPECT_THAT(ported.text, HasSubstr("array<i32: 2, 0, 1>"));
  EXPECT_THAT(ported.text, HasSubstr("(i2, i3, i1)"));
}

TEST(Port, EnumsRegionsAndRenamedPropertiesAreCarried) {
  Ported ported = portTo([](OpSpec &op, AttrDefinition &kind) {
    kind.formatText = "`<` $value `>`";
    op.attributes[0].name = "element_type";
    op.regions = {op.regions[0], {"middle"}, op.regions[1], {"end"}};
  });
  EXPECT_EQ(ported.loss, "");
  EXPECT_THAT(ported.text, HasSubstr("#x.kind<a,b>"));
  EXPECT_THAT(ported.text, HasSubstr("element_type = i8"));
  EXPECT_THAT(ported.text, HasSubstr("({}, {}, {^bb0:}, {})"));
}

TEST(Port, WhatHasNoPlaceIsNamed) {
  EXPECT_EQ(portTo([](OpSpec &op, auto &) { op.operands.pop_back(); }).loss,
            "x.op has no operand second");
  EXPECT_EQ(portTo([](OpSpec &op, auto &) { op.attributes.clear(); }).loss,
            "x.op has no attribute type");
  EXPECT_EQ(portTo([](OpSpec &op, auto &) { op.name = "x.other"; }).loss,
            "there is no op x.op");
  EXPECT_EQ(portTo([](auto &, AttrDefinition &kind) {
              kind.parameters[0].kind.enumeration.enumerants.pop_back();
            }).loss,
            "kind has no b");
}

TEST(Port, TextOfTheSameVersionStaysAsItIs) {
  for (const Grammar *grammar : {accDialect().grammar, ompDialect().grammar}) {
    Layouts layouts = layoutsOf(*grammar);
    for (unsigned seed = 0; seed < 500; ++seed) {
      Case source = generateCase(*grammar, seed);
      for (const std::string &text :
           {writeGeneric(source), writeCustom(source, seed)}) {
        Ported ported = port(text, layouts, *grammar);
        ASSERT_EQ(ported.text, text);
        ASSERT_EQ(ported.loss, "") << text;
        // A reproducer for a parser may end anywhere.
        port(llvm::StringRef(text).take_front(size_t{7} * seed % text.size()),
             layouts, *grammar);
      }
    }
  }
}

TEST(Port, AFindingThatNamesNoLayoutsIsOfMlir22) {
  if (LLVM_VERSION_MAJOR != 22)
    GTEST_SKIP() << "it takes that version's grammar";
  for (const Grammar *grammar : {accDialect().grammar, ompDialect().grammar})
    for (unsigned seed = 0; seed < 1000; ++seed) {
      Finding finding{.files = {{"reproducer.mlir",
                                 writeGeneric(generateCase(*grammar, seed))}}};
      Ported ported = finding.reproducerFor(*grammar);
      ASSERT_EQ(ported.text, finding.reproducer());
      ASSERT_EQ(ported.loss, "");
    }
}
