/// The convenience builders of data ops, and flang's way to make an exit op
/// from its entry op's accessors.

#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "oracles/acc/ClauseHelpers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accfuzz {

/// The ODS classes repeat one inference in each builder that takes no varType.
constexpr StringRef inferringBuilders = "data op builders that infer varType";

/// What a short builder means. They all give the op's own data clause.
static Op shortForm(BuilderTest &test, bool withName) {
  Op expected =
      test.meant({"accVar", "var", "bounds", "structured", "implicit"});
  if (withName)
    expected.setProperty("name", "\"v\"");
  if (Value var = test.operand("var")) {
    auto pointer = dyn_cast<acc::PointerLikeType>(var.getType());
    Type held = pointer ? pointer.getElementType() : var.getType();
    if (held)
      expected.setProperty("varType", test.subject.session->textOf(held));
    if (!expected.results.empty())
      expected.results = Values(test.intent.group("var"));
  }
  return expected;
}

static Op without(Op op, ArrayRef<StringRef> properties) {
  for (StringRef name : properties)
    op.setProperty(name, "");
  return op;
}

template <typename ExitOp>
static Op exitOf(BuilderTest &test) {
  const Op &entry = test.intent;
  Op exit =
      Op::blank(*test.subject.session->grammar.op(ExitOp::getOperationName()));
  exit.setGroup("accVar", entry.results);
  for (StringRef group : {"var", "bounds", "asyncOperands"})
    exit.setGroup(group, Values(entry.group(group)));
  for (StringRef name : {"varType", "asyncOperandsDeviceType", "asyncOnly",
                         "structured", "implicit", "name"})
    if (exit.spec->attribute(name))
      exit.setProperty(name, entry.property(name).str());
  exit.setProperty("dataClause", test.subject.session->textOf(
                                     test.op->getAttr("dataClause")));
  return exit;
}

#define EXPECT_EXIT(ExitOp, ...)                                               \
  ACCFUZZ_EXPECT_IF_DECLARED(                                                  \
      test, "exit op built from its entry op", exitOf<ExitOp>(test),           \
      ExitOp::create(builder, loc, __VA_ARGS__, op.getBounds(),                \
                     op.getAsyncOperands(),                                    \
                     op.getAsyncOperandsDeviceTypeAttr(),                      \
                     op.getAsyncOnlyAttr(), op.getDataClause(),                \
                     op.getStructured(), op.getImplicit(), op.getNameAttr()))

template <typename OpT>
static void callEntryBuilders(BuilderTest &test, OpT op) {
  ACCFUZZ_EXPECT_IF_DECLARED(test, inferringBuilders, shortForm(test, false),
                             OpT::create(builder, loc, op.getVar(),
                                         op.getStructured(), op.getImplicit(),
                                         op.getBounds()));
  ACCFUZZ_EXPECT_IF_DECLARED(test, inferringBuilders, shortForm(test, true),
                             OpT::create(builder, loc, op.getVar(),
                                         op.getStructured(), op.getImplicit(),
                                         Twine("v"), op.getBounds()));
  ACCFUZZ_EXPECT_IF_DECLARED(
      test, "entry op builder without modifiers",
      without(test.meant(), {"modifiers", "recipe", "synthetic"}),
      OpT::create(builder, loc, op.getType(), op.getVar(), op.getVarType(),
                  op.getVarPtrPtr(), op.getBounds(), op.getAsyncOperands(),
                  op.getAsyncOperandsDeviceTypeAttr(), op.getAsyncOnlyAttr(),
                  op.getDataClause(), op.getStructured(), op.getImplicit(),
                  op.getNameAttr()));
  ACCFUZZ_EXPECT_IF_DECLARED(
      test, "entry op builder without recipe",
      without(test.meant(), {"recipe", "synthetic"}),
      OpT::create(builder, loc, op.getType(), op.getVar(), op.getVarType(),
                  op.getVarPtrPtr(), op.getBounds(), op.getAsyncOperands(),
                  op.getAsyncOperandsDeviceTypeAttr(), op.getAsyncOnlyAttr(),
                  op.getDataClause(), op.getStructured(), op.getImplicit(),
                  op.getModifiers(), op.getNameAttr()));

  if constexpr (llvm::is_one_of<OpT, acc::CopyinOp, acc::CreateOp,
                                acc::GetDevicePtrOp>())
    EXPECT_EXIT(acc::CopyoutOp, op.getAccVar(), op.getVar(), op.getVarType());
  if constexpr (llvm::is_one_of<OpT, acc::AttachOp, acc::GetDevicePtrOp>())
    EXPECT_EXIT(acc::DetachOp, op.getAccVar());
  if constexpr (llvm::is_one_of<OpT, acc::CopyinOp, acc::CreateOp,
                                acc::PresentOp, acc::NoCreateOp,
                                acc::DeclareDeviceResidentOp,
                                acc::DeclareLinkOp, acc::GetDevicePtrOp>())
    EXPECT_EXIT(acc::DeleteOp, op.getAccVar());
  if constexpr (std::is_same_v<OpT, acc::GetDevicePtrOp>)
    EXPECT_EXIT(acc::UpdateHostOp, op.getAccVar(), op.getVar(),
                op.getVarType());
}

