/// What accfuzz is measured against: a byte-level libFuzzer target that parses,
/// prints and reparses. It has accfuzz's dialects, overlay and kept context, so
/// that only the method differs.

#include "benchmarks/Baseline.h"

#include "compilers/linked/Linked.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "support/Guard.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include <atomic>

using namespace accfuzz;
using namespace mlir;
namespace fs = llvm::sys::fs;

constexpr unsigned casesPerContext = 16384;

static BaselineCounts &mapCounts() {
  const char *path = std::getenv(BaselineCounts::variable);
  if (!path)
    return *new BaselineCounts;
  llvm::ExitOnError orFail(std::string(path) + ": ");
  int file = 0;
  orFail(llvm::errorCodeToError(
      fs::openFileForReadWrite(path, file, fs::CD_OpenAlways, fs::OF_None)));
  orFail(llvm::errorCodeToError(fs::resize_file(file, sizeof(BaselineCounts))));
  std::error_code error;
  static fs::mapped_file_region region(fs::convertFDToNativeFile(file),
                                       fs::mapped_file_region::readwrite,
                                       sizeof(BaselineCounts), 0, error);
  orFail(llvm::errorCodeToError(error));
  return *reinterpret_cast<BaselineCounts *>(region.data());
}

static void count(ModuleOp module) {
  static BaselineCounts &counts = mapCounts();
  ++std::atomic_ref(counts.cases);
  if (!module)
    return;
  int64_t ops = 0;
  bool hasAcc = false;
  module.getBody()->walk([&](Operation *op) {
    ++ops;
    hasAcc |= op->getName().getDialectNamespace() == "acc";
  });
  std::atomic_ref(counts.valid) += hasAcc;
  std::atomic_ref(counts.ops) += hasAcc * ops;
}

static MLIRContext &keptContext() {
  static std::unique_ptr<MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % casesPerContext == 0) {
    context = std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
    loadCoreDialects(*context);
    context->allowUnregisteredDialects();
    context->printOpOnDiagnostic(false);
    context->getDiagEngine().registerHandler([](mlir::Diagnostic &) {});
  }
  return *context;
}

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // MLIR's parser writes to freed memory on some text. libFuzzer's crash
  // handler then waits for ever on the allocator's lock.
  accfuzz::Quarantine quarantine;
  ParserConfig config(&keptContext());
  // The lexer needs a final NUL.
  std::string input(data, data + size);
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(input, config);
  count(module.get());
  if (!module)
    return 0;

  std::string printed;
  llvm::raw_string_ostream stream(printed);
  module->print(stream, OpPrintingFlags().assumeVerified());
  if (!parseSourceString<ModuleOp>(printed, config))
    std::abort();
  return 0;
}
