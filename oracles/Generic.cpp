/// Generic form reads back as the same IR, with the same locations.

#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"

namespace accfuzz {

Verdict checkGeneric(const Subject &subject, unsigned) {
  constexpr Action action = Action::GenericRoundTrip;
  return attempt(action, {}, [&] {
    Session &session = *subject.session;
    std::string text = session.print(subject.module.get(), Form::Generic);
    OwnedOp reparsed = session.parse(text);
    if (!reparsed)
      return blameParseError(subject.source, text, session.diagnostic, action);
    return blameDifferences(session.grammar,
                            compare(session, subject.module.get(),
                                    reparsed.get(), /*withLocations=*/true),
                            action);
  });
}

} // namespace accfuzz