template <typename OpT>
static void callExitBuilders(BuilderTest &test, OpT op) {
  Op unnamed = shortForm(test, false), named = shortForm(test, true);
  if constexpr (requires { op.getVar(); }) {
    ACCFUZZ_EXPECT_IF_DECLARED(test, inferringBuilders, unnamed,
                               OpT::create(builder, loc, op.getAccVar(),
                                           op.getVar(), op.getStructured(),
                                           op.getImplicit(), op.getBounds()));
    ACCFUZZ_EXPECT_IF_DECLARED(test, inferringBuilders, named,
                               OpT::create(builder, loc, op.getAccVar(),
                                           op.getVar(), op.getStructured(),
                                           op.getImplicit(), Twine("v"),
                                           op.getBounds()));
  } else {
    ACCFUZZ_EXPECT_IF_DECLARED(test, "short exit op builders", unnamed,
                               OpT::create(builder, loc, op.getAccVar(),
                                           op.getStructured(), op.getImplicit(),
                                           op.getBounds()));
    ACCFUZZ_EXPECT_IF_DECLARED(test, "short exit op builders", named,
                               OpT::create(builder, loc, op.getAccVar(),
                                           op.getStructured(), op.getImplicit(),
                                           Twine("v"), op.getBounds()));
  }
}

static void callBoundsBuilders(BuilderTest &test, acc::DataBoundsOp op) {
  if (op.getExtent())
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "DataBoundsOp::build(extent)", test.meant({"extent"}),
        acc::DataBoundsOp::create(builder, loc, op.getExtent()));
  if (op.getUpperbound())
    ACCFUZZ_EXPECT_IF_DECLARED(
        test, "DataBoundsOp::build(lowerbound, upperbound)",
        test.meant({"lowerbound", "upperbound"}),
        acc::DataBoundsOp::create(builder, loc, op.getLowerbound(),
                                  op.getUpperbound()));
}

static void callDeclareExitBuilder(BuilderTest &test, acc::DeclareEnterOp op) {
  Op exit = Op::blank(*test.subject.session->grammar.op("acc.declare_exit"));
  exit.setGroup("token", test.intent.results);
  exit.setGroup("dataClauseOperands",
                Values(test.intent.group("dataClauseOperands")));
  ACCFUZZ_EXPECT_IF_DECLARED(
      test, "declare_exit built from declare_enter", exit,
      acc::DeclareExitOp::create(builder, loc, op.getToken(),
                                 op.getDataClauseOperands()));
}

void callDataBuilders(BuilderTest &test) {
  TypeSwitch<Operation *>(test.op)
      .Case<ACC_DATA_ENTRY_OPS>([&](auto op) { callEntryBuilders(test, op); })
      .Case<ACC_DATA_EXIT_OPS>([&](auto op) { callExitBuilders(test, op); })
      .Case([&](acc::DataBoundsOp op) { callBoundsBuilders(test, op); })
      .Case([&](acc::DeclareEnterOp op) { callDeclareExitBuilder(test, op); });
}

} // namespace accfuzz
