/// What the custom printer writes, the custom parser reads back as the same IR,
/// which prints as the same text.

#include "generators/Clauses.h"
#include "generators/Writer.h"
#include "oracles/Blame.h"
#include "oracles/Oracle.h"

using namespace llvm;

namespace accfuzz {

static Fault reprintFault(const Subject &subject, StringRef first,
                          StringRef second) {
  size_t same = std::ranges::mismatch(first, second).in1 - first.begin();
  size_t start = first.rfind('\n', same) + 1;
  auto lineOf = [&](StringRef text) {
    return text.substr(start).split('\n').first.trim().str();
  };
  Diagnostic where{.line = unsigned(first.take_front(same).count('\n') + 1),
                   .column = unsigned(same - start + 1)};
  Fault fault =
      blameParseError(subject.source, first, where, Action::CustomRoundTrip)
          .faults[0];
  fault.severity = Severity::Cosmetic;
  fault.symptom = "prints other text the second time";
  fault.before = lineOf(first);
  fault.after = lineOf(second);
  fault.detail = "first:  " + fault.before + "\nsecond: " + fault.after;
  return fault;
}

static Verdict roundTrip(const Subject &subject) {
  Session &session = *subject.session;
  std::string text = session.print(subject.module.get(), Form::Custom);
  OwnedOp reparsed = session.parse(text);
  if (!reparsed)
    return blameParseError(subject.source, text, session.diagnostic,
                           Action::CustomRoundTrip);

  std::vector<Difference> differences =
      compare(session, subject.module.get(), reparsed.get());
  Verdict verdict =
      blameDifferences(session.grammar, differences, Action::CustomRoundTrip);
  // A real difference explains whatever would follow from it.
  if (!all_of(differences, [](auto &each) { return each.isCosmetic(); }))
    return verdict;
  if (!differences.empty() && !session.verify(reparsed.get())) {
    verdict.add(blameParseError(subject.source, text, session.diagnostic,
                                Action::CustomRoundTrip));
    return verdict;
  }
  // Printing equal IR again is not worth another process.
  if (differences.empty() && session.remote())
    return verdict;
  // Other dialects' ops are not judged, so their text may differ.
  if (std::string again = session.print(reparsed.get(), Form::Custom);
      again != text)
    if (Fault fault = reprintFault(subject, text, again);
        session.grammar.op(fault.op))
      verdict.add(std::move(fault));
  return verdict;
}

/// The same case, in which no op uses a value that an op of the dialect
/// defines.
static Case withoutDataFlow(Case source) {
  std::vector<bool> isOwn(source.values.size());
  source.module.walk([&](Op &op) {
    if (!op.spec)
      return;
    for (ValueId value : op.results)
      isOwn[value] = true;
    for (const Region &region : op.regions)
      for (const Block &block : region)
        for (ValueId value : block.arguments)
          isOwn[value] = true;
  });
  source.module.walk([&](Op &owner) {
    for (Region &region : owner.regions)
      for (Block &block : region)
        for (auto op = block.ops.begin(); op != block.ops.end(); ++op)
          for (Values &group : op->operands)
            for (ValueId &value : group)
              if (value < isOwn.size() && isOwn[value]) {
                value = source.addValue(std::string(source.typeOf(value)));
                block.ops.insert(op,
                                 {.name = "builtin.unrealized_conversion_cast",
                                  .results = {value}});
              }
  });
  return source;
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

static bool isAboutValues(const Fault &fault) {
  return fault.severity == Severity::Unparsable &&
         any_of(ArrayRef<StringRef>{"use of value", "undeclared SSA value",
                                    "is already in use"},
                [&](StringRef words) {
                  return StringRef(fault.symptom).contains(words);
                });
}

Verdict checkCustomRoundTrip(const Subject &subject, unsigned) {
  Verdict verdict =
      attempt(Action::CustomRoundTrip, {}, [&] { return roundTrip(subject); });
  if (verdict.faults.size() == 1 && isAboutValues(verdict.faults[0]))
    return blameDefinition(subject, std::move(verdict));
  if (verdict.blockingShapes.empty())
    return verdict;

  // A parse error hides every other fault, so try again without its clause.
  Case rest = subject.source;
  removeShapes(rest, {verdict.blockingShapes[0]});
  Subject remainder = subject.session->build(std::move(rest));
  verdict.add(attempt(Action::Read, {}, [&] {
    return remainder.module && subject.session->verify(remainder.module.get())
               ? checkCustomRoundTrip(remainder)
               : Verdict::skipped(
                     "custom: what is left beside a parse error is not valid");
  }));
  return verdict;
}

} // namespace accfuzz
