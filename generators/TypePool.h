/// Puts together the types that a dialect's cases are drawn from.

#ifndef ACCFUZZ_GENERATORS_TYPEPOOL_H
#define ACCFUZZ_GENERATORS_TYPEPOOL_H

#include "generators/Grammar.h"

namespace accfuzz {

/// One of the dialect's own types.
struct TypeDefinition {
  AttrDefinition syntax;
  /// Its class, base class, traits and interfaces.
  std::vector<std::string> classes;
  /// How the dialect's documentation spells it, if it has no `TypeDef`.
  std::vector<std::string> examples;
};

/// The common types, instances of the dialect's own, and extra types for those
/// `conditions` that few of these meet.
std::vector<TypeInfo> makeTypePool(const Grammar &grammar,
                                   llvm::ArrayRef<TypeDefinition> definitions,
                                   llvm::ArrayRef<llvm::StringRef> conditions);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_TYPEPOOL_H
