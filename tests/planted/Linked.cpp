/// What accfuzz needs to know about the planted dialect beyond its ODS.

#include "generators/acc/AccRules.h"
#include "generators/grammar/Embedded.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/ClauseHelpers.h"
#include "oracles/core/PassRules.h"
#include "tests/planted/Planted.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace accfuzz;
using namespace mlir;

namespace accfuzz {
const EmbeddedFiles &plantedGrammar();
} // namespace accfuzz

namespace planted {

static Rules makeRules() {
  Rules rules = accRules();
  rules.ops.clear();
  rules.directives = {
      {"Queue",
       accRules().directive("DeviceTypeOperandsWithKeywordOnly")->spell},
      {"Label", accRules().directive("RecipeSym")->spell}};
  return rules;
}

static void callAccessors(AccessorTest &test) {
  TypeSwitch<Operation *>(test.op).Case<LaunchOp, FenceOp>(
      [&](auto op) { callClauseGetters(test, op); });
}

static Value getCondition(Operation *op) {
  if (auto launch = dyn_cast<LaunchOp>(op))
    return launch.getCondition();
  auto fence = dyn_cast<FenceOp>(op);
  return fence && !isOn("query") ? fence.getCondition() : Value();
}

static void callQueries(AccessorTest &test) {
  test.expect({"getCondition", "getCondition(op)"}, test.operand("condition"),
              [&] { return getCondition(test.op); });
}

static ScopeOp createScope(OpBuilder &builder, Location loc) {
  auto scope = ScopeOp::create(builder, loc, Type());
  if (isOn("moves-builder"))
    builder.createBlock(&scope.getBody());
  if (isOn("stray-op"))
    ScopeOp::create(builder, loc, Type());
  return scope;
}

static void callBuilders(BuilderTest &test) {
  static const OdsOps ops{
#include "PlantedBuilders.inc"
  };
  callOdsBuilders(test, ops);
  TypeSwitch<Operation *>(test.op)
      .Case<LaunchOp, FenceOp>(
          [&](auto op) { callClauseHelpers<decltype(op)>(test, ops); })
      .Case([&](ScopeOp) {
        ACCFUZZ_EXPECT_BUILT(test, "createScope",
                             accfuzz::Op::blank(*test.intent.spec),
                             createScope(builder, loc));
      });
}

const LinkedDialect &linkedDialect() {
  static const Rules rules = makeRules();
  static const std::unique_ptr<Grammar> grammar =
      Grammar::load(plantedGrammar().at("planted.grammar"), rules);
  static const PassRules passRules{
      accPassRules().builtOn,
      [](const Case &) { return std::vector<InputFeature>(); },
      accPassRules().contractOf};
  static const LinkedDialect dialect{
      grammar.get(), registerDialect, callAccessors, callQueries,
      callBuilders,  &passRules,      registerPasses};
  return dialect;
}

} // namespace planted
