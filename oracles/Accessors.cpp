/// For every clause and device type, each getter of an op returns what the
/// clause says, including nothing for what is absent. `acc/Accessors.cpp` has
/// acc's calls.

#include "oracles/core/AccessorTest.h"
#include "oracles/core/Checks.h"

namespace accfuzz {

Verdict checkAccessors(const Subject &subject, unsigned) {
  return testEachOp(subject, subject.session->dialect.callAccessors,
                    "accessors");
}

} // namespace accfuzz
