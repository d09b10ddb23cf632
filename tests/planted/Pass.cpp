/// A pass that swaps the operands of additions, with faults to switch on.

#include "mlir/Pass/Pass.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassRegistry.h"
#include "tests/planted/Faults.h"

using namespace mlir;

namespace planted {
namespace {

struct Commute : PassWrapper<Commute, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Commute)

  Commute() = default;
  Commute(const Commute &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "planted-commute"; }

  Option<bool> eager{*this, "eager", llvm::cl::init(false)};

protected:
  void runOnOperation() override {
    assert(!isOn("pass-always-crashes"));
    getOperation()->walk([&](Operation *op) {
      StringRef name = op->getName().getStringRef();
      if (name == "arith.addi" ||
          (name == "arith.subi" && eager && isOn("pass-wrong")))
        op->setOperands({op->getOperand(1), op->getOperand(0)});
      if (name != "arith.muli")
        return;
      assert(!isOn("pass-crash"));
      if (isOn("pass-invalid"))
        op->eraseOperand(0);
      if (isOn("pass-complains") || isOn("pass-declines"))
        op->emitError("cannot handle a product");
      if (isOn("pass-declines"))
        signalPassFailure();
    });
  }
};

} // namespace

void registerPasses() { PassRegistration<Commute>(); }

} // namespace planted
