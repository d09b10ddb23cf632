/// How versions differ in the acc dialect's C++ API, by feature.
///
/// Each call of a hand-written method is guarded, so that a renamed one drops
/// its check and the rest builds. `uncheckedAccMethods` then names it.

#ifndef ACCFUZZ_ORACLES_ACC_API_H
#define ACCFUZZ_ORACLES_ACC_API_H

#include "mlir/Dialect/OpenACC/OpenACC.h"

// Those that only some versions define.
namespace mlir::acc {
class ComputeRegionOp;
class GPUSharedMemoryOp;
class MapInfoOp;
class ParWidthOp;
class PrivateLocalOp;
class PrivatizeOp;
class ReductionAccumulateOp;
class ReductionCombineOp;
class ReductionInitOp;
class UnwrapPrivateOp;
} // namespace mlir::acc

namespace accfuzz {

/// Calls `visit` if this MLIR has the op's class, and `op` is one.
template <typename OpT>
void ifOp(mlir::Operation *op, auto visit) {
  if constexpr (requires { sizeof(OpT); })
    if (auto typed = llvm::dyn_cast<OpT>(op))
      visit(typed);
}

/// Runs the statements if `probe` compiles. Both see `variable` as dependent,
/// and must name acc's free functions without their namespace.
#define ACCFUZZ_IF_DECLARED(variable, probe, ...)                              \
  [&]([[maybe_unused]] auto variable) { /* NOLINT(*-macro-parentheses) */      \
                                        using namespace mlir::acc;             \
                                        if constexpr (requires { probe; }) {   \
                                          __VA_ARGS__;                         \
                                        }                                      \
  }(variable)

/// `ACCFUZZ_EXPECT_BUILT`, or else a skip if there is no such builder.
#define ACCFUZZ_EXPECT_IF_DECLARED(test, way, expected, ...)                   \
  [&]([[maybe_unused]] auto op, [[maybe_unused]] auto loc) {                   \
    if constexpr (requires(mlir::OpBuilder builder) { __VA_ARGS__; })          \
      (test).expect(way, "auto built = " #__VA_ARGS__ ";", expected, [&] {     \
        mlir::OpBuilder &builder = (test).builder;                             \
        return (__VA_ARGS__).getOperation();                                   \
      });                                                                      \
    else                                                                       \
      (test).skipMissing(way);                                                 \
  }(op, (test).loc)

/// What a macro expands to, for a report.
#define ACCFUZZ_TEXT_OF(macro) ACCFUZZ_QUOTED(macro)
#define ACCFUZZ_QUOTED(...) #__VA_ARGS__

/// `createAndPopulate` takes the variable, or else its type.
template <typename RecipeOp>
constexpr bool populatesFromValue =
    requires(mlir::OpBuilder builder, mlir::Value variable) {
      RecipeOp::createAndPopulate(builder, variable.getLoc(), "", variable);
    };

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_API_H
