/// What is under test: the linked MLIR, another build's `mlir-opt`, or flang.

#ifndef ACCFUZZ_COMPILERS_COMPILER_H
#define ACCFUZZ_COMPILERS_COMPILER_H

#include "generators/case/Case.h"
#include "support/Guard.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace accfuzz {

class Session;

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
  /// Whether to make the checks that cost much and seldom fail.
  bool isThorough = true;
};

enum class Form { Custom, CustomWithoutAliases, Generic };

/// A pass is written `name` or `name{option=value …}`. One that runs on any op
/// with some interface is not nested by itself, and goes in `func.func(…)`.
constexpr llvm::StringRef inFunctions = "func.func(";
inline llvm::StringRef withoutNesting(llvm::StringRef pass) {
  return pass.starts_with(inFunctions) && pass.ends_with(")")
             ? pass.drop_front(inFunctions.size()).drop_back()
             : pass;
}
inline llvm::StringRef passName(llvm::StringRef pass) {
  return withoutNesting(pass).split('{').first;
}
/// The same as a flag of `mlir-opt`.
std::string passFlag(llvm::StringRef pass);

/// MLIR's passes that suit any dialect.
constexpr llvm::StringRef generalPasses[] = {"canonicalize", "cse", "sccp",
                                             "inline", "symbol-dce"};

struct PassDescription {
  std::string name;
  /// For each option, some `option=value` settings.
  std::vector<std::vector<std::string>> options;
  bool needsNesting = false;
};

struct Lowering {
  enum Outcome {
    Lowered,
    Rejected,
    NotImplemented,
    InvalidIr,
    Crashed,
    NotRun
  };
  Outcome outcome;
  /// The IR, in generic form and with locations, or else the message.
  std::string text = {};
  std::optional<Crash> crash = {};
};

/// IR lives in the session's context, and an error goes to its `diagnostic`.
/// When the compiler crashes, the guarded action that called it is abandoned.
class Compiler {
public:
  virtual ~Compiler() = default;

  /// Prepares a new context.
  virtual void loadDialects(Session &session) = 0;
  /// Reads text or bytecode without verifying it. Null on failure.
  virtual OwnedOp parse(Session &session, const std::string &input) = 0;
  /// Whether `input` gets as far as the verifier.
  virtual bool canParse(Session &session, const std::string &input) {
    return parse(session, input) != nullptr;
  }
  virtual Subject build(Session &session, Case source) = 0;
  virtual bool verify(Session &session, mlir::Operation *op) = 0;
  /// Generic form has locations. `op` must be valid.
  virtual std::string print(Session &session, mlir::Operation *op,
                            Form form) = 0;
  /// Writes bytecode and parses it. Nothing if the writer refuses.
  virtual std::optional<OwnedOp>
  throughBytecode(Session &session, mlir::Operation *op, unsigned version) = 0;

  /// The dialect's own passes.
  virtual std::vector<PassDescription> dialectPasses(Session &session) = 0;
  /// Why a pass cannot be run: it is unknown, or so is an option. Else empty.
  virtual std::string findPassError(Session &session, llvm::StringRef pass) = 0;
  /// Changes `copy`, a clone of `original`, and does not verify it. The pass is
  /// nested as `mlir-opt`'s flags do.
  virtual bool runPass(Session &session, llvm::StringRef pass,
                       mlir::Operation *original, mlir::Operation *copy) = 0;

  /// Fortran in free form, or the file at `path` with what lies beside it.
  virtual Lowering lowerFortran(llvm::StringRef /*source*/,
                                llvm::StringRef /*path*/, Limits) {
    return {Lowering::NotRun, label + " reads no Fortran"};
  }

  /// Calls `work` for `count` independent cases, which may take turns whenever
  /// they call the compiler.
  virtual void forEachCase(Session &session, size_t count, Limits limits,
                           llvm::function_ref<void(size_t)> work) = 0;

  /// LLVM's, such as `21.1.8`.
  std::string version;
  /// Tells it from other compilers: the version, or else the path.
  std::string label;
  /// What a person runs in its place: an `mlir-opt`, and for Fortran a driver
  /// with the flags that make it write IR.
  std::string optCommand, fortranCommand;
  /// Once it is set, no answer can be believed.
  std::string whyBroken;
  /// How many cases are worth giving to `forEachCase` at once.
  size_t batchSize = 1;
  /// In this process: it has coverage and whole stacks, keeps locations, and
  /// makes IR that C++ can work on.
  bool isInProcess = false;
  /// In the dialect, at least.
  bool hasAssertions = false;
};

Compiler &linkedCompiler();

/// The overlay's edge counters; empty without an overlay.
llvm::MutableArrayRef<uint8_t> edgeCounters();

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_COMPILER_H
