/// Bytecode of each version reads back as the same IR, with the same locations.

#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"

namespace accfuzz {

Verdict checkBytecode(const Subject &subject, unsigned version) {
  constexpr Action action = Action::BytecodeRoundTrip;
  std::string argument = std::to_string(version);
  return attempt(action, argument, [&] {
    Session &session = *subject.session;
    std::optional<OwnedOp> reread =
        session.throughBytecode(subject.module.get(), version);
    if (!reread)
      return Verdict::skipped("bytecode: the writer refuses version " +
                              argument);
    if (!*reread)
      return blameParseError(subject.source, {}, session.diagnostic, action,
                             argument);
    return blameDifferences(session.grammar,
                            compare(session, subject.module.get(),
                                    reread->get(),
                                    /*withLocations=*/true),
                            action, argument);
  });
}

} // namespace accfuzz
