/// Generates the text of attributes and locations.

#ifndef ACCFUZZ_GENERATORS_SYNTAX_ATTRIBUTES_H
#define ACCFUZZ_GENERATORS_SYNTAX_ATTRIBUTES_H

#include "generators/Choices.h"
#include "generators/grammar/Grammar.h"

namespace accfuzz {

/// Empty if attributes of this kind cannot be made.
std::string generateAttribute(const Grammar &grammar, const AttrKind &kind,
                              Choices &choices);
std::string generateAttribute(const Grammar &grammar,
                              const AttrDefinition &definition,
                              Choices &choices);

/// What follows the mnemonic, given the text of each parameter. Nothing if the
/// format has a custom directive, or a parameter that it needs is empty.
std::optional<std::string>
spellParameters(const AttrDefinition &definition, Choices &choices,
                llvm::function_ref<std::string(const AttrSpec &)> textOf);

/// A constant of this type; empty if there is no way to write one.
std::string generateLiteral(const TypeInfo &type, Choices &choices);

/// What goes inside `loc(…)`; mostly empty, for an unknown location.
std::string generateLocation(Choices &choices, bool hasRanges = true);

/// The symbol reference `@name` for the string attribute `"name"`.
std::string symbolReference(llvm::StringRef quotedName);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_SYNTAX_ATTRIBUTES_H
