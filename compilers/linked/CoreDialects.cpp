#include "compilers/linked/Linked.h"

#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Dialect.h"
#include "mlir/Transforms/InliningUtils.h"
#include "runtime/AccExtensions.h"

// The dialect classes alone: their ops' headers take many seconds to compile.
#include "mlir/Dialect/Arith/IR/ArithOpsDialect.h.inc"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOpsDialect.h.inc"
#include "mlir/Dialect/Func/IR/FuncOpsDialect.h.inc"
#include "mlir/Dialect/OpenACC/OpenACCOpsDialect.h.inc"
#include "mlir/Dialect/SCF/IR/SCFOpsDialect.h.inc"

using namespace mlir;

void accfuzz::loadCoreDialects(MLIRContext &context) {
  DialectRegistry extensions;
  func::registerInlinerExtension(extensions);
  acc::registerAllExtensions(extensions);
  context.appendDialectRegistry(extensions);
  context.loadDialect<acc::OpenACCDialect, arith::ArithDialect,
                      cf::ControlFlowDialect, func::FuncDialect,
                      gpu::GPUDialect, scf::SCFDialect>();

  // acc loads llvm, which promises this interface, and with assertions `inline`
  // insists on it. This one inlines nothing, and yields to an earlier one.
  struct NoInlining : DialectInlinerInterface {
    explicit NoInlining(Dialect *dialect) : DialectInlinerInterface(dialect) {}
  };
  context.getLoadedDialect("llvm")->addInterface<NoInlining>();
}
