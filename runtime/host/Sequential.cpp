/// Removes OpenACC from a program: loops become scf.for, private variables
/// become their recipes' code, atomics become loads and stores, and whatever
/// only moves data or orders work goes away.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"
#include "runtime/host/Jit.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accfuzz::host {

using Builder = ImplicitLocOpBuilder;

/// The variable behind any number of data clauses.
static Value variableOf(Value value) {
  while (isa_and_nonnull<ACC_DATA_ENTRY_OPS>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// Replaces `variable` and its aliases by `copy` inside `op`.
static void rename(Operation *op, Value variable, Value copy) {
  variable = variableOf(variable);
  op->getRegion(0).walk([&](Operation *inner) {
    for (OpOperand &operand : inner->getOpOperands()) {
      Value name = operand.get();
      // A clause of a loop inside is renamed through its own operand.
      if (!op->isAncestor(name.getParentRegion()->getParentOp()) &&
          variableOf(name) == variable)
        operand.set(copy);
    }
  });
}

/// Moves a region into an scf.execute_region, its arguments replaced.
static ValueRange inlineRegion(Builder &builder, Region &region,
                               ValueRange arguments, TypeRange results = {}) {
  auto wrapper = scf::ExecuteRegionOp::create(builder, results);
  wrapper.getRegion().takeBody(region);
  Block &entry = wrapper.getRegion().front();
  for (auto [argument, value] : llvm::zip(entry.getArguments(), arguments))
    argument.replaceAllUsesWith(value);
  entry.eraseArguments([](BlockArgument unused) { return unused.use_empty(); });
  for (Block &block : wrapper.getRegion()) {
    Operation *end = &block.back();
    if (!isa<acc::YieldOp, acc::TerminatorOp>(end))
      continue;
    Builder atEnd(end->getLoc(), end);
    scf::YieldOp::create(atEnd, end->getOperands().take_front(results.size()));
    end->erase();
  }
  return wrapper.getResults();
}

static ValueRange inlineCopy(Builder &builder, Region &region,
                             ValueRange arguments, TypeRange results = {}) {
  if (region.empty())
    return {};
  Region copy;
  IRMapping mapping;
  region.cloneInto(&copy, mapping);
  return inlineRegion(builder, copy, arguments, results);
}

template <typename Op>
static LogicalResult privatize(Op op) {
  Builder before(op.getLoc(), op);
  Builder after(op.getLoc(), op->getNextNode());
  for (Value operand : llvm::concat<Value>(op.getFirstprivateOperands(),
                                           op.getPrivateOperands(),
                                           op.getReductionOperands())) {
    Operation *clause = operand.getDefiningOp();
    auto name =
        clause ? clause->getAttrOfType<SymbolRefAttr>("recipe") : nullptr;
    Operation *recipe =
        name ? SymbolTable::lookupNearestSymbolFrom(op, name) : nullptr;
    if (!recipe || !acc::getBounds(clause).empty())
      return op.emitError("a private variable has bounds or no recipe");
    // Through the clause's result, so that an enclosing construct renames it.
    Value copy =
        inlineCopy(before, recipe->getRegion(0), operand, operand.getType())[0];
    if (isa<acc::FirstprivateRecipeOp>(recipe))
      inlineCopy(before, recipe->getRegion(1), {operand, copy});
    if (isa<acc::ReductionRecipeOp>(recipe))
      inlineCopy(after, recipe->getRegion(1), {operand, copy});
    inlineCopy(after, recipe->getRegions().back(), {operand, copy});
    rename(op, operand, copy);
  }
  return success();
}

/// Whether `op`, or a data construct or declare directive around it, has a
/// clause for the variable.
static bool isInClause(Operation *op, Value variable) {
  auto names = [&](Operation *directive) {
    return llvm::any_of(directive->getOperands(),
                        [&](Value one) { return variableOf(one) == variable; });
  };
  for (Operation *outer = op; outer->getBlock(); outer = outer->getParentOp()) {
    if ((outer == op || isa<acc::DataOp, acc::DeclareOp>(outer)) &&
        names(outer))
      return true;
    for (Operation *earlier = outer->getPrevNode(); earlier;
         earlier = earlier->getPrevNode())
      if (isa<acc::DeclareEnterOp>(earlier) && names(earlier) &&
          llvm::all_of(earlier->getUsers(), [&](Operation *exit) {
            return exit->getBlock() != outer->getBlock() ||
                   outer->isBeforeInBlock(exit);
          }))
        return true;
  }
  return false;
}

/// Scalars in no clause are firstprivate, unless a loop reduces them.
static void privatizeScalars(Operation *op) {
  SetVector<Value> scalars;
  DenseSet<Value> reduced;
  op->getRegion(0).walk([&](Operation *inner) {
    for (Value operand : inner->getOperands()) {
      auto type = dyn_cast<MemRefType>(operand.getType());
      if (!type || type.getRank() != 0 || variableOf(operand) != operand ||
          op->isAncestor(operand.getParentRegion()->getParentOp()))
        continue;
      scalars.insert(operand);
      if (isa<acc::ReductionOp>(inner))
        reduced.insert(operand);
    }
  });
  Builder builder(op->getLoc(), op);
  for (Value scalar : scalars) {
    if (reduced.contains(scalar) || isInClause(op, scalar))
      continue;
    Value copy =
        memref::AllocaOp::create(builder, cast<MemRefType>(scalar.getType()));
    memref::CopyOp::create(builder, scalar, copy);
    rename(op, scalar, copy);
  }
}

static Value castTo(Builder &builder, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (value.getType().isIndex() || type.isIndex())
    return arith::IndexCastOp::create(builder, type, value);
  if (value.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtSIOp::create(builder, type, value);
  return arith::TruncIOp::create(builder, type, value);
}

/// Each range becomes an scf.while that counts in 128 bits, where no bound of
/// 64 bits can overflow.
static void lowerLoop(acc::LoopOp op) {
  using Predicate = arith::CmpIPredicate;
  Builder builder(op.getLoc(), op);
  Type wide = builder.getIntegerType(128);
  SmallVector<Value> indices;
  for (auto [dim, type] : llvm::enumerate(op.getRegion().getArgumentTypes())) {
    Value first = castTo(builder, op.getLowerbound()[dim], wide);
    Value limit = castTo(builder, op.getUpperbound()[dim], wide);
    Value step = castTo(builder, op.getStep()[dim], wide);
    Value zero = arith::ConstantIntOp::create(builder, wide, 0);
    Value down = arith::CmpIOp::create(builder, Predicate::slt, step, zero);
    bool inclusive =
        op.getInclusiveUpperbound() && (*op.getInclusiveUpperbound())[dim];
    auto loop = scf::WhileOp::create(builder, wide, first);

    Value index = builder.createBlock(&loop.getBefore(), {}, wide, op.getLoc())
                      ->getArgument(0);
    Value above = arith::CmpIOp::create(
        builder, inclusive ? Predicate::sge : Predicate::sgt, index, limit);
    Value below = arith::CmpIOp::create(
        builder, inclusive ? Predicate::sle : Predicate::slt, index, limit);
    Value goesOn = arith::SelectOp::create(builder, down, above, below);
    scf::ConditionOp::create(builder, goesOn, index);

    index = builder.createBlock(&loop.getAfter(), {}, wide, op.getLoc())
                ->getArgument(0);
    indices.push_back(castTo(builder, index, type));
    Value next = arith::AddIOp::create(builder, index, step);
    builder.setInsertionPoint(scf::YieldOp::create(builder, next));
  }
  inlineRegion(builder, op.getRegion(), indices);
}

/// Writes what replaces one op, which the caller then erases.
static LogicalResult replace(Operation *op) {
  Builder builder(op->getLoc(), op);
  auto unwrap = [&](Operation *construct) {
    if (!construct->getRegion(0).empty())
      inlineRegion(builder, construct->getRegion(0), {});
    return success();
  };
  return llvm::TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](acc::LoopOp loop) -> LogicalResult {
        if (loop.getNumResults() != 0 ||
            loop.getRegion().getNumArguments() != loop.getStep().size())
          return loop.emitError("a loop has results or stray arguments");
        if (failed(privatize(loop)))
          return failure();
        lowerLoop(loop);
        return success();
      })
      .Case<acc::ParallelOp, acc::SerialOp, acc::KernelsOp>(
          [&](auto construct) {
            if (!isa<acc::KernelsOp>(op))
              privatizeScalars(op);
            return failed(privatize(construct)) ? failure() : unwrap(op);
          })
      .Case<acc::DataOp, acc::DeclareOp, acc::HostDataOp, acc::AtomicCaptureOp>(
          unwrap)
      .Case([&](acc::AtomicReadOp read) {
        Value value =
            memref::LoadOp::create(builder, read.getX(), ValueRange());
        memref::StoreOp::create(builder, value, read.getV());
        return success();
      })
      .Case([&](acc::AtomicWriteOp write) {
        memref::StoreOp::create(builder, write.getExpr(), write.getX());
        return success();
      })
      .Case([&](acc::AtomicUpdateOp update) {
        Value old =
            memref::LoadOp::create(builder, update.getX(), ValueRange());
        Value value =
            inlineRegion(builder, update.getRegion(), old, old.getType())[0];
        memref::StoreOp::create(builder, value, update.getX());
        return success();
      })
      .Default([](Operation *other) {
        return other->emitError("no sequential form for ") << other->getName();
      });
}

static bool isAcc(Operation *op) {
  return isa_and_nonnull<acc::OpenACCDialect>(op->getDialect());
}

static bool isRecipe(Operation *op) {
  return isa<acc::PrivateRecipeOp, acc::FirstprivateRecipeOp,
             acc::ReductionRecipeOp>(op);
}

/// These ops do nothing when there is one thread and one memory.
static bool isNoOp(Operation *op) {
  return isRecipe(op) ||
         isa<ACC_DATA_ENTRY_OPS, ACC_DATA_EXIT_OPS, acc::DataBoundsOp,
             acc::EnterDataOp, acc::ExitDataOp, acc::UpdateOp, acc::WaitOp,
             acc::InitOp, acc::SetOp, acc::ShutdownOp, acc::RoutineOp,
             acc::DeclareEnterOp, acc::DeclareExitOp>(op);
}

LogicalResult makeSequential(ModuleOp module) {
  // Inside out, so that a construct sees the uses its loops' recipes make.
  SmallVector<Operation *> active;
  module.walk([&](Operation *op) {
    if (isAcc(op) && !isNoOp(op) && !op->hasTrait<OpTrait::IsTerminator>())
      active.push_back(op);
  });
  for (Operation *op : active) {
    if (failed(replace(op)))
      return failure();
    op->erase();
  }

  SmallVector<Operation *> noOps;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    op->removeAttr(acc::getDeclareAttrName());
    op->removeAttr(acc::getRoutineInfoAttrName());
    op->removeAttr(acc::getSpecializedRoutineAttrName());
    if (!isNoOp(op))
      return WalkResult::advance();
    noOps.push_back(op);
    return WalkResult::skip();
  });
  for (Operation *op : noOps)
    if (isa<ACC_DATA_ENTRY_OPS>(op))
      op->getResult(0).replaceAllUsesWith(op->getOperand(0));
  for (Operation *op : noOps)
    op->dropAllReferences();
  for (Operation *op : noOps) {
    if (!op->use_empty())
      return op->emitError("no sequential form for a use of ") << op->getName();
    op->erase();
  }
  return verify(module);
}

} // namespace accfuzz::host
