/// The palette of types, and which of them meet an ODS constraint.

#ifndef ACCFUZZ_GENERATORS_TYPES_H
#define ACCFUZZ_GENERATORS_TYPES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace accfuzz {

struct TypeInfo {
  std::string text;
  /// The C++ classes and interfaces that it is, without namespaces, and the
  /// `Type::is…` calls that it answers with true.
  std::vector<std::string> classes;
  /// What it holds or points to; empty if it does not say.
  std::string element = {};
  /// Drawn seldom, since dialects often refuse it where ODS seems to allow it.
  bool isRare = false;

  bool is(llvm::StringRef className) const;
};

/// Upstream's common types, simplest first.
std::vector<TypeInfo> builtinTypes();

/// Evaluates an ODS predicate, which is C++, as far as `TypeInfo` can answer.
/// A test that it cannot answer counts as false.
std::vector<const TypeInfo *> typesThatMeet(llvm::StringRef condition,
                                            llvm::ArrayRef<TypeInfo> palette);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_TYPES_H
