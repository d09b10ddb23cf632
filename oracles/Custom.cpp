/// What the custom printer writes, the custom parser reads back as the same IR,
/// which prints as the same text.

#include "generators/case/Clauses.h"
#include "generators/case/Writer.h"
#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"

using namespace llvm;

namespace accfuzz {

static Verdict roundTrip(const Subject &subject) {
  Session &session = *subject.session;
  // Looking for aliases is half of the time that printing takes.
  std::string text = session.print(
      subject.module.get(),
      subject.isThorough ? Form::Custom : Form::CustomWithoutAliases);
  OwnedOp reparsed = session.parse(text);
  if (!reparsed)
    return blameParseError(subject.source, text, session.diagnostic,
                           Action::CustomRoundTrip);

  std::vector<Difference> differences =
      compare(session, subject.module.get(), reparsed.get());
  Verdict verdict =
      blameDifferences(session.grammar, differences, Action::CustomRoundTrip);
  // A real difference explains whatever would follow from it. Without one the
  // rest seldom fails, so a fuzzer tries it only now and then.
  if (!subject.isThorough ||
      !all_of(differences, [](auto &each) { return each.isCosmetic(); }))
    return verdict;
  if (!differences.empty() && !session.verify(reparsed.get())) {
    verdict.add(blameParseError(subject.source, text, session.diagnostic,
                                Action::CustomRoundTrip));
    return verdict;
  }
  // Other dialects' ops are not judged, so their text may differ.
  if (std::string again = session.print(reparsed.get(), Form::Custom);
      again != text)
    if (Fault fault = blameReprint(subject.source, text, again);
        session.grammar.op(fault.op))
      verdict.add(std::move(fault));
  return verdict;
}

/// An op that loses a value, or changes its type, breaks the parse of whatever
/// uses it. With no use in the way, the op shows its own fault.
static Verdict blameDefinition(const Subject &subject, Verdict atUse) {
  Subject apart = subject.session->build(withoutDataFlow(subject.source));
  Verdict own = attempt(Action::CustomRoundTrip, {}, [&] {
    return apart.module && subject.session->verify(apart.module.get())
               ? roundTrip(apart)
               : Verdict();
  });
  if (own.faults.empty() || own.find(atUse.faults[0].signature()))
    return atUse;
  for (Fault &fault : own.faults)
    fault.input = writeGeneric(apart.source);
  return own;
}

Verdict checkCustom(const Subject &subject, unsigned) {
  Verdict verdict =
      attempt(Action::CustomRoundTrip, {}, [&] { return roundTrip(subject); });
  if (verdict.faults.size() == 1 &&
      verdict.faults[0].parseError == Diagnostic::ValueUse)
    return blameDefinition(subject, std::move(verdict));
  if (verdict.blockingShapes.empty())
    return verdict;

  // A parse error hides every other fault, so try again without its clause.
  Case rest = subject.source;
  removeShapes(rest, {verdict.blockingShapes[0]});
  Subject remainder = subject.session->build(std::move(rest));
  verdict.add(attempt(Action::Read, {}, [&] {
    return remainder.module && subject.session->verify(remainder.module.get())
               ? checkCustom(remainder, 0)
               : Verdict::skipped(
                     "custom: what is left beside a parse error is not valid");
  }));
  return verdict;
}

} // namespace accfuzz
