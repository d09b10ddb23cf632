#include "runtime/OperandGroups.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace accfuzz {

std::optional<SmallVector<ValueRange, 3>> operandGroups(Operation *op,
                                                        const OpSpec &spec) {
  SmallVector<int64_t> sizes;
  if (spec.hasOperandSegments()) {
    if (auto stated =
            op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes"))
      llvm::append_range(sizes, stated.asArrayRef());
  } else {
    int64_t single = llvm::count_if(spec.operands, [](const ValueSpec &group) {
      return group.arity == Arity::One;
    });
    int64_t shared = std::max<int64_t>(1, spec.operands.size() - single);
    for (const ValueSpec &group : spec.operands)
      sizes.push_back(group.arity == Arity::One
                          ? 1
                          : (op->getNumOperands() - single) / shared);
    // No verifier counts groups of one size. The last takes what is left over,
    // so that a rule can see it.
    if (shared > 1 && spec.operands.back().arity == Arity::Many)
      sizes.back() += (op->getNumOperands() - single) % shared;
  }
  if (sizes.size() != spec.operands.size() ||
      llvm::sum_of(sizes) != op->getNumOperands() ||
      llvm::any_of(sizes, [](int64_t size) { return size < 0; }))
    return std::nullopt;
  SmallVector<ValueRange, 3> groups;
  ValueRange rest = op->getOperands();
  for (int64_t size : sizes) {
    groups.push_back(rest.take_front(size));
    rest = rest.drop_front(size);
  }
  return groups;
}

} // namespace accfuzz
