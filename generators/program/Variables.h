/// The variables of `@main`, and where the current value of each one is.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_VARIABLES_H
#define ACCFUZZ_GENERATORS_PROGRAM_VARIABLES_H

#include "generators/program/Symbols.h"

namespace accfuzz::program {

/// Every array has this many elements. A matrix has them in rows.
constexpr int arraySize = 16;
constexpr int rowSize = 4;
/// No nest is longer, and no section that stays on the device is shorter.
constexpr int maxIterations = 12;

struct Section {
  int first = 0;
  int size = arraySize;

  bool isWhole() const { return size == arraySize; }
};

enum class Kind {
  Array,
  Integer,
  /// Always an integer plus one half, and small. Sums are then exact in any
  /// order, and no zero arises whose sign could differ.
  Real,
  Logical,
  /// Only ever privatized, so never kept on the device.
  Temporary,
  /// Holds nothing between statements, and is not printed.
  Scratch
};

struct Variable {
  Kind kind = Kind::Array;
  Storage storage = Storage::Stack;
  unsigned rank = 0;
  Value value;
  std::string symbol;

  /// While `resident`, the device has the current value of `section` and the
  /// host's copy may be stale. Otherwise the device has no copy.
  bool resident = false;
  Section section;
  bool hasDynamicReference = false;
  /// An enclosing construct has a data clause for it.
  bool visible = false;
  /// One such construct has a false `if`, so its clause cannot be relied on.
  bool underFalseIf = false;
  /// The innermost clause's entry op, if it may be shared.
  Value entry;
  /// An async queue may still be using it.
  bool pending = false;

  /// The element at `index`, counted in row-major order from `offset`.
  Element at(Function &out, const Value &memref, const Value &index,
             int offset = 0) const;
  Value getGlobal(Function &out) const;
};

using VariableList = std::vector<Variable *>;

class Variables {
public:
  Variables(Function &main, Symbols &symbols) : main(main), symbols(symbols) {}

  /// A variable that is not in `taken`, declared at its first use. A few are
  /// favoured, so that statements share them.
  Variable &pick(Choices &choices, Kind kind, const VariableList &taken);
  VariableList all();

  void print(const Variable &variable);

private:
  void declare(Choices &choices, Variable &variable);

  Function &main;
  Symbols &symbols;
  std::map<std::pair<Kind, unsigned>, Variable> slots;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_VARIABLES_H
