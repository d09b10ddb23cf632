/// What the tests need of this project. It has none of MLIR's headers, so that
/// RapidCheck can have RTTI even where MLIR has none.

#ifndef TOY_H
#define TOY_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace toy {

void registerDialect(mlir::DialectRegistry &registry);
void registerSwapOperands();

} // namespace toy

#endif // TOY_H
