/// What the interpreter knows about a module without running it. It is worked
/// out on demand and shared by all runs of one `interpret` call.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_MODULE_H
#define ACCFUZZ_RUNTIME_INTERPRETER_MODULE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"
#include "runtime/interpreter/Clauses.h"
#include "llvm/ADT/StringMap.h"

namespace accfuzz::interpreter {

class Machine;
using Handler = void (*)(Machine &, mlir::Operation *);
using OpTable = llvm::StringMap<Handler>;

// Each file of ops adds its own.
void addIntegerOps(OpTable &table);
void addFloatOps(OpTable &table);
void addControlOps(OpTable &table);
void addMemRefOps(OpTable &table);
void addDataOps(OpTable &table);
void addQueueOps(OpTable &table);
void addComputeOps(OpTable &table);
void addLoopOps(OpTable &table);
void addAtomicOps(OpTable &table);

inline bool isOp(mlir::Operation *op, llvm::StringRef name) {
  return op && op->getName().getStringRef() == name && op->isRegistered();
}

inline bool isDefinedFunction(mlir::Operation *op) {
  return isOp(op, "func.func") && !op->getRegion(0).empty();
}

template <typename T>
T attribute(mlir::Operation *op, llvm::StringRef name) {
  return op->getAttrOfType<T>(name);
}

/// A loop's clauses as the trace spells them. `show` spells their arguments.
std::string describeLoop(const Clauses &clauses,
                         llvm::function_ref<std::string(mlir::Value)> show);

/// The op itself, then every op nested in it.
llvm::SmallVector<mlir::Operation *> opsWithin(mlir::Operation *root);

class Module {
public:
  /// What a compute construct or loop holds.
  struct Contents {
    /// Memrefs defined outside and used inside.
    Values liveIns;
    llvm::SmallVector<mlir::Operation *> globalUses;
    bool hasGangLoop = false;
  };

  Module(mlir::Operation *root, Device device);

  /// Null if there is no such symbol.
  mlir::Operation *lookup(llvm::StringRef name) const {
    return symbols.lookup(name);
  }
  Handler handler(mlir::Operation *op);
  const Clauses &clauses(mlir::Operation *op);
  const Contents &contents(mlir::Operation *op);

  /// The recipe of a `private`, `firstprivate` or `reduction` operand.
  mlir::Operation *recipeOf(mlir::Value operand);
  /// The name that a routine's `bind` clause gives a function on the device.
  llvm::StringRef boundName(mlir::Operation *function);

  /// Rejects what changes a program's meaning without being executed.
  void checkSupported() const;

private:
  Device device;
  llvm::DenseMap<llvm::StringRef, mlir::Operation *> symbols;
  llvm::DenseMap<mlir::OperationName, Handler> handlers;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Clauses>> clausesOf;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Contents>> contentsOf;
};

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_MODULE_H
