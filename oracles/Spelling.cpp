/// Custom text that we spelled ourselves parses to what we meant. This sees
/// what the first parse loses, and spellings that the printer never writes.

#include "generators/case/Writer.h"
#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"

namespace accfuzz {

Verdict checkSpelling(const Subject &subject, unsigned style) {
  constexpr Action action = Action::ReadSpelling;
  Session &session = *subject.session;
  std::string text = writeCustom(subject.source, style);
  return attempt(action, text, [&] {
    OwnedOp parsed = session.parse(text);
    // A parser may refuse any spelling but the printer's, which `custom` tries.
    if (!parsed)
      return Verdict::skipped(
          "spelling: " +
          blameParseError(subject.source, text, session.diagnostic, action)
              .faults[0]
              .culprit +
          " refuses it: " + generalize(session.diagnostic.message));
    std::vector<Difference> differences =
        compare(session, subject.module.get(), parsed.get());
    // Text has no way to tell an empty array from an absent one.
    llvm::erase_if(differences, [](auto &each) { return each.isCosmetic(); });
    return blameDifferences(session.grammar, differences, action, text);
  });
}

} // namespace accfuzz
