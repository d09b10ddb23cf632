/// The tests' MLIR is written in version 22's syntax.

#ifndef ACCFUZZ_TESTS_FIXTURES_H
#define ACCFUZZ_TESTS_FIXTURES_H

#include <string>

namespace accfuzz::test {

/// With another version linked, MLIR 22 reads it, and its generic form is
/// carried over.
std::string inLinkedSyntax(const std::string &text);

} // namespace accfuzz::test

#endif // ACCFUZZ_TESTS_FIXTURES_H
