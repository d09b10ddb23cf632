#include "tests/planted/Planted.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include <fstream>
#include <unistd.h>

using namespace mlir;
using acc::DeviceType;
using acc::DeviceTypeAttr;

namespace planted {

static std::string &switches() {
  static std::string names =
      std::getenv("PLANTED") ? std::getenv("PLANTED") : "";
  return names;
}

void switchOn(StringRef faults) { switches() = faults; }

bool isOn(StringRef fault) {
  return llvm::is_contained(llvm::split(switches(), ','), fault);
}

static size_t sizeOf(ArrayAttr array) { return array ? array.size() : 0; }

std::optional<size_t> findDevice(ArrayAttr devices, DeviceType device) {
  for (size_t i = 0; i < sizeOf(devices); ++i)
    if (cast<DeviceTypeAttr>(devices[i]).getValue() == device)
      return i;
  return std::nullopt;
}

ArrayAttr withDevices(MLIRContext *context, ArrayAttr devices,
                      ArrayRef<DeviceType> added) {
  SmallVector<Attribute> all(devices ? devices.getValue()
                                     : ArrayRef<Attribute>());
  for (DeviceType device : added)
    all.push_back(DeviceTypeAttr::get(context, device));
  if (added.empty())
    all.push_back(DeviceTypeAttr::get(context, DeviceType::None));
  return ArrayAttr::get(context, all);
}

static void printQueue(OpAsmPrinter &printer, Operation *, OperandRange values,
                       TypeRange, ArrayAttr devices, ArrayAttr keywords) {
  assert(
      !(isOn("printer-assertion") && sizeOf(keywords) > 2 && values.empty()));
  if (values.empty() && sizeOf(keywords) == 1 &&
      findDevice(keywords, DeviceType::None))
    return;
  llvm::ListSeparator comma;
  printer << "(";
  if (sizeOf(keywords) > 0)
    printer << StringRef(comma) << keywords;
  for (auto [index, value] : llvm::enumerate(values)) {
    printer << StringRef(comma) << value << " : " << value.getType();
    if (cast<DeviceTypeAttr>(devices[index]).getValue() != DeviceType::None)
      printer << " [" << devices[index] << "]";
  }
  printer << ")";
}

static ParseResult
parseQueue(OpAsmParser &parser,
           SmallVectorImpl<OpAsmParser::UnresolvedOperand> &values,
           SmallVectorImpl<Type> &types, ArrayAttr &devices,
           ArrayAttr &keywords) {
  MLIRContext *context = parser.getContext();
  if (parser.parseOptionalLParen()) {
    keywords = withDevices(context, {}, {});
    return success();
  }
  if (OptionalParseResult list = parser.parseOptionalAttribute(keywords);
      list.has_value()) {
    if (*list)
      return failure();
    if (!isOn("needs-comma") && succeeded(parser.parseOptionalRParen()))
      return success();
    if (parser.parseComma())
      return failure();
  }
  if (isOn("drops-keywords"))
    keywords = {};
  if (isOn("empty-array") && !keywords)
    keywords = ArrayAttr::get(context, {});

  auto parseOne = [&]() -> ParseResult {
    if (parser.parseOperand(values.emplace_back()) ||
        parser.parseColonType(types.emplace_back()))
      return failure();
    DeviceTypeAttr device;
    if (succeeded(parser.parseOptionalLSquare()) &&
        (parser.parseAttribute(device) || parser.parseRSquare()))
      return failure();
    DeviceType meant = device ? device.getValue() : DeviceType::None;
    // The printer never spells `none`.
    if (device && meant == DeviceType::None && isOn("misreads-none"))
      meant = DeviceType::Star;
    devices = withDevices(context, devices, meant);
    return success();
  };
  if (parser.parseCommaSeparatedList(parseOne))
    return failure();
  if (isOn("reverses-operands")) {
    std::ranges::reverse(values);
    std::ranges::reverse(types);
  }
  return parser.parseRParen();
}

static void printLabel(OpAsmPrinter &printer, Operation *, StringAttr label) {
  static unsigned calls = 0;
  printer << label << (isOn("unsteady-printer") && ++calls % 3 ? " again" : "");
}

static ParseResult parseLabel(OpAsmParser &parser, StringAttr &label) {
  ParseResult result = parser.parseAttribute(label);
  std::ignore = parser.parseOptionalKeyword("again");
  if (isOn("parser-signal") && failed(result))
    label = StringAttr::get(parser.getContext(), label.getValue());
  return result;
}

static volatile size_t sink;

[[gnu::noinline]] static void spinOnce() { sink = sink * 3 / 7; }
[[gnu::noinline]] static void spin() {
  while (isOn("hang"))
    for (int i = 0; i < 8; ++i)
      spinOnce();
}

[[gnu::noinline]] static void hoard() {
  std::vector<std::string> hoarded;
  while (isOn("memory"))
    sink = hoarded.emplace_back(1 << 20, 'x').size();
}

static void descend(size_t depth);
[[gnu::noinline]] static void turn(size_t depth) {
  descend(depth + 1);
  sink = depth;
}
[[gnu::noinline]] static void descend(size_t depth) {
  if (depth < SIZE_MAX)
    turn(depth);
  sink = depth;
}

/// A cycle too long for any of its functions to stand out on the stack.
#define PLANTED_STEP(name, next)                                               \
  [[gnu::noinline]] static void name(size_t depth) {                           \
    if (depth < SIZE_MAX)                                                      \
      relay<12>(next, depth + 1);                                              \
    sink = depth;                                                              \
  }
template <int Count>
[[gnu::noinline]] static void relay(void (*next)(size_t), size_t depth) {
  if constexpr (Count == 0)
    next(depth);
  else
    relay<Count - 1>(next, depth);
  sink = depth;
}
static void first(size_t depth);
PLANTED_STEP(third, first)
PLANTED_STEP(second, third)
PLANTED_STEP(first, second)

[[gnu::noinline]] static void callWildly() {
  static char data[16];
  void (*volatile wild)() = reinterpret_cast<void (*)()>(data);
  wild();
  sink = 0;
}

[[gnu::noinline]] static void crashHere() { std::abort(); }
[[gnu::noinline]] static void crashThere() { __builtin_trap(); }

[[gnu::noinline]] static void overread() {
  std::vector<char> small(sink % 2 + 8);
  const volatile char *bytes = small.data();
  sink = static_cast<unsigned char>(bytes[small.size()]);
}

/// Faults that `nowait` sets off.
static void misbehave() {
  spin();
  hoard();
  if (isOn("recursion"))
    descend(0);
  if (isOn("long-recursion"))
    first(0);
  if (isOn("wild-call"))
    callWildly();
  // Where it crashes changes with each crash, and the file keeps the count.
  if (isOn("wandering-crash")) {
    std::ofstream count("crashes", std::ios::app | std::ios::ate);
    (count << '.').flush();
    count.tellp() == 1 ? crashHere() : crashThere();
  }
  if (isOn("overread"))
    overread();
  if (isOn("exit"))
    _exit(3);
}

template <typename OpT>
static LogicalResult verifyQueue(OpT op) {
  if (isOn("always-exit"))
    _exit(3);
  if (op.getNowait())
    misbehave();
  ArrayAttr devices = op.getAsyncOperandsDeviceTypeAttr();
  if (isOn("verifier-signal") && !op.getAsyncOperands().empty())
    sink = devices.size();
  if (sizeOf(devices) != op.getAsyncOperands().size() &&
      (!isOn("lax-verifier") || op.getAsyncOperands().empty()))
    return op.emitOpError("needs one device type for each queue");
  if ((devices && devices.empty()) ||
      (op.getAsyncOnlyAttr() && op.getAsyncOnlyAttr().empty() && !devices))
    return op.emitOpError("has an empty array");
  for (size_t i = 0; i < sizeOf(devices); ++i) {
    DeviceType device = cast<DeviceTypeAttr>(devices[i]).getValue();
    if (op.hasAsyncOnly(device) &&
        !(isOn("asymmetric") && device == DeviceType::Host))
      return op.emitOpError("has async with and without a queue");
  }
  return success();
}

LogicalResult LaunchOp::verify() { return verifyQueue(*this); }
LogicalResult FenceOp::verify() { return verifyQueue(*this); }

namespace {

struct PlantedBytecode : BytecodeDialectInterface {
  explicit PlantedBytecode(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  LogicalResult writeAttribute(Attribute attribute,
                               DialectBytecodeWriter &writer) const override {
    auto level = dyn_cast<LevelAttr>(attribute);
    if (level)
      writer.writeVarInt(level.getValue() + (isOn("old-bytecode") &&
                                             writer.getBytecodeVersion() == 1));
    return success(level != nullptr);
  }
  Attribute readAttribute(DialectBytecodeReader &reader) const override {
    uint64_t value = 0;
    return failed(reader.readVarInt(value))
               ? Attribute()
               : LevelAttr::get(getContext(), value);
  }
};

} // namespace

void registerDialect(DialectRegistry &registry) {
  registry.insert<PlantedDialect>();
}

} // namespace planted

#include "PlantedDialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "PlantedAttributes.cpp.inc"
#define GET_OP_CLASSES
#include "PlantedOps.cpp.inc"

void planted::PlantedDialect::initialize() {
  addOperations<LaunchOp, FenceOp, ScopeOp, EndOp>();
  addAttributes<LevelAttr, WidthAttr>();
  addInterfaces<PlantedBytecode>();
}
