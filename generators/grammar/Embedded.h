/// Files that the build compiles into the program.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_EMBEDDED_H
#define ACCFUZZ_GENERATORS_GRAMMAR_EMBEDDED_H

#include <map>
#include <string_view>

namespace accfuzz {

/// Contents by relative path.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

/// `NAME.grammar` for each linked dialect.
const EmbeddedFiles &embeddedGrammars();

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_EMBEDDED_H
