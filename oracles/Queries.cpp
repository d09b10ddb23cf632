/// The dialect's free functions return what the op holds. `acc/Queries.cpp` has
/// acc's calls.

#include "oracles/core/AccessorTest.h"
#include "oracles/core/Checks.h"

namespace accfuzz {

Verdict checkQueries(const Subject &subject, unsigned) {
  return testEachOp(subject, subject.session->dialect.callQueries, "queries");
}

} // namespace accfuzz
