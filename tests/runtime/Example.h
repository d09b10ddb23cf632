/// Short examples: the middle of a `@main` whose start and end are fixed.

#ifndef ACCFUZZ_TESTS_RUNTIME_EXAMPLE_H
#define ACCFUZZ_TESTS_RUNTIME_EXAMPLE_H

#include "tests/runtime/Parsed.h"
#include "gmock/gmock.h"

namespace accfuzz::test {

/// `body` may use:
/// - the array `%a` (type `!A`), which holds 1, 2, 3, 4, and the scalar `%s`
///   (type `!S`), which holds 10. The program prints both at its end;
/// - the indices `%c0` to `%c4`, `%true` and `%false`;
/// - the recipes `@private`, `@first` and `@sum`;
/// - `BUMP(%a, %i)`, which adds 10 to an element, and `INC(%s)`, which adds 1;
/// - `EACH_I`, the control of a loop over `%a`, and `INDEPENDENT` and `SEQ`.
std::string example(const std::string &body, const std::string &symbols = "");

inline Execution runExample(const std::string &body,
                            const RunOptions &options = {}) {
  return Parsed(example(body)).run(options);
}

/// The output, or else the status and the reason.
std::string outcome(const Execution &execution);
inline std::string outcome(const std::string &body) {
  return outcome(runExample(body));
}

std::vector<std::string> traceOf(const Execution &execution);

inline auto isUndefined(const std::string &reason) {
  return testing::AllOf(testing::StartsWith("undefined"),
                        testing::HasSubstr(reason));
}

} // namespace accfuzz::test

#endif // ACCFUZZ_TESTS_RUNTIME_EXAMPLE_H
