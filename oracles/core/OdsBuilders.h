/// Calls the builders, setters and removers that ODS generates, through the
/// file that `accfuzz-ods --builders` writes.

#ifndef ACCFUZZ_ORACLES_CORE_ODSBUILDERS_H
#define ACCFUZZ_ORACLES_CORE_ODSBUILDERS_H

#include "oracles/core/BuilderTest.h"

namespace accfuzz {

/// An operand group or attribute that may be absent.
struct OdsMember {
  llvm::StringRef name, clearCode, copyCode;
};

struct OdsOp {
  /// Calls the builder that takes attributes, or the one that takes values.
  mlir::Operation *(*create)(mlir::OpBuilder &, mlir::Location,
                             mlir::Operation *op, bool unwrapped);
  llvm::StringRef wrappedCode, unwrappedCode;
  /// Clears a member of `built`, or copies it from `op`.
  void (*edit)(mlir::Operation *op, mlir::Operation *built,
               llvm::StringRef member, bool clears);
  std::vector<OdsMember> members;
};

using OdsOps = llvm::StringMap<OdsOp>;

/// The two whole-argument builders, `clone`, and every remover and setter.
void callOdsBuilders(BuilderTest &test, const OdsOps &ops);

/// A copy of the op without these members, taken out by their removers.
mlir::Operation *cloneWithout(BuilderTest &test, const OdsOps &ops,
                              llvm::ArrayRef<llvm::StringRef> members);

} // namespace accfuzz

// The generated file is a list of initializers for `OdsOps`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ODS_EDIT(name, clear, copy)                                            \
  if (member == name)                                                          \
    return clears ? void(clear) : void(copy);
#define ODS_DESCRIBE(name, clear, copy) {name, #clear ";", #copy ";"},
#define ODS_OP(Class, wrapped, unwrapped, edits, descriptions)                 \
  {Class::getOperationName(),                                                  \
   {[](mlir::OpBuilder &builder, mlir::Location loc, mlir::Operation *from,    \
       bool takesValues) -> mlir::Operation * {                                \
      auto op = llvm::cast<Class>(from);                                       \
      return takesValues ? Class::create unwrapped : Class::create wrapped;    \
    },                                                                         \
    "auto built = OpT::create" #wrapped ";",                                   \
    "auto built = OpT::create" #unwrapped ";",                                 \
    [](mlir::Operation *from, mlir::Operation *to,                             \
       [[maybe_unused]] llvm::StringRef member,                                \
       [[maybe_unused]] bool clears) {                                         \
      [[maybe_unused]] Class op(from), built(to);                              \
      edits                                                                    \
    },                                                                         \
    {descriptions}}},
// NOLINTEND(bugprone-macro-parentheses)

#endif // ACCFUZZ_ORACLES_CORE_ODSBUILDERS_H
