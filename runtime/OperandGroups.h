/// Divides an op's operands as the grammar says, with no call into its dialect.

#ifndef ACCFUZZ_RUNTIME_OPERANDGROUPS_H
#define ACCFUZZ_RUNTIME_OPERANDGROUPS_H

#include "generators/grammar/Grammar.h"
#include "mlir/IR/ValueRange.h"

namespace accfuzz {

/// The op's operands by ODS group; nothing if they do not divide that way.
std::optional<llvm::SmallVector<mlir::ValueRange, 3>>
operandGroups(mlir::Operation *op, const OpSpec &spec);

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OPERANDGROUPS_H
