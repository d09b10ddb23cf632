/// Structural comparison of IR.

#ifndef ACCFUZZ_ORACLES_CORE_COMPARE_H
#define ACCFUZZ_ORACLES_CORE_COMPARE_H

#include "compilers/Session.h"

namespace accfuzz {

struct Difference {
  enum Kind {
    Dropped,
    Added,
    Changed,
    /// An absent array came back empty. The meaning is kept.
    EmptyForAbsent,
    /// In an op of another dialect. Without its grammar, a default that is left
    /// out or a constant that is folded cannot be told from a loss.
    Foreign
  };
  Kind kind;
  /// The op on the first side, and its name.
  const void *owner;
  std::string op;
  /// A property, attribute or operand group, or else words such as `regions`.
  std::string member;
  /// Empty for an absent member.
  std::string before, after;
  /// How the op holds the member, where that is not as an ODS attribute.
  enum Storage { Other, Discardable, NativeProperty } storage = Other;

  bool isCosmetic() const { return kind >= EmptyForAbsent; }
  /// One sentence that says which op and member differ, and how.
  std::string describe() const;
};

/// Every difference between two ops of one context. Values from outside them
/// must be the same values.
std::vector<Difference> compare(Session &session, mlir::Operation *before,
                                mlir::Operation *after,
                                bool withLocations = false);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_COMPARE_H
