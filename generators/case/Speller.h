/// Spells one op in custom form by following its assembly format.

#ifndef ACCFUZZ_GENERATORS_CASE_SPELLER_H
#define ACCFUZZ_GENERATORS_CASE_SPELLER_H

#include "generators/Choices.h"
#include "generators/case/Writer.h"

namespace accfuzz {

class Speller {
public:
  static bool canSpell(const Case &source, const Op &op);

  Speller(Writer &out, const Op &op, uint64_t style);
  void run();

  /// Whether the clause's keyword-only device types go into the attribute
  /// dictionary, and so not into its directive.
  bool defersKeywords(const Clause &clause) const;

  Writer &out;
  const Op &op;
  /// Depend on the style and this op alone, so that a spelling survives the
  /// removal of other ops.
  Choices choices;

private:
  void spell(const FormatElement &element);
  void spellVariable(llvm::StringRef name);
  void spellDirective(const FormatElement &directive);
  /// Those that the format has no place for.
  std::vector<NamedAttr> otherProperties() const;
  void spellProperties();
  void spellDictionary(bool withKeyword);
  bool isPresent(const FormatElement &element) const;
  Values valuesOf(const FormatElement &element) const;

  llvm::SmallVector<llvm::StringRef> deferred;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CASE_SPELLER_H
