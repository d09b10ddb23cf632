#include "compilers/linked/Linked.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] uint8_t __start___sancov_cntrs[],
    __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier)

namespace accfuzz {

MutableArrayRef<uint8_t> edgeCounters() {
  return {__start___sancov_cntrs, __stop___sancov_cntrs};
}

Compiler &linkedCompiler() {
  static LinkedCompiler compiler;
  return compiler;
}

LinkedCompiler::LinkedCompiler() {
  isInProcess = true;
  hasAssertions = !edgeCounters().empty() || ACCFUZZ_MLIR_ASSERTS;
  label = version = LLVM_VERSION_STRING;
  optCommand = ACCFUZZ_STOCK_MLIR_OPT;
  // A short name reads better in a report, if it is the same program.
  for (const std::string &name :
       {std::string("mlir-opt"),
        "mlir-opt-" + std::to_string(LLVM_VERSION_MAJOR)})
    if (llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
        path && llvm::sys::fs::equivalent(*path, ACCFUZZ_STOCK_MLIR_OPT))
      optCommand = name;
}

void LinkedCompiler::loadDialects(Session &session) {
  DialectRegistry registry;
  if (session.dialect.registerDialects)
    session.dialect.registerDialects(registry);
  session.context().appendDialectRegistry(registry);
  loadCoreDialects(session.context());
  session.context().getOrLoadDialect(session.grammar.dialect);
}

OwnedOp LinkedCompiler::parse(Session &session, const std::string &input) {
  session.diagnostic = {};
  StringRef bytes = input;
  // Bytecode may ask for more alignment than a string has.
  std::unique_ptr<llvm::WritableMemoryBuffer> aligned;
  if (bytes.starts_with("ML\xefR")) {
    aligned = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        input.size(), "", llvm::Align(4096));
    llvm::copy(input, aligned->getBufferStart());
    bytes = aligned->getMemBufferRef().getBuffer();
  }
  // A resource is renamed if the context has one of its name already.
  if (bytes.contains("dense_resource")) {
    auto manager = std::make_shared<DialectResourceBlobManager>();
    DenseResourceElementsHandle::getManagerInterface(&session.context())
        .setBlobManager(manager);
    // Earlier ones stay too, since their IR may still be alive.
    session.cached(
        llvm::utohexstr(reinterpret_cast<uintptr_t>(manager.get()))) = manager;
  }
  ParserConfig config(&session.context(), /*verifyAfterParse=*/false);
  return OwnedOp(
      parseSourceString<ModuleOp>(bytes, config, Session::inputName).release());
}

bool LinkedCompiler::verify(Session &session, Operation *op) {
  session.diagnostic = {};
  return succeeded(mlir::verify(op));
}

std::string LinkedCompiler::print(Session &, Operation *op, Form form) {
  OpPrintingFlags flags;
  flags.assumeVerified();
  if (form == Form::Generic)
    flags.printGenericOpForm().enableDebugInfo();
  if (form == Form::CustomWithoutAliases)
    flags.useLocalScope();
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBufferSize(1024);
  op->print(stream, flags);
  stream.flush();
  return text;
}

std::optional<OwnedOp> LinkedCompiler::throughBytecode(Session &session,
                                                       Operation *op,
                                                       unsigned version) {
  session.diagnostic = {};
  BytecodeWriterConfig config;
  config.setDesiredBytecodeVersion(version);
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (failed(writeBytecodeToFile(op, stream, config)))
    return std::nullopt;
  return parse(session, bytes);
}

void LinkedCompiler::forEachCase(Session &, size_t count, Limits,
                                 function_ref<void(size_t)> work) {
  for (size_t index = 0; index < count; ++index)
    work(index);
}

} // namespace accfuzz
