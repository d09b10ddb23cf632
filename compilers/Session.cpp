#include "compilers/Session.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/FormatVariadic.h"
#include <unordered_map>

using namespace mlir;

namespace accfuzz {

constexpr unsigned casesPerContext = 16384;

void EraseOperation::operator()(Operation *op) const {
  op->dropAllDefinedValueUses();
  op->erase();
}

std::string passFlag(StringRef pass) {
  if (withoutNesting(pass) != pass)
    return ("--pass-pipeline=builtin.module(" + pass + ")").str();
  auto [name, options] = pass.split('{');
  options.consume_back("}");
  return ("--" + name + (options.empty() ? "" : "=") + options).str();
}

Diagnostic Diagnostic::of(std::string message) {
  static constexpr std::pair<StringRef, Kind> wordings[] = {
      {"use of value", ValueUse},
      {"undeclared SSA value", ValueUse},
      {"is already in use", ValueUse},
      {"' not found for custom op", Unsupported}};
  for (auto [words, kind] : wordings)
    if (StringRef(message).contains(words))
      return {std::move(message), kind};
  return {std::move(message)};
}

std::string Diagnostic::describe() const {
  return line ? llvm::formatv("{0}:{1}: {2}", line, column, message) : message;
}

struct Session::State {
  MLIRContext context{MLIRContext::Threading::DISABLED};
  llvm::StringMap<Attribute> attributes;
  llvm::StringMap<Type> types;
  std::unordered_map<const void *, std::string> texts;
  llvm::StringMap<std::shared_ptr<void>> cache;
};

Session::Session(const LinkedDialect &dialect)
    : dialect(dialect), grammar(*dialect.grammar), compiler(*dialect.compiler) {
  startContext();
}

Session::~Session() = default;

void Session::beginCase() {
  reserveCases(1);
  --casesLeft;
}

void Session::forgetInputs() {
  if (casesLeft != casesPerContext)
    startContext();
}

void Session::reserveCases(size_t count) {
  assert(count <= casesPerContext);
  if (casesLeft < count)
    startContext();
}

void Session::startContext() {
  casesLeft = casesPerContext;
  state = std::make_unique<State>();
  MLIRContext &context = state->context;
  compiler.loadDialects(*this);
  context.allowUnregisteredDialects();
  // The note would print an op that is not valid.
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](mlir::Diagnostic &emitted) {
    if (emitted.getSeverity() != DiagnosticSeverity::Error ||
        !diagnostic.message.empty())
      return;
    diagnostic = Diagnostic::of(emitted.str());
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

Session *Session::linked() {
  if (dialect.twin && !twin)
    twin = std::make_unique<Session>(*dialect.twin);
  return compiler.isInProcess ? this : twin.get();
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
