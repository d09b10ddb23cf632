#include "runtime/interpreter/Datum.h"

#include "runtime/interpreter/Stop.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>

using namespace mlir;

namespace accfuzz::interpreter {

int64_t View::size() const {
  if (llvm::is_contained(sizes, 0))
    return 0;
  int64_t product = 1;
  for (int64_t size : sizes)
    product *= size;
  return product;
}

int64_t View::position(int64_t ordinal) const {
  int64_t result = offset;
  for (size_t dim = sizes.size(); dim-- > 0; ordinal /= sizes[dim])
    result += ordinal % sizes[dim] * strides[dim];
  return result;
}

std::optional<Section> View::contiguous() const {
  if (size() == 0)
    return Section{};
  int64_t inner = 1;
  for (size_t dim = sizes.size(); dim-- > 0; inner *= sizes[dim])
    if (sizes[dim] != 1 && strides[dim] != inner)
      return std::nullopt;
  return Section{offset, offset + inner};
}

bool View::isWhole() const {
  return contiguous() && size() == std::ssize(buffer->cells);
}

Datum Datum::ofInteger(uint64_t value, unsigned width) {
  return {.bits = llvm::SignExtend64(value, width)};
}

Datum Datum::ofFloat(double value, Type type) {
  if (widthOf(type) == 32)
    value = static_cast<float>(value);
  return {.bits = std::bit_cast<int64_t>(value)};
}

unsigned widthOf(Type type) {
  if (type.isIndex())
    return 64;
  if (type.isInteger() || type.isF32() || type.isF64())
    if (unsigned width = type.getIntOrFloatBitWidth(); width && width <= 64)
      return width;
  unsupported("the type " + showType(type));
}

std::string showScalar(int64_t bits, Type type) {
  unsigned width = widthOf(type);
  if (type.isIntOrIndex())
    return std::to_string(width == 1 ? bits & 1 : bits);
  auto value = std::bit_cast<double>(bits);
  // The sign and payload of a NaN are not specified.
  if (std::isnan(value))
    return "nan";
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.17g", value);
  return text;
}

std::string showType(Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

} // namespace accfuzz::interpreter
