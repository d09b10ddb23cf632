/// What accfuzz needs to know about the planted dialect beyond its ODS.

#include "generators/Embedded.h"
#include "generators/acc/AccRules.h"
#include "oracles/Passes.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/ClauseHelpers.h"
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

static void callAccessors(Inspection &inspection) {
  TypeSwitch<Operation *>(inspection.op).Case<LaunchOp, FenceOp>([&](auto op) {
    callClauseGetters(inspection, op);
  });
}

static Value getCondition(Operation *op) {
  if (auto launch = dyn_cast<LaunchOp>(op))
    return launch.getCondition();
  auto fence = dyn_cast<FenceOp>(op);
  return fence && !isOn("query") ? fence.getCondition() : Value();
}

static void callQueries(Inspection &inspection) {
  inspection.expect({"getCondition", "getCondition(op)"},
                    inspection.operand("condition"),
                    [&] { return getCondition(inspection.op); });
}

static ScopeOp createScope(OpBuilder &builder, Location loc) {
  auto scope = ScopeOp::create(builder, loc, Type());
  if (isOn("moves-builder"))
    builder.createBlock(&scope.getBody());
  if (isOn("stray-op"))
    ScopeOp::create(builder, loc, Type());
  return scope;
}

static void callBuilders(Construction &construction) {
  static const OdsOps ops{
#include "PlantedBuilders.inc"
  };
  callOdsBuilders(construction, ops);
  TypeSwitch<Operation *>(construction.op)
      .Case<LaunchOp, FenceOp>(
          [&](auto op) { callClauseHelpers<decltype(op)>(construction, ops); })
      .Case([&](ScopeOp) {
        ACCFUZZ_EXPECT_BUILT(construction, "createScope",
                             accfuzz::Op::blank(*construction.intent.spec),
                             createScope(builder, loc));
      });
}

const LinkedDialect &linkedDialect() {
  static const Rules rules = makeRules();
  static const std::unique_ptr<Grammar> grammar =
      cantFail(Grammar::load(plantedGrammar().at("planted.json"), rules));
  static const PassRules passRules{
      registerPasses, accPassRules().contractOf, accPassRules().builtOn,
      [](const Case &) { return std::vector<StringRef>(); },
      accPassRules().handlerOf};
  static const LinkedDialect dialect{grammar.get(), registerDialect,
                                     callAccessors, callQueries,
                                     callBuilders,  &passRules};
  return dialect;
}

} // namespace planted
