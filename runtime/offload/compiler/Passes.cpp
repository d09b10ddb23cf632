#include "runtime/offload/compiler/Passes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVM/NVVM/Target.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "runtime/offload/cuda/Driver.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accfuzz::offload {

void loadGpuDialects(MLIRContext &context) {
  DialectRegistry registry;
  arith::registerConvertArithToLLVMInterface(registry);
  cf::registerConvertControlFlowToLLVMInterface(registry);
  registerConvertMemRefToLLVMInterface(registry);
  ub::registerConvertUBToLLVMInterface(registry);
  NVVM::registerNVVMTargetInterfaceExternalModels(registry);
  registerGPUDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  context.appendDialectRegistry(registry);
  context.loadAllAvailableDialects();
}

LogicalResult outlineKernels(Operation *module) {
  PassManager passes(module->getContext());
  passes.addPass(createGpuLaunchSinkIndexComputationsPass());
  passes.addPass(createGpuKernelOutliningPass());
  return passes.run(module);
}

LogicalResult lowerToNvvm(Operation *module) {
  // LLVM's default aligns i64 to four bytes, which splits each access in two.
  module->getRegion(0).front().front().setAttr(
      "llvm.data_layout", StringAttr::get(module->getContext(), "e-i64:64"));
  PassManager passes(module->getContext());
  passes.enableVerifier(false);
  passes.addPass(createSCFToControlFlowPass());
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(createLowerAffinePass());
  passes.addNestedPass<gpu::GPUModuleOp>(createConvertGpuOpsToNVVMOps());
  passes.addPass(createReconcileUnrealizedCastsPass());
  return passes.run(module);
}

LogicalResult serializeToPtx(Operation *module, std::string &ptx) {
  // The driver optimizes the PTX anyway, and level 0 compiles twice as fast.
  std::string target = llvm::formatv(
      R"([#nvvm.target<O = 0, chip = "sm_{0}", features = "+ptx{1}">])",
      cuda::oldestCapability, cuda::ptxVersion);
  module->getRegion(0).front().front().setAttr(
      "targets", parseAttribute(target, module->getContext()));
  GpuModuleToBinaryPassOptions format;
  format.compilationTarget = "isa";

  PassManager passes(module->getContext());
  passes.addPass(createGpuModuleToBinaryPass(format));
  if (failed(passes.run(module)))
    return failure();
  auto binary = cast<gpu::BinaryOp>(module->getRegion(0).front().front());
  ptx = cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject().str();
  return success();
}

} // namespace accfuzz::offload
