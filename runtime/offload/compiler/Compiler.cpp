#include "runtime/offload/compiler/Compiler.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "runtime/host/Jit.h"
#include "runtime/interpreter/Stop.h"
#include "runtime/offload/compiler/Passes.h"
#include "runtime/offload/core/WireFields.h"
#include "runtime/offload/lowering/Lowering.h"
#include "support/portable/Tasks.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace accfuzz::offload {

/// Only children put anything into it.
static MLIRContext &compilerContext() {
  static MLIRContext *const context = [] {
    auto *made = new MLIRContext(MLIRContext::Threading::DISABLED);
    host::loadDialects(*made);
    loadGpuDialects(*made);
    return made;
  }();
  return *context;
}

static Program compile(Operation *original, Backend backend) {
  MLIRContext &context = compilerContext();
  host::Copy source(original, context);
  auto require = [&](bool succeeded) {
    if (!succeeded)
      interpreter::unsupported("cannot lower: " + source.error);
  };
  require(static_cast<bool>(source.module));

  Program program;
  Location nowhere = UnknownLoc::get(&context);
  OwningOpRef<ModuleOp> host = ModuleOp::create(nowhere);
  OwningOpRef<ModuleOp> device = ModuleOp::create(nowhere);
  lowerToGpu(*source.module, *host, program);
  require(succeeded(outlineKernels(*host)));
  Operation *kernels = host->lookupSymbol(kernelModuleName);
  if (kernels)
    kernels->moveBefore(device->getBody(), device->end());
  lowerLaunches(*host);

  llvm::LLVMContext llvmContext;
  llvmContext.setDiscardValueNames(true);
  auto translate = [&](Operation *module) {
    auto translated = translateModuleToLLVMIR(module, llvmContext, "program",
                                              /*disableVerification=*/true);
    require(translated != nullptr);
    return translated;
  };
  require(succeeded(host::lowerToLLVM(*host)));
  program.host = assemble(*translate(*host)->getFunction(entryName));
  if (!kernels)
    return program;

  require(succeeded(lowerToNvvm(*device)));
  if (backend == Backend::Cuda) {
    require(succeeded(serializeToPtx(*device, program.ptx)));
    // Some arithmetic becomes a call into NVIDIA's math library, silently.
    if (StringRef(program.ptx).contains(".extern"))
      interpreter::unsupported("a kernel needs a function of libdevice");
    return program;
  }
  auto translated = translate(kernels);
  for (size_t number = 0; number < program.kernelCount; ++number)
    program.kernels.push_back(
        assemble(*translated->getFunction(kernelName(number))));
  return program;
}

std::vector<Program> compileBatch(ArrayRef<Operation *> modules,
                                  Backend backend, unsigned jobs) {
  // A context never frees its attributes, so a child does only so many.
  constexpr unsigned modulesPerChild = 500;
  compilerContext();
  unsigned done = 0;
  auto run = [&](size_t task, bool &isLast) {
    isLast = ++done == modulesPerChild;
    try {
      return encoded(compile(modules[task], backend));
    } catch (const interpreter::Stop &stop) {
      return encoded(Program{.unsupported = stop.reason});
    }
  };
  std::vector<Program> programs;
  for (const TaskOutcome &outcome :
       runTasks({.count = modules.size(),
                 .jobs = jobs,
                 .timeout = std::chrono::seconds(60),
                 .run = run}))
    programs.push_back(
        outcome.status == TaskOutcome::Status::Answered
            ? decoded<Program>(outcome.text)
            : Program{.unsupported = "while lowering: " + outcome.text});
  return programs;
}

} // namespace accfuzz::offload
