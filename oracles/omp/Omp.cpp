#include "oracles/omp/Omp.h"

#include "generators/omp/OmpRules.h"
#include "mlir/Conversion/OpenMPToLLVM/ConvertOpenMPToLLVM.h"
#include "mlir/Dialect/OpenMP/Transforms/Passes.h"
#include "mlir/IR/Dialect.h"
#include "oracles/core/PassRules.h"

// The dialect class alone: its ops' header takes many seconds to compile.
#include "mlir/Dialect/OpenMP/OpenMPOpsDialect.h.inc"

using llvm::StringRef;

namespace accfuzz {

static void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<mlir::omp::OpenMPDialect>();
}

static void registerPasses() {
  mlir::omp::registerOpenMPPasses();
  mlir::registerPass([] { return mlir::createConvertOpenMPToLLVMPass(); });
}

/// The greedy rewriter folds and erases dead ops, as `canonicalize` does.
static std::vector<StringRef> builtOn(StringRef pass) {
  if (llvm::is_contained({"inline", "cse", "sccp"}, passName(pass)))
    return {"canonicalize"};
  return {};
}

const LinkedDialect &ompDialect() {
  static const PassRules passRules{builtOn, ompFeaturesOf};
  static const LinkedDialect dialect{.grammar = &ompGrammar(),
                                     .registerDialects = registerDialects,
                                     .passRules = &passRules,
                                     .registerPasses = registerPasses,
                                     .longName = "OpenMP"};
  return dialect;
}

} // namespace accfuzz
