/// The pool of types, and which of them meet an ODS constraint.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_TYPES_H
#define ACCFUZZ_GENERATORS_GRAMMAR_TYPES_H

#include "generators/Choices.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace accfuzz {

struct TypeInfo {
  std::string text;
  /// The C++ classes and interfaces that it is, without namespaces, and the
  /// `Type::is…` calls that it answers with true.
  std::vector<std::string> classes;
  /// What it holds, points to or returns; empty if it does not say.
  std::string element = {};
  /// Drawn seldom, since dialects often refuse it where ODS seems to allow it.
  bool isRare = false;
  /// Of a ranked type; a dynamic size is negative.
  std::optional<std::vector<int64_t>> shape = {};
  /// Of a function type.
  std::vector<std::string> inputs = {};

  bool is(llvm::StringRef className) const;
};

/// Upstream's common types, simplest first.
std::vector<TypeInfo> commonTypes();

/// Further upstream types, for constraints that few of the common ones meet.
std::vector<TypeInfo> extraTypes();

/// The pool's types that an ODS predicate allows.
struct TypeConstraint {
  /// Those that meet it, or seem to.
  std::vector<const TypeInfo *> types;
  /// Rare ones, and those of which ODS cannot tell whether they meet it.
  std::vector<const TypeInfo *> unlikelyTypes;

  /// Evaluates `condition`, which is C++, as far as `TypeInfo` can answer.
  static TypeConstraint evaluate(llvm::StringRef condition,
                                 llvm::ArrayRef<TypeInfo> pool);
  /// The subset whose types pass `test`.
  TypeConstraint where(llvm::function_ref<bool(const TypeInfo &)> test) const;
  /// Null if there is none.
  const TypeInfo *pick(Choices &choices) const;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_TYPES_H
