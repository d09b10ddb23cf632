/// A pass that is right for an op that commutes, and wrong for any other.

#include "Toy.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace {

struct SwapOperands : PassWrapper<SwapOperands, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SwapOperands)

  SwapOperands() = default;
  SwapOperands(const SwapOperands &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "swap-operands"; }

  Option<std::string> name{*this, "op", llvm::cl::init("arith.addi")};

protected:
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (op->getName().getStringRef() == name && op->getNumOperands() == 2)
        op->setOperands({op->getOperand(1), op->getOperand(0)});
    });
  }
};

} // namespace

void toy::registerSwapOperands() { PassRegistration<SwapOperands>(); }
