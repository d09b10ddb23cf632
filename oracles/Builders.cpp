/// Every way to build an op gives the same op, and a module of such ops means
/// the same after print and reparse.

#include "generators/case/Clauses.h"
#include "oracles/core/BuilderTest.h"
#include "oracles/core/Checks.h"
#include "oracles/core/Compare.h"

using namespace mlir;

namespace accfuzz {

static void substitute(Operation *original, OwnedOp replacement) {
  Operation *built = replacement.release();
  original->getBlock()->getOperations().insert(original->getIterator(), built);
  built->setDiscardableAttrs(original->getRawDictionaryAttrs());
  for (auto [from, to] : llvm::zip(original->getRegions(), built->getRegions()))
    to.takeBody(from);
  original->replaceAllUsesWith(built);
  original->erase();
}

/// Whether both modules mean the same once printed and reparsed.
static Verdict compareReparsed(const Subject &subject, Operation *rebuilt) {
  // The very same IR has nothing more to show.
  if (OperationEquivalence::isEquivalentTo(
          subject.module.get(), rebuilt, OperationEquivalence::IgnoreLocations))
    return {};
  Session &session = *subject.session;
  OwnedOp expected =
      session.parse(session.print(subject.module.get(), Form::Custom));
  if (!expected)
    return Verdict::skipped(
        "builders: the original does not print and reparse");
  OwnedOp actual;
  if (session.verify(rebuilt))
    actual = session.parse(session.print(rebuilt, Form::Custom));
  std::string detail = session.diagnostic.message;
  if (actual)
    for (const Difference &difference :
         compare(session, expected.get(), actual.get()))
      if (!difference.isCosmetic())
        detail = difference.describe();
  if (detail.empty())
    return {};
  return Verdict::of({.severity = Severity::LostMeaning,
                      .culprit = "rebuilt module",
                      .symptom = "differs after print and reparse",
                      .detail = detail,
                      .action = Action::CustomRoundTrip});
}

Verdict checkBuilders(const Subject &subject, unsigned variant) {
  Session &session = *subject.session;
  Subject copy = session.build(subject.source);
  if (!copy.module)
    return Verdict::skipped("builders: the module cannot be rebuilt");

  if (llvm::none_of(copy.ops, [](auto pair) { return pair.first->spec; }))
    return Verdict::inapplicable("builders: no op of the dialect");

  Verdict verdict;
  SmallVector<std::pair<Operation *, OwnedOp>> replacements;
  for (auto [intent, op] : copy.ops) {
    if (!intent->spec)
      continue;
    if (!defectsOf(copy.source, *intent).empty() ||
        llvm::any_of(intent->clauses,
                     [](auto &each) { return each.isAmbiguous(); }))
      return Verdict::skipped("builders: a malformed op has no one meaning");
    BuilderTest test(copy, *intent, op, verdict, variant);
    session.dialect.callBuilders(test);
    if (test.replacement)
      replacements.emplace_back(op, std::move(test.replacement));
  }
  for (auto &[op, replacement] : replacements)
    substitute(op, std::move(replacement));
  verdict.add(attempt(Action::CustomRoundTrip, {}, [&] {
    return compareReparsed(subject, copy.module.get());
  }));
  return verdict;
}

} // namespace accfuzz
