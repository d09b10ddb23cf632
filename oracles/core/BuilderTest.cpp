#include "oracles/core/BuilderTest.h"

#include "oracles/core/Compare.h"
#include "support/Guard.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace accfuzz {

BuilderTest::BuilderTest(const Subject &subject, const Op &intent,
                         Operation *op, Verdict &verdict, uint64_t variant)
    : OpUnderTest(subject, intent, op, verdict), builder(op), loc(op->getLoc()),
      choices(Choices::fromSeed(llvm::xxh3_64bits(intent.name) + variant +
                                uint64_t{31} * op->getNumOperands())) {}

Op BuilderTest::meant() const {
  Op result = Op::blank(*intent.spec);
  result.operands = intent.operands;
  result.results = intent.results;
  result.properties = intent.properties;
  result.clauses = intent.clauses;
  return result;
}

Op BuilderTest::meant(ArrayRef<StringRef> members) const {
  Op result = Op::blank(*intent.spec);
  result.results = intent.results;
  for (StringRef member : members) {
    result.setGroup(member, Values(intent.group(member)));
    result.setProperty(member, intent.property(member).str());
  }
  return result;
}

Operation *BuilderTest::cloneOp() {
  Operation *copy = builder.cloneWithoutRegions(*op);
  copy->setDiscardableAttrs(builder.getDictionaryAttr({}));
  return copy;
}

void BuilderTest::step(StringRef method, StringRef code,
                       ArrayRef<StringRef> members) {
  noteCall(method);
  culprit = method;
  statements += code;
  statements += '\n';
  for (StringRef member : members)
    blame.emplace_back(member, method);
}

void BuilderTest::skipMissing(StringRef way) {
  verdict.add(Verdict::skipped("builders: this MLIR has no " + way.str()));
}

void BuilderTest::fail(Severity severity, StringRef symptom, std::string detail,
                       const std::string &check) {
  report(Verdict::of({.severity = severity,
                      .culprit = culprit,
                      .symptom = symptom.str(),
                      .detail = std::move(detail)}),
         statements + check);
}

OwnedOp BuilderTest::place(StringRef way, StringRef code, mlir::Block *block,
                           function_ref<Operation *()> make) {
  blame.clear();
  statements = "using OpT [[maybe_unused]] = decltype(op);\n"
               "OpBuilder builder(op);\n"
               "[[maybe_unused]] Location loc = op.getLoc();\n"
               "[[maybe_unused]] Operation *previous = op->getPrevNode();\n";
  step(way, code);

  mlir::Block::iterator point = block->begin();
  for (unsigned skip = choices.below(4); skip && point != block->end(); --skip)
    ++point;
  Operation *previous = point == block->begin() ? nullptr : &*std::prev(point);
  builder.setInsertionPoint(block, point);
  // As a front end does: into a nested region, and back.
  OpBuilder::InsertPoint saved = builder.saveInsertionPoint();
  mlir::Region nested;
  builder.createBlock(&nested);
  builder.restoreInsertionPoint(saved);

  Operation *made = nullptr;
  if (std::optional<Crash> crash = guarded([&] { made = make(); })) {
    report(verdictOf(*crash, Action::CallApi, {}, culprit), statements);
  } else if (builder.getInsertionBlock() != block ||
             builder.getInsertionPoint() != point) {
    fail(Severity::WrongResult, "moves the builder",
         "the builder's insertion point is not where it was",
         "EXPECT_EQ(builder.getInsertionBlock(), op->getBlock());\n"
         "EXPECT_TRUE(builder.getInsertionPoint() == op->getIterator());");
  } else if ((point == block->begin() ? nullptr : &*std::prev(point)) !=
                 (made ? made : previous) ||
             (made && made->getPrevNode() != previous)) {
    fail(Severity::WrongResult, "puts ops in the wrong place",
         "the ops at the insertion point are not just the one that was built",
         made ? "ASSERT_NE(op->getPrevNode(), previous);\n"
                "EXPECT_EQ(op->getPrevNode()->getPrevNode(), previous);"
              : "EXPECT_EQ(op->getPrevNode(), previous);");
  } else {
    return OwnedOp(made);
  }
  // Whatever was left half made must not be blamed on the next way.
  if (made)
    EraseOperation()(made);
  while (point != block->begin() && &*std::prev(point) != previous)
    EraseOperation()(&*std::prev(point));
  return nullptr;
}

bool BuilderTest::expect(StringRef way, StringRef code, const Op &expected,
                         function_ref<Operation *()> make) {
  Operation *host = choices.pick(subject.ops).second;
  OwnedOp built = place(way, code, host->getBlock(), make);
  if (!built)
    return false;
  built->remove();
  Session &session = *subject.session;
  OwnedOp reference = session.buildOp(expected, subject);
  // Builders may add the entry blocks, which the client then fills.
  for (mlir::Region &region : built->getRegions())
    region.getBlocks().clear();

  for (const Difference &difference :
       compare(session, reference.get(), built.get())) {
    culprit = way;
    for (auto [member, method] : blame)
      if (member == difference.member)
        culprit = method;
    std::string check =
        expected.spec->attribute(difference.member)
            ? "EXPECT_EQ(built->getAttr(" + cppLiteral(difference.member) +
                  "), " + cppFor(reference->getAttr(difference.member)) + ");"
            : "EXPECT_EQ(SmallVector<Value>(built->getOperands()), " +
                  cppFor(ValueList(reference->getOperands())) + ");";
    report(Verdict::of({.severity = difference.isCosmetic()
                                        ? Severity::Cosmetic
                                        : Severity::LostMeaning,
                        .culprit = culprit,
                        .symptom = difference.isCosmetic()
                                       ? "leaves an empty array"
                                       : "builds another op than was meant",
                        .detail = difference.describe(),
                        .member = difference.member,
                        .before = difference.before,
                        .after = difference.after}),
           statements + check);
    return false;
  }
  bool isWhole = expected.name == intent.name &&
                 expected.operands == intent.operands &&
                 expected.properties == intent.properties &&
                 expected.results == intent.results;
  if (isWhole && (!replacement || choices.oneIn(3)))
    replacement = std::move(built);
  return true;
}

void BuilderTest::expectValid(StringRef way, StringRef code,
                              function_ref<Operation *()> make,
                              function_ref<StringRef(Operation *)> findFlaw) {
  OwnedOp built = place(way, code, &subject.module->getRegion(0).front(), make);
  if (!built)
    return;
  Session &session = *subject.session;
  std::string flaw;
  if (std::optional<Crash> crash = guarded([&] {
        flaw = session.verify(built.get()) ? findFlaw(built.get())
                                           : session.diagnostic.message;
      }))
    flaw = crash->message;
  if (!flaw.empty())
    fail(Severity::Invalid, "builds invalid IR", flaw,
         "if (built)\n  EXPECT_TRUE(succeeded(verify(*built)));");
}

} // namespace accfuzz
