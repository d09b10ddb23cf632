/// The linked MLIR, behind a header that is quick to compile.

#ifndef ACCFUZZ_ORACLES_SESSION_H
#define ACCFUZZ_ORACLES_SESSION_H

#include "generators/Case.h"
#include "support/Stack.h"
#include "llvm/ADT/StringSet.h"

namespace mlir {
class Attribute;
class DialectRegistry;
class MLIRContext;
class Operation;
class Type;
} // namespace mlir

namespace accfuzz {

class Construction;
class Inspection;
class Remote;
class Session;
class Tool;
struct PassRules;

/// A dialect under test: its grammar, and the calls into its C++ API.
struct LinkedDialect {
  const Grammar *grammar;
  /// Registers it, if `loadCoreDialects` does not, and any others
  /// that inputs may use.
  void (*registerDialects)(mlir::DialectRegistry &) = nullptr;
  /// Each of these is called for each op of the dialect, and may be null.
  void (*callAccessors)(Inspection &) = nullptr;
  void (*callQueries)(Inspection &) = nullptr;
  void (*callBuilders)(Construction &) = nullptr;
  /// Null if it has no passes.
  const PassRules *passRules = nullptr;
  /// Registers further passes that a user may name.
  void (*registerOtherPasses)() = nullptr;

  /// If set, this program is under test in place of the linked MLIR.
  Tool *tool = nullptr;
  /// The builds that it is compared with.
  std::vector<Tool *> otherTools = {};
  /// The linked dialect of the same name, which can run the tool's programs.
  const LinkedDialect *twin = nullptr;
};

struct EraseOperation {
  void operator()(mlir::Operation *op) const;
};
using OwnedOp = std::unique_ptr<mlir::Operation, EraseOperation>;

/// One module, as IR and as the plain data that says what it means.
struct Subject {
  Session *session = nullptr;
  Case source;
  /// Null if MLIR refused to create it.
  OwnedOp module;
  /// The ops inside both, parents first.
  std::vector<std::pair<const Op *, mlir::Operation *>> ops;
  /// The opaque pointer of each `mlir::Value`, by `ValueId`.
  std::vector<const void *> values;
  /// What to put it through, in order.
  llvm::ArrayRef<std::string> passes;
};

struct Diagnostic {
  std::string message;
  /// Zero if it has no place in the text last parsed.
  unsigned line = 0, column = 0;
  /// Where it was emitted, if `Session::tracesDiagnostics`.
  std::optional<Stack> stack;

  /// `line:column: message`.
  std::string describe() const;
};

enum class Form { Custom, Generic };

/// A kept `MLIRContext`. None of this is guarded.
class Session {
public:
  explicit Session(const LinkedDialect &dialect);
  ~Session();

  /// Attributes are never freed, so every few thousand calls this starts a new
  /// context. No IR may be alive.
  void beginCase();
  /// Makes the next case start a new context. An input can change one for good,
  /// as by giving a named struct its body.
  void forgetInputs() { casesLeft = 0; }

  /// Reads text or bytecode without verifying it. Null on failure.
  OwnedOp parse(const std::string &input);
  /// The same, but never through a tool.
  OwnedOp parseHere(const std::string &input);
  bool verify(mlir::Operation *op);
  /// Generic form has locations. `op` must be valid.
  std::string print(mlir::Operation *op, Form form);
  /// Writes bytecode and parses it. Nothing if the writer refuses.
  std::optional<OwnedOp> throughBytecode(mlir::Operation *op, unsigned version);
  static unsigned bytecodeVersions();

  Subject build(Case source);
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
  /// Null unless the dialect has a tool.
  Remote *remote();
  /// The session in which programs run: this one, or the twin's. May be null.
  Session *forRunning();

  const LinkedDialect &dialect;
  const Grammar &grammar;
  /// The first error of the last `parse`, `verify` or `build`.
  Diagnostic diagnostic;
  bool tracesDiagnostics = false;
  /// If set, gets `op::method` for each hand-written method that is called.
  llvm::StringSet<> *calledMethods = nullptr;

private:
  struct State;
  std::unique_ptr<State> state;
  std::unique_ptr<Session> twin;
  unsigned casesLeft = 0;
};

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_SESSION_H
