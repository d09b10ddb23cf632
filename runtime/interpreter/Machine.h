/// The state of one run, and the steps that all ops are made of.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_MACHINE_H
#define ACCFUZZ_RUNTIME_INTERPRETER_MACHINE_H

#include "runtime/interpreter/Datum.h"
#include "runtime/interpreter/Module.h"
#include "runtime/interpreter/Stop.h"
#include "llvm/ADT/DenseSet.h"
#include <array>
#include <deque>
#include <map>

namespace accfuzz::interpreter {

/// The choices that OpenACC leaves to an implementation.
struct Schedule {
  /// Parallel work runs backwards, is distributed differently, and each
  /// iteration has its own copy of a reduction variable.
  bool reversed = false;
  /// A `parallel` construct without `num_gangs` gets three gangs, not one.
  bool manyGangs = false;
};

/// An async queue, or none for the local thread.
using Queue = std::optional<int64_t>;
/// The queue of an `async` without an argument, until `acc.set` changes it.
constexpr int64_t unnamedQueue = -1;

/// One execution of a data entry op. The op only describes a clause: the
/// construct that takes it acts, since only the construct knows its `if`.
struct DataEntry {
  /// What the exit op has left to do.
  enum class State { Idle, Skipped, Held, Exiting, Updating };

  mlir::Operation *op = nullptr;
  Buffer *buffer = nullptr;
  Section section;
  State state = State::Idle;
  Queue queue = std::nullopt;
  bool finalize = false;
};

/// The variables of one function call or recipe.
struct Frame {
  /// While a variable is privatized, all its aliases refer to the copy.
  struct Replacement {
    const View *original;
    Datum copy;
  };

  llvm::DenseMap<mlir::Value, Datum> values;
  llvm::SmallVector<Replacement> replacements;
  llvm::SmallVector<Buffer *> stack;
  /// The clauses of the enclosing data constructs and declare directives.
  llvm::SmallVector<DataEntry *> visibleClauses;
};

/// The gang that is running.
struct Gang {
  std::array<int64_t, 3> count = {1, 1, 1};
  std::array<int64_t, 3> index = {0, 0, 0};
  /// The dimensions that enclosing loops have partitioned.
  std::array<bool, 3> partitioned = {};
  /// Memory allocated since then is private to the gang.
  Time start = 0;
  /// The frame of the compute construct, or null outside one.
  const Frame *frame = nullptr;

  /// Other gangs run this same code.
  bool isRedundant() const {
    for (size_t dim = 0; dim < count.size(); ++dim)
      if (count[dim] > 1 && !partitioned[dim])
        return true;
    return false;
  }
};

class Machine {
public:
  Machine(Module &module, const RunOptions &options, Schedule schedule)
      : module(module), options(options), schedule(schedule) {}

  // Values and control: Machine.cpp.

  Datum get(mlir::Value value) const;
  Data get(mlir::ValueRange values) const;
  void set(mlir::Value value, Datum datum) { frame->values[value] = datum; }
  void setResults(mlir::Operation *op, llvm::ArrayRef<Datum> data);
  /// For uses where poison is undefined behaviour.
  int64_t integer(mlir::Value value) const;
  Datum memref(mlir::Value value) const;
  /// True for a missing condition.
  bool isTrue(mlir::Value condition) const {
    return !condition || integer(condition) != 0;
  }

  /// Gives the operands of the terminator that leaves the region.
  Data run(mlir::Region &region, llvm::ArrayRef<Datum> arguments = {});
  Data runRecipe(mlir::Region &region, llvm::ArrayRef<Datum> arguments);
  Data call(mlir::Operation *function, llvm::ArrayRef<Datum> arguments);
  void addSteps(uint64_t steps);
  void trace(TraceEvent::Kind kind, const llvm::Twine &detail) {
    execution.trace.push_back({kind, detail.str()});
  }

  /// On the device, in a function that a compute construct called.
  bool inDeviceRoutine() const { return onDevice && frame != gang.frame; }

  // Memory: Memory.cpp.

  Datum allocate(mlir::MemRefType type, llvm::ArrayRef<int64_t> dynamicSizes);
  Datum allocate(mlir::Type element, llvm::ArrayRef<int64_t> sizes);
  Datum global(mlir::Operation *use);
  /// The element that the running code sees at a position of the buffer.
  Cell &access(const Datum &memref, int64_t position, bool writes);
  Datum load(const Datum &memref, int64_t position);
  void store(const Datum &memref, int64_t position, const Datum &value);
  /// Copies uninitialized elements too.
  void copy(const Datum &from, const Datum &to);

  struct Global {
    Datum datum;
    std::vector<std::optional<int64_t>> initial = {};
  };

  Module &module;
  const RunOptions &options;
  const Schedule schedule;
  Execution execution;
  HappensBefore order;

  mlir::Operation *current = nullptr;
  Frame *frame = nullptr;
  Gang gang;
  bool onDevice = false;
  bool atomic = false;
  /// `Schedule::manyGangs` would have made a difference.
  bool usedDefaultGangs = false;
  int64_t defaultQueue = unnamedQueue;
  unsigned tracedBuffers = 0;
  /// Loops and calls show in the trace once a launch.
  llvm::DenseSet<mlir::Operation *> traced;

  std::map<llvm::StringRef, Global> globals;
  std::deque<Buffer> buffers;
  std::deque<View> views;
  std::deque<Bounds> bounds;
  std::deque<DataEntry> entries;

private:
  uint64_t stepsTaken = 0;
  unsigned depth = 0;
};

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_MACHINE_H
