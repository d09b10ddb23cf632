/// For each kind of clause, dropping or changing it changes what generated
/// programs do. Otherwise a pass could lose it unseen.

#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "mlir/IR/Verifier.h"
#include "tests/runtime/Parsed.h"
#include "gtest/gtest.h"

using namespace mlir;

namespace accfuzz::test {
namespace {

/// Says whether it changed the op.
using Mutation = std::function<bool(Operation *)>;

/// Removes attributes, and the operand group that they describe.
template <typename Op>
Mutation drop(MutableOperandRange (Op::*group)(),
              const std::vector<const char *> &attributes = {}) {
  return [=](Operation *op) {
    auto typed = dyn_cast<Op>(op);
    if (!typed || (typed.*group)().empty())
      return false;
    (typed.*group)().clear();
    for (const char *name : attributes)
      op->removeAttr(name);
    return true;
  };
}

Mutation dropAttributes(const std::vector<const char *> &attributes) {
  return [=](Operation *op) {
    if (!op->getAttr(attributes.front()))
      return false;
    for (const char *name : attributes)
      op->removeAttr(name);
    return true;
  };
}

/// As `drop`, and the region then uses the original variables.
template <typename Op>
Mutation share(MutableOperandRange (Op::*group)()) {
  return [=](Operation *op) {
    auto typed = dyn_cast<Op>(op);
    if (!typed)
      return false;
    for (Value operand : SmallVector<Value>(OperandRange((typed.*group)())))
      operand.replaceUsesWithIf(
          operand.getDefiningOp()->getOperand(0),
          [&](OpOperand &use) { return use.getOwner() != op; });
    return drop(group)(op);
  };
}

template <typename Op>
Mutation erase() {
  return [](Operation *op) {
    if (!isa<Op>(op))
      return false;
    op->erase();
    return true;
  };
}

/// Makes the op one of another kind, with the same operands and properties.
Mutation become(const char *from, const char *to, const char *drop) {
  return [=](Operation *op) {
    if (op->getName().getStringRef() != from)
      return false;
    NamedAttrList attributes(op->getAttrDictionary());
    attributes.erase(drop);
    attributes.erase("modifiers");
    OperationState state(op->getLoc(), to, op->getOperands(),
                         op->getResultTypes(), attributes);
    op->replaceAllUsesWith(OpBuilder(op).create(state));
    op->erase();
    return true;
  };
}

bool forgetDeviceTypes(Operation *op) {
  auto parallel = dyn_cast<acc::ParallelOp>(op);
  if (!parallel || parallel.getNumWorkers().size() != 2)
    return false;
  parallel.getNumWorkersMutable().erase(1);
  parallel.setNumWorkersDeviceTypeAttr(ArrayAttr::get(
      op->getContext(), parallel.getNumWorkersDeviceTypeAttr()[0]));
  return true;
}

bool dropZero(Operation *op) {
  auto create = dyn_cast<acc::CreateOp>(op);
  if (!create || create.getModifiers() == acc::DataClauseModifier::none)
    return false;
  create.setModifiers(acc::DataClauseModifier::none);
  return true;
}

bool makeNonAtomic(Operation *op) {
  auto update = dyn_cast<acc::AtomicUpdateOp>(op);
  if (!update || update.getIfCond() ||
      isa<acc::AtomicCaptureOp>(op->getParentOp()))
    return false;
  OpBuilder builder(op);
  OperationState state(
      op->getLoc(), "arith.constant", {}, builder.getI1Type(),
      builder.getNamedAttr("value", builder.getBoolAttr(false)));
  update.getIfCondMutable().assign(builder.create(state)->getResult(0));
  return true;
}

bool makeIndependent(Operation *op) {
  auto loop = dyn_cast<acc::LoopOp>(op);
  if (!loop || !loop.getSeqAttr() || loop.getIndependentAttr())
    return false;
  loop.setIndependentAttr(loop.getSeqAttr());
  loop.removeSeqAttr();
  return true;
}

enum class Shows {
  /// Another output, or undefined behaviour.
  InResult,
  InTrace
};

struct Effect {
  const char *clause;
  Shows shows;
  Mutation mutate;
};

std::vector<Effect> effects() {
  using namespace acc;
  using enum Shows;
  return {
      {"copyin", InResult, become("acc.copyin", "acc.create", "dataClause")},
      {"copyout", InResult, erase<CopyoutOp>()},
      {"create", InTrace, become("acc.create", "acc.copyin", "dataClause")},
      {"no_create", InResult,
       become("acc.copyin", "acc.nocreate", "dataClause")},
      {"present", InResult, become("acc.copyin", "acc.present", "dataClause")},
      {"zero", InTrace, dropZero},
      {"bounds", InTrace, drop(&CopyinOp::getBoundsMutable)},
      {"enter_data", InResult, erase<EnterDataOp>()},
      {"exit_data", InResult, erase<ExitDataOp>()},
      {"finalize", InResult, dropAttributes({"finalize"})},
      {"update", InResult, erase<UpdateOp>()},
      {"if_present", InResult, dropAttributes({"ifPresent"})},
      {"declare", InResult, dropAttributes({"acc.declare"})},
      {"if", InTrace, drop(&ParallelOp::getIfCondMutable)},
      {"if_on_data", InTrace, drop(&DataOp::getIfCondMutable)},
      {"if_on_update", InResult, drop(&UpdateOp::getIfCondMutable)},
      {"self", InTrace, drop(&ParallelOp::getSelfCondMutable)},
      {"self_alone", InTrace, dropAttributes({"selfAttr"})},
      {"async", InTrace,
       drop(&ParallelOp::getAsyncOperandsMutable, {"asyncOperandsDeviceType"})},
      {"async_alone", InTrace, dropAttributes({"asyncOnly"})},
      {"wait", InResult,
       drop(&ParallelOp::getWaitOperandsMutable,
            {"waitOperandsDeviceType", "waitOperandsSegments",
             "hasWaitDevnum"})},
      {"wait_alone", InResult, dropAttributes({"waitOnly"})},
      {"wait_directive", InResult, erase<WaitOp>()},
      {"default_async", InTrace, erase<SetOp>()},
      {"num_gangs", InTrace,
       drop(&ParallelOp::getNumGangsMutable,
            {"numGangsDeviceType", "numGangsSegments"})},
      {"num_workers", InTrace,
       drop(&ParallelOp::getNumWorkersMutable, {"numWorkersDeviceType"})},
      {"vector_length", InTrace,
       drop(&KernelsOp::getVectorLengthMutable, {"vectorLengthDeviceType"})},
      {"device_type", InTrace, forgetDeviceTypes},
      {"gang", InTrace, dropAttributes({"gang"})},
      {"gang_arguments", InTrace,
       drop(&LoopOp::getGangOperandsMutable,
            {"gangOperandsArgType", "gangOperandsDeviceType",
             "gangOperandsSegments"})},
      {"worker", InTrace, dropAttributes({"worker"})},
      {"worker_size", InTrace,
       drop(&LoopOp::getWorkerNumOperandsMutable,
            {"workerNumOperandsDeviceType"})},
      {"vector", InTrace, dropAttributes({"vector"})},
      {"vector_size", InTrace,
       drop(&LoopOp::getVectorOperandsMutable, {"vectorOperandsDeviceType"})},
      {"seq", InResult, makeIndependent},
      {"collapse", InTrace, dropAttributes({"collapse", "collapseDeviceType"})},
      {"tile", InTrace,
       drop(&LoopOp::getTileOperandsMutable,
            {"tileOperandsDeviceType", "tileOperandsSegments"})},
      {"inclusive", InResult, dropAttributes({"inclusiveUpperbound"})},
      {"private", InResult, share(&LoopOp::getPrivateOperandsMutable)},
      {"firstprivate", InResult,
       share(&LoopOp::getFirstprivateOperandsMutable)},
      {"reduction", InResult, share(&LoopOp::getReductionOperandsMutable)},
      {"construct_reduction", InResult,
       share(&SerialOp::getReductionOperandsMutable)},
      {"atomic", InResult, makeNonAtomic},
      {"bind", InTrace, dropAttributes({"bindIdName", "bindIdNameDeviceType"})},
      {"bind_string", InTrace,
       dropAttributes({"bindStrName", "bindStrNameDeviceType"})},
  };
}

bool shows(const Effect &effect, uint64_t seed) {
  Parsed module(programFor(seed));
  Execution before = module.run();
  WalkResult walk = module.get()->walk([&](Operation *op) {
    return effect.mutate(op) ? WalkResult::interrupt() : WalkResult::advance();
  });
  ScopedDiagnosticHandler quiet(module.get()->getContext(),
                                [](Diagnostic &) {});
  if (!walk.wasInterrupted() || failed(verify(module.get())))
    return false;
  Execution after = module.run();
  if (effect.shows == Shows::InTrace)
    return after.finished() && compareTraces(before, after);
  return after.status == Execution::Status::Undefined ||
         (after.finished() && after.output != before.output);
}

TEST(Clauses, EachKindHasAnEffect) {
  constexpr uint64_t patience = 2000;
  for (const Effect &effect : effects()) {
    uint64_t seed = 0;
    while (seed < patience && !shows(effect, seed))
      ++seed;
    EXPECT_LT(seed, patience) << effect.clause;
  }
}

} // namespace
} // namespace accfuzz::test
