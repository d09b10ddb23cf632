/// ODS's declarative assembly format, as a tree.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_FORMAT_H
#define ACCFUZZ_GENERATORS_GRAMMAR_FORMAT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace accfuzz {

struct FormatElement {
  enum Kind {
    Literal,
    Variable,
    /// `attr-dict`, `type(…)` and the like; children are the arguments.
    Directive,
    /// `custom<text>(children)`.
    Custom,
    /// Children are the `Sequence` to take when the anchor is present and,
    /// perhaps, the one to take otherwise.
    Optional,
    /// Children are `Sequence`s that may come in any order.
    Oilist,
    Sequence
  };
  Kind kind = Sequence;
  std::string text;
  std::vector<FormatElement> children;
  bool isAnchor = false;

  bool operator==(const FormatElement &) const = default;

  /// Visits this element and all below it, parents first.
  void walk(llvm::function_ref<void(const FormatElement &)> visit) const;
  /// The names of the variables below, each once, in order.
  llvm::SmallVector<llvm::StringRef> variables() const;
  /// The custom directive that reads and writes `variable`, or null.
  const FormatElement *customDirectiveOf(llvm::StringRef variable) const;
};

/// A whole format: one `Sequence`.
using Format = FormatElement;

/// `source` is a format that mlir-tblgen accepts.
Format parseFormat(llvm::StringRef source);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_FORMAT_H
