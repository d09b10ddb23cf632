/// A dialect in a compiler, behind a header that is quick to compile.

#ifndef ACCFUZZ_COMPILERS_SESSION_H
#define ACCFUZZ_COMPILERS_SESSION_H

#include "compilers/Compiler.h"
#include "llvm/ADT/StringSet.h"

namespace mlir {
class Attribute;
class DialectRegistry;
class MLIRContext;
class NamedAttribute;
class Type;
} // namespace mlir

namespace accfuzz {

class BuilderTest;
class AccessorTest;
struct PassRules;

/// A dialect under test: its grammar, and the calls into its C++ API.
struct LinkedDialect {
  const Grammar *grammar;
  /// Registers it, if `loadCoreDialects` does not, and any others
  /// that inputs may use.
  void (*registerDialects)(mlir::DialectRegistry &) = nullptr;
  /// Each of these is called for each op of the dialect, and may be null.
  void (*callAccessors)(AccessorTest &) = nullptr;
  void (*callQueries)(AccessorTest &) = nullptr;
  void (*callBuilders)(BuilderTest &) = nullptr;
  /// Both are null if it has no passes.
  const PassRules *passRules = nullptr;
  void (*registerPasses)() = nullptr;
  /// Registers further passes that a user may name.
  void (*registerOtherPasses)() = nullptr;
  /// Upstream's name for its folder and in its passes, such as `OpenACC`.
  llvm::StringRef longName = {};
  /// Whether its cases can be written as Fortran.
  bool hasFortran = false;
  /// One sentence for each part of its C++ API that no check calls.
  std::vector<std::string> notes = {};

  Compiler *compiler = &linkedCompiler();
  /// Those that it is compared with.
  std::vector<Compiler *> otherCompilers = {};
  /// For another compiler: the linked dialect of the same name, if there is
  /// one.
  const LinkedDialect *twin = nullptr;

  /// The same dialect in another compiler, whose C++ cannot be called.
  LinkedDialect in(Compiler &other) const {
    return {.grammar = grammar,
            .passRules = passRules,
            .longName = longName,
            .hasFortran = hasFortran,
            .compiler = &other};
  }
};

struct Diagnostic {
  enum Kind {
    Other,
    /// A value's use does not agree with its definition.
    ValueUse,
    /// The input may be valid, but has syntax that cannot be read here.
    Unsupported
  };
  /// The one place that knows how MLIR words those.
  static Diagnostic of(std::string message);

  std::string message;
  Kind kind = Other;
  /// Zero if it has no place in the text last parsed.
  unsigned line = 0, column = 0;
  /// Where it was emitted, if `Session::tracesDiagnostics`.
  std::optional<Stack> stack = {};

  /// `line:column: message`.
  std::string describe() const;
};

/// A kept `MLIRContext`. None of this is guarded.
class Session {
public:
  explicit Session(const LinkedDialect &dialect);
  ~Session();

  /// Attributes are never freed, so every few thousand calls this starts a new
  /// context. No IR may be alive.
  void beginCase();
  /// Starts a new context if this one has been used. An input can change one
  /// for good, as by giving a named struct its body.
  void forgetInputs();
  /// Keeps the context for the next `count` cases, whose IR is alive together.
  void reserveCases(size_t count);

  /// These go to the compiler.
  OwnedOp parse(const std::string &input) {
    return compiler.parse(*this, input);
  }
  Subject build(Case source) {
    return compiler.build(*this, std::move(source));
  }
  bool verify(mlir::Operation *op) { return compiler.verify(*this, op); }
  std::string print(mlir::Operation *op, Form form) {
    return compiler.print(*this, op, form);
  }
  std::optional<OwnedOp> throughBytecode(mlir::Operation *op,
                                         unsigned version) {
    return compiler.throughBytecode(*this, op, version);
  }
  std::string findPassError(llvm::StringRef pass) {
    return compiler.findPassError(*this, pass);
  }
  static unsigned bytecodeVersions();

  /// Parses in this process, whatever the compiler.
  OwnedOp parseHere(const std::string &input) {
    return linkedCompiler().parse(*this, input);
  }
  /// Builds one op, whose operands are values of `subject`.
  OwnedOp buildOp(const Op &op, const Subject &subject);
  /// Locations take time to convert, and only reduction needs them.
  Subject lift(OwnedOp module, bool withLocations = false);

  /// Conversions between text and IR, both cached. Bad text gives null.
  mlir::Attribute attribute(llvm::StringRef text);
  mlir::Type type(llvm::StringRef text);
  const std::string &textOf(mlir::Attribute attribute);
  const std::string &textOf(mlir::Type type);

  mlir::MLIRContext &context();
  /// A place for an object that lives as long as the context does.
  std::shared_ptr<void> &cached(llvm::StringRef key);
  /// Whether the linked MLIR has the grammar's dialect at all.
  bool hasDialect();
  /// The dialect in the linked MLIR: this session, or the twin's. May be null.
  Session *linked();

  const LinkedDialect &dialect;
  const Grammar &grammar;
  Compiler &compiler;
  /// The name of the text that is parsed, in locations.
  static constexpr llvm::StringRef inputName = "<input>";
  /// The first error of the last `parse`, `verify` or `build`.
  Diagnostic diagnostic;
  bool tracesDiagnostics = false;
  /// If set, gets `op::method` for each hand-written method that is called.
  llvm::StringSet<> *calledMethods = nullptr;

private:
  void startContext();

  struct State;
  std::unique_ptr<State> state;
  std::unique_ptr<Session> twin;
  size_t casesLeft = 0;
};

llvm::ArrayRef<mlir::NamedAttribute> propertiesOf(mlir::Operation *op);

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_SESSION_H
