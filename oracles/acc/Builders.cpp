/// The hand-written ways to build constructs, loops and routines.

#include "generators/case/Clauses.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/ClauseHelpers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accfuzz {

static void setClause(BuilderTest &test, Op &op, StringRef name,
                      std::vector<ClauseEntry> entries) {
  Clause &clause = *op.clause(name);
  clause.entries = std::move(entries);
  encodeClause(test.subject.session->grammar, op, clause);
}

/// This builder takes no device types, so its operands are for all devices.
static void callParallelBuilder(BuilderTest &test, acc::ParallelOp op) {
  Op expected =
      test.meant({"ifCond", "selfCond", "reductionOperands", "privateOperands",
                  "firstprivateOperands", "dataClauseOperands"});
  for (const Clause &clause : test.intent.clauses) {
    ArrayRef<ValueId> operands = test.intent.group(clause.rule->operands);
    const ClauseEntry *entry = clause.argumentsFor("none");
    if (!operands.empty() &&
        (!entry || entry->devnum || operands != ArrayRef(entry->operands)))
      return;
    if (entry)
      setClause(test, expected, clause.rule->name, {*entry});
  }
  ACCFUZZ_EXPECT_IF_DECLARED(
      test, "ParallelOp::build(numGangs, ...)", expected,
      acc::ParallelOp::create(
          builder, loc, op.getNumGangs(), op.getNumWorkers(),
          op.getVectorLength(), op.getAsyncOperands(), op.getWaitOperands(),
          op.getIfCond(), op.getSelfCond(), op.getReductionOperands(),
          op.getPrivateOperands(), op.getFirstprivateOperands(),
          op.getDataClauseOperands()));
}

static void callLoopBuilder(BuilderTest &test, acc::LoopOp op) {
  Op expected = test.meant({"lowerbound", "upperbound", "step"});
  expected.results.clear();
  for (StringRef mode : {"seq", "auto", "independent"})
    if (test.intent.clause(mode)->hasKeyword("none"))
      setClause(test, expected, mode, {{"none"}});
  ACCFUZZ_EXPECT_IF_DECLARED(
      test, "LoopOp::build(bounds, parMode)", expected,
      acc::LoopOp::create(
          builder, loc, op.getLowerbound(), op.getUpperbound(), op.getStep(),
          op.getDefaultOrDeviceTypeParallelism(acc::DeviceType::None)));
}

static void callRoutineBuilder(BuilderTest &test, acc::RoutineOp op) {
  test.noteCall("create");
  ACCFUZZ_EXPECT_IF_DECLARED(
      test, "RoutineOp::create(name, function, implicit)",
      test.meant({"sym_name", "func_name", "implicit"}),
      acc::RoutineOp::create(builder, loc, op.getSymName(), op.getFuncName(),
                             op.getImplicit()));
}

/// Each helper also sets its entry op's recipe, so that is cleared first.
template <typename EntryOp, typename RecipeOp, typename OpT>
static void addPrivatized(BuilderTest &test, OpT built, StringRef method,
                          StringRef group,
                          void (OpT::*add)(MLIRContext *, EntryOp, RecipeOp)) {
  for (Value value : test.values(test.intent.group(group))) {
    auto entry = value.getDefiningOp<EntryOp>();
    SymbolRefAttr name = entry.getRecipeAttr();
    auto recipe = SymbolTable::lookupNearestSymbolFrom<RecipeOp>(entry, name);
    test.step(method,
              ("{\n  auto entry = " + test.cppFor(value) + ".getDefiningOp<" +
               llvm::getTypeName<EntryOp>() + ">();\n  built." + method +
               "(&context, entry, SymbolTable::lookupNearestSymbolFrom<" +
               llvm::getTypeName<RecipeOp>() +
               ">(entry, entry.getRecipeAttr()));\n}")
                  .str(),
              group);
    entry.removeRecipeAttr();
    (built.*add)(built.getContext(), entry, recipe);
    // A lost recipe is made to show as a difference in the group.
    if (entry.getRecipeAttr() != name)
      built->setAttr(group, name);
    entry.setRecipeAttr(name);
  }
}

template <typename EntryOp>
static bool allHaveFlatRecipes(ValueRange values) {
  return llvm::all_of(values, [](Value value) {
    auto entry = value.getDefiningOp<EntryOp>();
    return entry && isa_and_present<FlatSymbolRefAttr>(entry.getRecipeAttr()) &&
           acc::isPointerLikeType(entry.getVar().getType());
  });
}

template <typename OpT>
static void callPrivatizationHelpers(BuilderTest &test, OpT op) {
  if (!allHaveFlatRecipes<acc::PrivateOp>(op.getPrivateOperands()) ||
      !allHaveFlatRecipes<acc::FirstprivateOp>(op.getFirstprivateOperands()) ||
      !allHaveFlatRecipes<acc::ReductionOp>(op.getReductionOperands()))
    return;
  test.expect("clone", "", test.meant(), [&] {
    auto built = cast<OpT>(cloneWithout(
        test, accOdsOps(),
        {"privateOperands", "firstprivateOperands", "reductionOperands"}));
    addPrivatized(test, built, "addFirstPrivatization", "firstprivateOperands",
                  &OpT::addFirstPrivatization);
    addPrivatized(test, built, "addReduction", "reductionOperands",
                  &OpT::addReduction);
    addPrivatized(test, built, "addPrivatization", "privateOperands",
                  &OpT::addPrivatization);
    return built.getOperation();
  });
}

void callAccBuilders(BuilderTest &test) {
  callOdsBuilders(test, accOdsOps());
  callDataBuilders(test);
  callRecipeBuilders(test);
  callCodegenBuilders(test);
  TypeSwitch<Operation *>(test.op)
      .Case<ACC_COMPUTE_CONSTRUCT_AND_LOOP_OPS, acc::DataOp, acc::UpdateOp,
            acc::EnterDataOp, acc::ExitDataOp, acc::RoutineOp, acc::InitOp,
            acc::ShutdownOp>([&](auto op) {
        callClauseHelpers<decltype(op)>(test, accOdsOps());
        using OpT = decltype(op);
        if constexpr (requires {
                        &OpT::addPrivatization;
                        &OpT::addFirstPrivatization;
                        &OpT::addReduction;
                      })
          callPrivatizationHelpers(test, op);
      });
  TypeSwitch<Operation *>(test.op)
      .Case([&](acc::ParallelOp op) { callParallelBuilder(test, op); })
      .Case([&](acc::LoopOp op) { callLoopBuilder(test, op); })
      .Case([&](acc::RoutineOp op) { callRoutineBuilder(test, op); })
      .Case([&](acc::YieldOp op) {
        ACCFUZZ_EXPECT_IF_DECLARED(test, "YieldOp::build()",
                                   Op::blank(*test.intent.spec),
                                   acc::YieldOp::create(builder, loc));
      });
}

} // namespace accfuzz
