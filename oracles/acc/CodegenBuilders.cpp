/// The hand-written ways to build the ops that constructs are lowered to.

#include "oracles/acc/ClauseHelpers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accfuzz {

/// The device's own entry, or else the default one; null if there is neither.
static const ClauseEntry *entryFor(const Clause &clause, StringRef device) {
  for (StringRef each : {device, StringRef("none")})
    for (const ClauseEntry &entry : clause.entries)
      if (entry.device == each)
        return &entry;
  return nullptr;
}

[[maybe_unused]] static Op environmentOf(BuilderTest &test, StringRef device) {
  const Op &construct = test.intent;
  Op expected =
      Op::blank(*test.subject.session->grammar.op("acc.kernel_environment"));
  expected.setGroup("dataClauseOperands",
                    Values(construct.group("dataClauseOperands")));
  if (const ClauseEntry *async = entryFor(*construct.clause("async"), device)) {
    expected.setGroup("asyncOperand", async->operands);
    expected.setProperty("asyncOnly", async->isKeywordOnly() ? "unit" : "");
  }
  if (const ClauseEntry *wait = entryFor(*construct.clause("wait"), device)) {
    ArrayRef<ValueId> operands = wait->operands;
    expected.setGroup("waitDevnum", Values(operands.take_front(wait->devnum)));
    expected.setGroup("waitOperands",
                      Values(operands.drop_front(wait->devnum)));
    expected.setProperty("waitOnly", wait->isKeywordOnly() ? "unit" : "");
  }
  return expected;
}

template <typename Environment = acc::KernelEnvironmentOp>
static void populateEnvironment(BuilderTest &test, auto op) {
  if constexpr (requires {
                  Environment::createAndPopulate(op, acc::DeviceType::None,
                                                 test.builder);
                }) {
    // Its comment does not say what becomes of a clause for `*`.
    for (StringRef name : {"async", "wait"})
      if (const ClauseEntry *entry =
              entryFor(*test.intent.clause(name), "star");
          entry && entry->device == "star")
        return;
    StringRef keyword =
        test.choices.pick(test.subject.session->grammar.rules->concreteDevices);
    acc::DeviceType device = deviceNamed(keyword);
    if (llvm::StringSet<> *called = test.subject.session->calledMethods)
      called->insert("acc.kernel_environment::createAndPopulate");
    test.expect(
        "KernelEnvironmentOp::createAndPopulate",
        "auto built = acc::KernelEnvironmentOp::createAndPopulate(op, " +
            cppFor(device) + ", builder);",
        environmentOf(test, keyword), [&] {
          // It is meant to leave the builder in the new region.
          OpBuilder::InsertionGuard guard(test.builder);
          return Environment::createAndPopulate(op, device, test.builder)
              .getOperation();
        });
  }
}

void callCodegenBuilders(BuilderTest &test) {
  TypeSwitch<Operation *>(test.op).Case<ACC_COMPUTE_CONSTRUCT_OPS>(
      [&](auto op) { populateEnvironment(test, op); });
  ifOp<acc::GPUSharedMemoryOp>(test.op, [&]<typename OpT>(OpT op) {
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "GPUSharedMemoryOp::build(type, attributes, sizes)", test.meant(),
        OpT::create(builder, loc, op.getType(), op.getNumCopiesAttr(),
                    op.getStaticUpperBoundBytesAttr(), op.getDynamicSizes(),
                    op.getDynamicSharedMemoryScalingBytesAttr(),
                    op.getDynamicSharedMemoryFixedBytesAttr()));
  });
  ifOp<acc::PrivatizeOp>(test.op, [&]<typename OpT>(OpT op) {
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "PrivatizeOp::build(type, sizes)", test.meant({"dynamicSizes"}),
        OpT::create(builder, loc, op.getType(), op.getDynamicSizes()));
  });
  ifOp<acc::PrivateLocalOp>(test.op, [&]<typename OpT>(OpT op) {
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "PrivateLocalOp::build(type, privatized)",
        test.meant({"privatized"}),
        OpT::create(builder, loc, op.getType(), Value(op.getPrivatized())));
  });
  ifOp<acc::ReductionInitOp>(test.op, [&]<typename OpT>(OpT op) {
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "ReductionInitOp::build(var, operator)",
        test.meant({"var", "reductionOperator"}),
        OpT::create(builder, loc, op.getVar(), op.getReductionOperator()));
  });
  ifOp<acc::ReductionCombineOp>(test.op, [&]<typename OpT>(OpT op) {
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "ReductionCombineOp::build(to, from, operator)",
        test.meant({"destMemref", "srcMemref", "reductionOperator"}),
        OpT::create(builder, loc, op.getDestMemref(), op.getSrcMemref(),
                    op.getReductionOperator()));
  });
  ifOp<acc::MapInfoOp>(test.op, [&]<typename OpT>(OpT op) {
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "MapInfoOp::build(type, var, varType, flags)",
        test.meant({"var", "varType", "mapFlags"}),
        OpT::create(builder, loc, op.getType(), op.getVar(), op.getVarType(),
                    op.getMapFlags()));
  });
}

} // namespace accfuzz
