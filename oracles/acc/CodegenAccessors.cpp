/// What the getters of the ops and attributes in `OpenACCCGOps.td` should
/// return, by their comments.

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/Api.h"
#include "oracles/core/AccessorTest.h"

using namespace mlir;

namespace accfuzz {

using Number = std::optional<int64_t>;

/// In the report, `declarations` must declare what the expression names beside
/// `op`.
#define EXPECT(method, declarations, expected, ...)                            \
  if constexpr (requires { __VA_ARGS__; })                                     \
  test.expect({method, "[&] { $0 return " #__VA_ARGS__ "; }()", declarations}, \
              expected, [&] { return __VA_ARGS__; })

/// `thread_x`, of `#acc.par_dim<thread_x>`.
[[maybe_unused]] static StringRef keywordOf(const AccessorTest &test,
                                            Attribute dimension) {
  return StringRef(test.subject.session->textOf(dimension))
      .rsplit('<')
      .second.rtrim('>');
}

static void askAboutDimension(AccessorTest &test, auto op) {
  auto dim = op.getParDim();
  using Dim = decltype(dim);
  StringRef code = "auto dim = op.getParDim(); using Dim = decltype(dim);";
  StringRef name = keywordOf(test, dim);
  bool isThread = name.starts_with("thread"),
       isBlock = name.starts_with("block");
#define EXPECT_DIMENSION(keyword, predicate, factory)                          \
  EXPECT(#predicate, code, name == (keyword), dim.predicate());                \
  EXPECT(#factory, code, name == (keyword),                                    \
         dim == Dim::factory(op.getContext()))
  EXPECT_DIMENSION("sequential", isSeq, seqDim);
  EXPECT_DIMENSION("thread_x", isThreadX, threadXDim);
  EXPECT_DIMENSION("thread_y", isThreadY, threadYDim);
  EXPECT_DIMENSION("thread_z", isThreadZ, threadZDim);
  EXPECT_DIMENSION("block_x", isBlockX, blockXDim);
  EXPECT_DIMENSION("block_y", isBlockY, blockYDim);
  EXPECT_DIMENSION("block_z", isBlockZ, blockZDim);
  EXPECT("isAnyThread", code, isThread, dim.isAnyThread());
  EXPECT("isAnyBlock", code, isBlock, dim.isAnyBlock());
  EXPECT("getProcessor", code, true,
         Dim::get(op.getContext(), dim.getProcessor()) == dim);
  for (unsigned axis = 0; axis < 3; ++axis) {
    std::string withAxis =
        code.str() + " unsigned axis = " + std::to_string(axis) + ";";
    bool isAxis = name.back() == "xyz"[axis];
    EXPECT("threadDim", withAxis, isThread && isAxis,
           dim == Dim::threadDim(op.getContext(), axis));
    EXPECT("blockDim", withAxis, isBlock && isAxis,
           dim == Dim::blockDim(op.getContext(), axis));
  }
  // Sequential is the lowest, and a block's last dimension the highest.
  EXPECT(
      "getOneHigher", code, Number(name != "block_z"),
      std::optional<int64_t>(dim.getOneHigher().getOrder() - dim.getOrder()));
  EXPECT("getOneLower", code, Number(name != "sequential"),
         std::optional<int64_t>(dim.getOrder() - dim.getOneLower().getOrder()));
}

static void askAboutDimensions(AccessorTest &test, auto op) {
  auto dims = op.getParDims();
  StringRef code = "auto dims = op.getParDims();";
  SmallVector<StringRef> names;
  for (Attribute dim : dims.getArray())
    names.push_back(keywordOf(test, dim));
  auto count = [&](StringRef prefix) -> size_t {
    return llvm::count_if(
        names, [&](StringRef name) { return name.starts_with(prefix); });
  };
  bool isSeq = names.size() == 1 && count("sequential");
  EXPECT("isSeq", code, isSeq, dims.isSeq());
  EXPECT("seq", code, isSeq, dims == dims.seq(op.getContext()));
  EXPECT("isParallel", code, !isSeq, dims.isParallel());
  EXPECT("isMultiDim", code, names.size() > 1, dims.isMultiDim());
  EXPECT("hasAnyBlockLevel", code, count("block") > 0, dims.hasAnyBlockLevel());
  EXPECT("hasOnlyBlockLevel", code, count("block") == names.size(),
         dims.hasOnlyBlockLevel());
  EXPECT("hasOnlyThreadXLevel", code, count("thread_x") == names.size(),
         dims.hasOnlyThreadXLevel());
  EXPECT("hasOnlyThreadYLevel", code, count("thread_y") == names.size(),
         dims.hasOnlyThreadYLevel());
}

/// The first launch argument for a dimension is the one that counts.
static void askAboutLaunch(AccessorTest &test, auto op) {
  using Dim = decltype(op.getLaunchParDims())::value_type;
  ValueList widths = test.values(test.intent.group("launchArgs"));
  SmallVector<Attribute> seen;
  unsigned ones = 0;
  bool isWide = false, isSequential = false;
  for (auto [index, width] : llvm::enumerate(widths)) {
    Operation *source = width.getDefiningOp();
    auto dim = cast<Dim>(source->getAttr("par_dim"));
    std::string code = "size_t index = " + std::to_string(index) +
                       "; auto dim = cast<acc::GPUParallelDimAttr>(" +
                       test.cppFor(Attribute(dim)) + ");";
    EXPECT("getLaunchParDims", code, true, op.getLaunchParDims()[index] == dim);
    if (llvm::is_contained(seen, dim))
      continue;
    seen.push_back(dim);
    Value known = source->getNumOperands() ? source->getOperand(0) : Value();
    APInt constant;
    Number size;
    if (known && matchPattern(known, m_ConstantInt(&constant)))
      size = constant.getSExtValue();
    ones += size == 1;
    isWide |= size && size != 1;
    isSequential |= keywordOf(test, dim) == "sequential";
    EXPECT("getLaunchArg", code, width, op.getLaunchArg(dim).value_or(Value()));
    EXPECT("getKnownLaunchArg", code, known,
           op.getKnownLaunchArg(dim).value_or(Value()));
    EXPECT("getKnownConstantLaunchArg", code, size,
           std::optional<int64_t>(op.getKnownConstantLaunchArg(dim)));
    EXPECT("parDimToWidth", code, true,
           op.parDimToWidth(dim).getArgNumber() == index);
    EXPECT("gpuParWidth", code, true,
           op.gpuParWidth(dim.getProcessor()).getArgNumber() == index);
  }
  // Its comment does not cover a dimension that is left out, or sequential.
  std::optional<Answer> isSerial;
  if (!isSequential && (isWide || ones == 6))
    isSerial = !isWide;
  EXPECT("isEffectivelySerial", "", isSerial, op.isEffectivelySerial());
}

/// Both work on a copy, and pass in a value from outside it.
#define APPENDS_INPUT(method)                                                  \
  [&] {                                                                        \
    OwningOpRef<ModuleOp> scratch = ModuleOp::create(op.getLoc());             \
    Value value = scratch->getBody()->addArgument(                             \
        IndexType::get(op.getContext()), op.getLoc());                         \
    auto copy = cast<decltype(op)>(                                            \
        OpBuilder::atBlockEnd(scratch->getBody()).clone(*op));                 \
    auto inside = OpBuilder::atBlockBegin(copy.getBody());                     \
    Operation *user = UnrealizedConversionCastOp::create(                      \
        inside, op.getLoc(), value.getType(), value);                          \
    BlockArgument added = *std::optional<BlockArgument>(copy.method(value));   \
    return copy.getInputArgs().back() == value &&                              \
           added == copy.getBody()->getArguments().back() &&                   \
           (user->getOperand(0) == added) ==                                   \
               (StringRef(#method) != "appendInputArg");                       \
  }()

static void askAboutArguments(AccessorTest &test, auto op) {
  EXPECT("getBody", "", true, op.getBody() == &op->getRegion(0).front());
  EXPECT("getTerminator", "", true,
         op.getTerminator() == &op->getRegion(0).front().back());
  ValueList passed = test.values(test.intent.group("launchArgs"));
  passed.append(test.values(test.intent.group("inputArgs")));
  for (auto [index, value] : llvm::enumerate(passed)) {
    std::string code = "size_t index = " + std::to_string(index) + ";";
    EXPECT("getOperand", code, value,
           op.getOperand(op->getRegion(0).getArgument(index)));
    EXPECT("getBlockArg", code,
           Number(llvm::find(passed, value) - passed.begin()),
           std::optional<int64_t>(
               op.getBlockArg(op->getOperand(index)).value().getArgNumber()));
  }
  if constexpr (requires { op.appendInputArg(Value()); })
    test.expect(
        {"appendInputArg", ACCFUZZ_TEXT_OF(APPENDS_INPUT(appendInputArg))},
        true, [&] { return APPENDS_INPUT(appendInputArg); });
  if constexpr (requires { op.wireHoistedValueThroughIns(Value()); })
    test.expect({"wireHoistedValueThroughIns",
                 ACCFUZZ_TEXT_OF(APPENDS_INPUT(wireHoistedValueThroughIns))},
                true,
                [&] { return APPENDS_INPUT(wireHoistedValueThroughIns); });
}

void callCodegenAccessors(AccessorTest &test) {
  ifOp<acc::ParWidthOp>(test.op, [&](auto op) { askAboutDimension(test, op); });
  ifOp<acc::ReductionAccumulateOp>(
      test.op, [&](auto op) { askAboutDimensions(test, op); });
  ifOp<acc::ComputeRegionOp>(test.op, [&](auto op) {
    if constexpr (requires { op.getLaunchParDims(); })
      askAboutLaunch(test, op);
    askAboutArguments(test, op);
  });
  ifOp<acc::UnwrapPrivateOp>(test.op, [&](auto op) {
    EXPECT("getViewSource", "", test.operand("handle"), op.getViewSource());
  });
}

} // namespace accfuzz
