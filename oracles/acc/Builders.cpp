/// The hand-written ways to build constructs, loops and routines.

#include "oracles/acc/Builders.h"

#include "generators/Clauses.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/ClauseHelpers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accfuzz {

static void setClause(Construction &construction, Op &op, StringRef name,
                      std::vector<ClauseEntry> entries) {
  Clause &clause = *op.clause(name);
  clause.entries = std::move(entries);
  encodeClause(construction.subject.session->grammar, op, clause);
}

/// This builder takes no device types, so its operands are for all devices.
static void callParallelBuilder(Construction &construction,
                                acc::ParallelOp op) {
  Op expected = construction.meant({"ifCond", "selfCond", "reductionOperands",
                                    "privateOperands", "firstprivateOperands",
                                    "dataClauseOperands"});
  for (const Clause &clause : construction.intent.clauses) {
    ArrayRef<ValueId> operands =
        construction.intent.group(clause.rule->operands);
    const ClauseEntry *entry = clause.argumentsFor("none");
    if (!operands.empty() &&
        (!entry || entry->devnum || operands != ArrayRef(entry->operands)))
      return;
    if (entry)
      setClause(construction, expected, clause.rule->name, {*entry});
  }
  ACCFUZZ_EXPECT_BUILT(
      construction, "ParallelOp::build(numGangs, ...)", expected,
      acc::ParallelOp::create(
          builder, loc, op.getNumGangs(), op.getNumWorkers(),
          op.getVectorLength(), op.getAsyncOperands(), op.getWaitOperands(),
          op.getIfCond(), op.getSelfCond(), op.getReductionOperands(),
          op.getPrivateOperands(), op.getFirstprivateOperands(),
          op.getDataClauseOperands()));
}

static void callLoopBuilder(Construction &construction, acc::LoopOp op) {
  Op expected = construction.meant({"lowerbound", "upperbound", "step"});
  expected.results.clear();
  for (StringRef mode : {"seq", "auto", "independent"})
    if (construction.intent.clause(mode)->hasKeyword("none"))
      setClause(construction, expected, mode, {{"none"}});
  ACCFUZZ_EXPECT_BUILT(
      construction, "LoopOp::build(bounds, parMode)", expected,
      acc::LoopOp::create(
          builder, loc, op.getLowerbound(), op.getUpperbound(), op.getStep(),
          op.getDefaultOrDeviceTypeParallelism(acc::DeviceType::None)));
}

static void callRoutineBuilder(Construction &construction, acc::RoutineOp op) {
  construction.noteCall("create");
  ACCFUZZ_EXPECT_BUILT(
      construction, "RoutineOp::create(name, function, implicit)",
      construction.meant({"sym_name", "func_name", "implicit"}),
      acc::RoutineOp::create(builder, loc, op.getSymName(), op.getFuncName(),
                             op.getImplicit()));
}

/// Each helper also sets its entry op's recipe, so that is cleared first.
template <typename EntryOp, typename RecipeOp, typename OpT>
static void addPrivatized(Construction &construction, OpT built,
                          StringRef method, StringRef group,
                          void (OpT::*add)(MLIRContext *, EntryOp, RecipeOp)) {
  for (Value value : construction.values(construction.intent.group(group))) {
    auto entry = value.getDefiningOp<EntryOp>();
    SymbolRefAttr name = entry.getRecipeAttr();
    auto recipe = SymbolTable::lookupNearestSymbolFrom<RecipeOp>(entry, name);
    construction.step(
        method,
        ("{\n  auto entry = " + construction.cppFor(value) + ".getDefiningOp<" +
         llvm::getTypeName<EntryOp>() + ">();\n  built." + method +
         "(&context, entry, SymbolTable::lookupNearestSymbolFrom<" +
         llvm::getTypeName<RecipeOp>() + ">(entry, entry.getRecipeAttr()));\n}")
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
static void callPrivatizationHelpers(Construction &construction, OpT op) {
  if (!allHaveFlatRecipes<acc::PrivateOp>(op.getPrivateOperands()) ||
      !allHaveFlatRecipes<acc::FirstprivateOp>(op.getFirstprivateOperands()) ||
      !allHaveFlatRecipes<acc::ReductionOp>(op.getReductionOperands()))
    return;
  construction.expect("clone", "", construction.meant(), [&] {
    auto built = cast<OpT>(cloneWithout(
        construction, accOdsOps(),
        {"privateOperands", "firstprivateOperands", "reductionOperands"}));
    addPrivatized(construction, built, "addFirstPrivatization",
                  "firstprivateOperands", &OpT::addFirstPrivatization);
    addPrivatized(construction, built, "addReduction", "reductionOperands",
                  &OpT::addReduction);
    addPrivatized(construction, built, "addPrivatization", "privateOperands",
                  &OpT::addPrivatization);
    return built.getOperation();
  });
}

void callAccBuilders(Construction &construction) {
  callOdsBuilders(construction, accOdsOps());
  callDataBuilders(construction);
  callRecipeBuilders(construction);
  TypeSwitch<Operation *>(construction.op)
      .Case<ACC_COMPUTE_CONSTRUCT_AND_LOOP_OPS, acc::DataOp, acc::UpdateOp,
            acc::EnterDataOp, acc::ExitDataOp, acc::RoutineOp, acc::InitOp,
            acc::ShutdownOp>([&](auto op) {
        callClauseHelpers<decltype(op)>(construction, accOdsOps());
        if constexpr (requires { op.getPrivateOperands(); })
          callPrivatizationHelpers(construction, op);
      });
  TypeSwitch<Operation *>(construction.op)
      .Case([&](acc::ParallelOp op) { callParallelBuilder(construction, op); })
      .Case([&](acc::LoopOp op) { callLoopBuilder(construction, op); })
      .Case([&](acc::RoutineOp op) { callRoutineBuilder(construction, op); })
      .Case([&](acc::YieldOp) {
        ACCFUZZ_EXPECT_BUILT(construction, "YieldOp::build()",
                             Op::blank(*construction.intent.spec),
                             acc::YieldOp::create(builder, loc));
      });
}

} // namespace accfuzz
