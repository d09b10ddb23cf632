#include "oracles/Session.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "oracles/CoreDialects.h"
#include "oracles/tool/Remote.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <unordered_map>

using namespace mlir;

namespace accfuzz {

constexpr unsigned casesPerContext = 16384;
constexpr StringRef inputName = "<input>";

void EraseOperation::operator()(Operation *op) const {
  op->dropAllDefinedValueUses();
  op->erase();
}

std::string Diagnostic::describe() const {
  return line ? llvm::formatv("{0}:{1}: {2}", line, column, message) : message;
}

struct Session::State {
  /// One for each parse that had any, since its IR may still be alive.
  std::vector<std::shared_ptr<DialectResourceBlobManager>> resources;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  llvm::StringMap<Attribute> attributes;
  llvm::StringMap<Type> types;
  std::unordered_map<const void *, std::string> texts;
  llvm::StringMap<std::shared_ptr<void>> cache;
  std::optional<Remote> remote;
};

Session::Session(const LinkedDialect &dialect)
    : dialect(dialect), grammar(*dialect.grammar) {
  beginCase();
}

Session::~Session() = default;

void Session::beginCase() {
  if (casesLeft-- > 0)
    return;
  casesLeft = casesPerContext;
  state = std::make_unique<State>();
  MLIRContext &context = state->context;
  if (dialect.tool) {
    state->remote.emplace(*this);
  } else {
    DialectRegistry registry;
    if (dialect.registerDialects)
      dialect.registerDialects(registry);
    context.appendDialectRegistry(registry);
    loadCoreDialects(context);
    context.getOrLoadDialect(grammar.dialect);
  }
  context.allowUnregisteredDialects();
  // The note would print an op that is not valid.
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](mlir::Diagnostic &emitted) {
    if (emitted.getSeverity() != DiagnosticSeverity::Error ||
        !diagnostic.message.empty())
      return;
    diagnostic.message = emitted.str();
    if (auto place = dyn_cast<FileLineColLoc>(emitted.getLocation());
        place && place.getFilename() == inputName) {
      diagnostic.line = place.getLine();
      diagnostic.column = place.getColumn();
    }
    if (tracesDiagnostics)
      diagnostic.stack.emplace().capture();
  });
}

MLIRContext &Session::context() { return state->context; }

std::shared_ptr<void> &Session::cached(StringRef key) {
  return state->cache[key];
}

bool Session::hasDialect() {
  return context().getLoadedDialect(grammar.dialect);
}

Remote *Session::remote() { return state->remote ? &*state->remote : nullptr; }

Session *Session::forRunning() {
  if (dialect.twin && !twin)
    twin = std::make_unique<Session>(*dialect.twin);
  return dialect.tool ? twin.get() : this;
}

OwnedOp Session::parse(const std::string &input) {
  return remote() ? remote()->parse(input) : parseHere(input);
}

OwnedOp Session::parseHere(const std::string &input) {
  diagnostic = {};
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
  if (bytes.contains("dense_resource"))
    DenseResourceElementsHandle::getManagerInterface(&context())
        .setBlobManager(state->resources.emplace_back(
            std::make_shared<DialectResourceBlobManager>()));
  ParserConfig config(&context(), /*verifyAfterParse=*/false);
  return OwnedOp(
      parseSourceString<ModuleOp>(bytes, config, inputName).release());
}

bool Session::verify(Operation *op) {
  diagnostic = {};
  return remote() ? remote()->verify(op) : succeeded(mlir::verify(op));
}

std::string Session::print(Operation *op, Form form) {
  if (remote())
    return remote()->print(op, form);
  OpPrintingFlags flags;
  flags.assumeVerified();
  if (form == Form::Generic)
    flags.printGenericOpForm().enableDebugInfo();
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBufferSize(1024);
  op->print(stream, flags);
  stream.flush();
  return text;
}

std::optional<OwnedOp> Session::throughBytecode(Operation *op,
                                                unsigned version) {
  if (remote())
    return remote()->throughBytecode(op, version);
  diagnostic = {};
  BytecodeWriterConfig config;
  config.setDesiredBytecodeVersion(version);
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (failed(writeBytecodeToFile(op, stream, config)))
    return std::nullopt;
  return parse(bytes);
}

unsigned Session::bytecodeVersions() { return bytecode::kVersion + 1; }

Attribute Session::attribute(StringRef text) {
  Attribute &known = state->attributes[text];
  if (!known)
    known = parseAttribute(text, &context());
  return known;
}

Type Session::type(StringRef text) {
  Type &known = state->types[text];
  if (!known)
    known = parseType(text, &context());
  return known;
}

/// Also records the way back, for what its own parser cannot read.
template <typename T>
static const std::string &
cachedText(T value, std::unordered_map<const void *, std::string> &texts,
           llvm::StringMap<T> &byText) {
  auto [entry, isNew] = texts.try_emplace(value.getAsOpaquePointer());
  if (isNew) {
    llvm::raw_string_ostream(entry->second) << value;
    byText.try_emplace(entry->second, value);
  }
  return entry->second;
}

const std::string &Session::textOf(Attribute attribute) {
  return cachedText(attribute, state->texts, state->attributes);
}

const std::string &Session::textOf(Type type) {
  return cachedText(type, state->texts, state->types);
}

} // namespace accfuzz
