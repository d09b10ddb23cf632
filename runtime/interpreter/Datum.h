/// Run-time values, and the memory that they point to.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_DATUM_H
#define ACCFUZZ_RUNTIME_INTERPRETER_DATUM_H

#include "mlir/IR/Types.h"
#include "runtime/interpreter/HappensBefore.h"
#include <bit>
#include <optional>
#include <string>

namespace accfuzz::interpreter {

struct Cell {
  /// Empty while uninitialized.
  std::optional<int64_t> contents;
  History history;
};

/// A half-open range of a buffer's elements.
struct Section {
  int64_t begin = 0;
  int64_t end = 0;

  int64_t size() const { return end - begin; }
  bool contains(Section other) const {
    return begin <= other.begin && other.end <= end;
  }
  bool overlaps(Section other) const {
    return begin < other.end && other.begin < end;
  }
};

/// A row of the present table: the device's copy of a section.
struct Mapping {
  Section section;
  std::vector<Cell> cells;
  unsigned structuredCount = 0;
  unsigned dynamicCount = 0;
};

struct Buffer {
  mlir::Type element;
  std::vector<Cell> cells;
  std::vector<Mapping> mappings;
  Time createdAt = 0;
  /// Numbered when the trace first names it.
  unsigned traceId = 0;
  bool alive = true;
  bool onDevice = false;
  bool onHeap = false;
  bool constant = false;
  /// A global with `acc.declare`.
  bool declared = false;
  bool implicitPrivate = false;
  /// A private copy of a reduction variable.
  bool reductionCopy = false;
};

struct View {
  Buffer *buffer = nullptr;
  int64_t offset = 0;
  llvm::SmallVector<int64_t, 2> sizes;
  llvm::SmallVector<int64_t, 2> strides;

  bool operator==(const View &) const = default;
  int64_t size() const;
  /// The buffer position of the `ordinal`th element, in row-major order.
  int64_t position(int64_t ordinal) const;
  /// The elements, if there are no gaps between them.
  std::optional<Section> contiguous() const;
  bool isWhole() const;
};

/// The value of an `acc.bounds`.
struct Bounds {
  int64_t lower = 0;
  int64_t extent = 0;
  std::optional<int64_t> stride;
  bool strideInBytes = false;
};

struct DataEntry;

struct Datum {
  /// An integer, sign-extended, or the bits of a double.
  int64_t bits = 0;
  bool poison = false;
  /// The memref came from a data entry op, so it is a device address.
  bool deviceAddress = false;
  const View *view = nullptr;
  const Bounds *bounds = nullptr;
  DataEntry *entry = nullptr;

  static Datum ofInteger(uint64_t value, unsigned width);
  /// Rounds to `type`.
  static Datum ofFloat(double value, mlir::Type type);
  static Datum ofPoison() { return {.poison = true}; }
  double real() const { return std::bit_cast<double>(bits); }
};

using Data = llvm::SmallVector<Datum, 2>;

/// The width of an integer, index, f32 or f64. Other types are unsupported.
unsigned widthOf(mlir::Type type);

/// Different values give different text.
std::string showScalar(int64_t bits, mlir::Type type);
std::string showType(mlir::Type type);

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_DATUM_H
