#include "runtime/host/Jit.h"

#include "mlir/ExecutionEngine/CRunnerUtils.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/TargetSelect.h"
#include <cmath>

using namespace mlir;

namespace accfuzz::host {

Copy::Copy(Operation *original, MLIRContext &context)
    : handler(&context, [this](Diagnostic &diagnostic) {
        if (error.empty() &&
            diagnostic.getSeverity() == DiagnosticSeverity::Error)
          error = diagnostic.str();
      }) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  original->print(stream, OpPrintingFlags().printGenericOpForm());
  module = parseSourceString<ModuleOp>(text, &context);
}

static MLIRContext &jitContext() {
  static MLIRContext *const context = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    auto *made = new MLIRContext(MLIRContext::Threading::DISABLED);
    loadDialects(*made);
    return made;
  }();
  return *context;
}

void prepareJit() { jitContext(); }

static llvm::raw_ostream *printed = nullptr;

/// `memref.copy` becomes a call to this where a plain memcpy will not do.
static void copyMemRef(int64_t elementSize, ::UnrankedMemRefType<char> *source,
                       ::UnrankedMemRefType<char> *target) {
  DynamicMemRefType<char> from(*source);
  DynamicMemRefType<char> to(*target);
  int64_t count = 1;
  for (int64_t dim = 0; dim < from.rank; ++dim)
    count *= from.sizes[dim];
  for (int64_t ordinal = 0; ordinal < count; ++ordinal) {
    int64_t read = from.offset;
    int64_t write = to.offset;
    int64_t rest = ordinal;
    for (int64_t dim = from.rank; dim-- > 0; rest /= from.sizes[dim]) {
      read += rest % from.sizes[dim] * from.strides[dim];
      write += rest % from.sizes[dim] * to.strides[dim];
    }
    std::memmove(to.data + write * elementSize, from.data + read * elementSize,
                 elementSize);
  }
}

/// Stands in for mlir_c_runner_utils, which can only print to standard output.
static llvm::orc::SymbolMap
runnerFunctions(llvm::orc::MangleAndInterner mangle) {
  llvm::orc::SymbolMap symbols;
  auto add = [&](const char *name, auto *function) {
    symbols[mangle(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                             llvm::JITSymbolFlags::Exported};
  };
  add("printI64", +[](int64_t value) { *printed << value; });
  add("printU64", +[](uint64_t value) { *printed << value; });
  add("printF32", +[](float value) { *printed << llvm::format("%g", value); });
  add("printF64", +[](double value) { *printed << llvm::format("%g", value); });
  add("printOpen", +[] { *printed << "( "; });
  add("printClose", +[] { *printed << " )"; });
  add("printComma", +[] { *printed << ", "; });
  add("printNewline", +[] { *printed << "\n"; });
  add("memrefCopy", copyMemRef);
  return symbols;
}

static std::string showReturned(uint64_t bits, Type type) {
  if (!type)
    return "";
  if (type.isInteger(1))
    return std::to_string(bits & 1);
  if (type.isIntOrIndex())
    return std::to_string(llvm::SignExtend64(
        bits, type.isIndex() ? 64 : type.getIntOrFloatBitWidth()));
  double value = type.isF32()
                     ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                     : std::bit_cast<double>(bits);
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.17g", value);
  return std::isnan(value) ? "nan" : text;
}

/// The entry function's result type, or null if it has none.
static llvm::Expected<Type> resultOf(ModuleOp module,
                                     const std::string &entry) {
  auto function = module.lookupSymbol<FunctionOpInterface>(entry);
  if (!function || function.isExternal())
    return llvm::createStringError("no function @" + entry + " with a body");
  Type type = function.getNumResults() ? function.getResultTypes()[0] : Type();
  bool isNumber = !type || type.isIndex() || type.isF32() || type.isF64() ||
                  (type.isInteger() && type.getIntOrFloatBitWidth() <= 64);
  if (function.getNumArguments() != 0 || function.getNumResults() > 1 ||
      !isNumber)
    return llvm::createStringError(
        "@" + entry + " must take nothing and return at most one number");
  function.setPublic();
  return type;
}

llvm::Expected<Compiled> compile(Operation *original,
                                 const std::string &entry) {
  Copy copy(original, jitContext());
  const OwningOpRef<ModuleOp> &module = copy.module;
  if (!module)
    return llvm::createStringError("cannot lower: " + copy.error);
  llvm::Expected<Type> result = resultOf(*module, entry);
  if (!result)
    return result.takeError();
  if (failed(makeSequential(*module)) || failed(lowerToLLVM(*module)))
    return llvm::createStringError("cannot lower: " + copy.error);

  ExecutionEngineOptions options;
  options.jitCodeGenOptLevel = llvm::CodeGenOptLevel::None;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  auto created = ExecutionEngine::create(*module, options);
  if (!created)
    return created.takeError();
  std::shared_ptr<ExecutionEngine> engine = std::move(*created);
  engine->registerSymbols(runnerFunctions);
  auto function = engine->lookupPacked(entry);
  if (!function)
    return function.takeError();
  return [engine, run = *function, type = *result](std::string &output) {
    llvm::raw_string_ostream out(output);
    printed = &out;
    uint64_t bits = 0;
    void *slot = &bits;
    run(&slot);
    printed = nullptr;
    return showReturned(bits, type);
  };
}

} // namespace accfuzz::host
