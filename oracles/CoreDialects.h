#ifndef ACCFUZZ_ORACLES_COREDIALECTS_H
#define ACCFUZZ_ORACLES_COREDIALECTS_H

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace accfuzz {

/// Loads acc and the dialects that generated cases borrow ops from.
void loadCoreDialects(mlir::MLIRContext &context);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_COREDIALECTS_H
