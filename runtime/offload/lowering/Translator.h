/// Rewrites a program op by op, for the host or for the kernel that is being
/// written. Calls are inlined, so a routine's loops know who runs them.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_TRANSLATOR_H
#define ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_TRANSLATOR_H

#include "mlir/IR/IRMapping.h"
#include "runtime/offload/core/Code.h"
#include "runtime/offload/lowering/Kernel.h"
#include "llvm/Support/SaveAndRestore.h"

namespace accfuzz::offload {

using interpreter::Clauses;

/// The variable behind any casts. Every name for it gives the same value.
mlir::Value variableOf(mlir::Value memref);

class Translator {
public:
  Translator(mlir::Operation *source, mlir::Operation *target, Program &program)
      : source(source, Device::Nvidia), out(target), program(program) {}

  void translateMain();

private:
  using Operation = mlir::Operation;
  using Value = mlir::Value;

  /// Who runs the code.
  struct Scope {
    Team team = Team::Thread;
    /// The dimensions of gangs that no loop has partitioned yet.
    std::array<bool, 3> freeGangs = {};
    /// The one loop that the gangs of a `kernels` construct share.
    Operation *soleLoop = nullptr;
  };

  /// The data environment of one inlined function.
  struct Frame {
    /// Each privatized variable and its copy, from the outside in.
    llvm::SmallVector<std::pair<Value, Value>> copies;
    /// The variables of the data clauses in force.
    Values visible;
    /// A compute construct of this function is being translated.
    bool inConstruct = false;
  };

  // Values, regions and calls: Translator.cpp.

  Value get(Value value);
  Values get(mlir::ValueRange values);
  /// Absent means true.
  Value condition(Value value) {
    return value ? get(value) : out.boolean(true);
  }
  Values inlineRegion(mlir::Region &region, mlir::ValueRange arguments = {});
  void translateBlocks(mlir::Region &from, mlir::Region &to, bool inlined);
  void translate(Operation *op);
  void dispatch(Operation *op);
  void clone(Operation *op);
  Operation *calleeOf(Operation *call);
  void call(Operation *op);
  void print(Operation *op, llvm::StringRef name);
  Value allocate(mlir::MemRefType type, mlir::ValueRange sizes = {});
  /// One thread of the team runs the body, and the others wait.
  void onFirstThread(Body body);
  void record(const std::string &format, llvm::ArrayRef<Value> values);
  size_t addText(std::string text);

  // Globals, data clauses and queues: Data.cpp.

  /// The entries that a construct must close, and whether it opened them.
  using OpenData = llvm::SmallVector<std::pair<Value, Value>>;

  bool translateData(Operation *op);
  Value global(Operation *use);
  void begin(const Clauses &clauses, Value enabled);
  Value describe(Value variable, ClauseKind kind, unsigned flags = 0,
                 mlir::ValueRange bounds = {});
  void dataEntry(Operation *op, ClauseKind kind);
  Value entryOf(Value operand);
  bool repeatsClause(const Clauses &clauses, Value operand);
  OpenData openData(const Clauses &clauses);
  void closeData(const OpenData &open);
  void dataRegion(Operation *op);
  void declareExit(Operation *op);
  bool directive(Operation *op);

  // Compute constructs: Compute.cpp.

  struct Implicit {
    Values privates, copies;
  };

  void compute(Operation *op);
  bool namesDeviceData(Value value) const;
  Implicit findImplicitData(Operation *op);
  Value snapshot(Value variable);
  Operation *soleLoopOf(Operation *op);
  void runGang(Operation *op, const Implicit &implicit,
               llvm::ArrayRef<Value> initialValues);
  void launch(Operation *op, const Implicit &implicit);
  void launchSizes(Operation *op, const Kernel &made, bool hasGangs);

  // Loops: Loops.cpp.

  struct Range {
    Value first, step, count;
  };
  /// The iterations that a team runs: `first`, then every `step`, up to `end`.
  struct Share {
    Value first, step, end, takesPart;
    Team team;
  };

  bool needsTeam(Operation *op, Team team, unsigned depth = 0);
  void recordLoop(const Clauses &clauses);
  Range rangeOf(const Clauses &clauses, size_t dim);
  std::optional<size_t> gangDimension(Operation *op);
  Share shareAmongThreads(Operation *op, Value count);
  void loop(Operation *op);

  // Private variables: Privates.cpp.

  struct Private {
    Operation *recipe;
    Value variable, copy;
  };
  using Privates = llvm::SmallVector<Private, 2>;

  Values runRecipe(mlir::Region &region, mlir::ValueRange arguments);
  /// A firstprivate starts from `initial`, or else from its variable.
  void privatize(Privates &privates, Value operand, Value initial = {});
  void combine(const Private &reduction);
  void finish(const Privates &privates);

  // Atomics: Atomics.cpp.

  using Update = llvm::function_ref<Value(Value old)>;

  bool isShared(Value memref) { return kernel && kernel->isShared(memref); }
  /// Gives the old value and the new.
  std::pair<Value, Value> updateAtomically(Value memref, Update update);
  Value readAtomically(Value memref);
  void atomic(Operation *op);

  interpreter::Module source;
  Emitter out;
  Program &program;
  /// Null on the host.
  Kernel *kernel = nullptr;
  /// In a compute construct that the local thread runs.
  bool inFallback = false;
  Scope scope;
  Frame frame;
  mlir::IRMapping values;
  /// The runtime's entry for each data entry op's result.
  llvm::DenseMap<Value, Value> entries;
  llvm::DenseMap<Operation *, OpenData> declares;
  llvm::DenseMap<Operation *, Value> globals;
  /// Arguments of inlined functions that were given a data entry op's result.
  llvm::DenseMap<Value, bool> deviceArguments;
  unsigned callDepth = 0, translatedOps = 0;
};

/// Bounds recursion, which cannot be inlined.
constexpr unsigned maxCallDepth = 16;

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_TRANSLATOR_H
