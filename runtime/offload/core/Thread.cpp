#include "runtime/offload/core/Thread.h"

#include "runtime/offload/core/Failure.h"
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace accfuzz::offload {

static_assert(std::endian::native == std::endian::little,
              "a narrow value is the first bytes of its word, as on the GPU");

static uint64_t truncate(uint64_t bits, unsigned width) {
  return bits << (64 - width) >> (64 - width);
}

static int64_t extend(uint64_t bits, unsigned width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

static double toFloat(uint64_t bits, unsigned width) {
  return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                     : std::bit_cast<double>(bits);
}

/// A template, so that an integer is rounded once.
template <typename Number>
static uint64_t fromFloat(Number value, unsigned width) {
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                     : std::bit_cast<uint64_t>(static_cast<double>(value));
}

template <typename Number>
static bool relates(Number left, Number right, unsigned relations) {
  if (left == right)
    return relations & Equal;
  if (left < right)
    return relations & Less;
  return relations & (left > right ? Greater : Unordered);
}

static uint64_t divide(const Instruction &op, uint64_t a, uint64_t b) {
  if (b == 0)
    fault("division by zero");
  // In 128 bits, the least number divided by -1 does not trap.
  bool isSigned = op.opcode == Opcode::SDiv || op.opcode == Opcode::SRem;
  __int128 left = isSigned ? __int128{extend(a, op.width)} : a;
  __int128 right = isSigned ? __int128{extend(b, op.width)} : b;
  return op.opcode == Opcode::UDiv || op.opcode == Opcode::SDiv ? left / right
                                                                : left % right;
}

static uint64_t computeFloat(const Instruction &op, uint64_t a, uint64_t b) {
  double x = toFloat(a, op.width);
  double y = toFloat(b, op.width);
  switch (op.opcode) {
  case Opcode::FAdd:
    return fromFloat(x + y, op.width);
  case Opcode::FSub:
    return fromFloat(x - y, op.width);
  case Opcode::FMul:
    return fromFloat(x * y, op.width);
  case Opcode::FDiv:
    return fromFloat(x / y, op.width);
  case Opcode::FMaximum:
  case Opcode::FMinimum: {
    if (std::isnan(x) || std::isnan(y))
      return std::isnan(x) ? a : b;
    bool less = x == y ? std::signbit(x) : x < y;
    return less == (op.opcode == Opcode::FMinimum) ? a : b;
  }
  case Opcode::FCompare:
    return relates(x, y, op.detail);
  case Opcode::FloatToFloat:
    return fromFloat(toFloat(a, op.detail), op.width);
  case Opcode::SignedToFloat:
    return fromFloat(extend(a, op.detail), op.width);
  case Opcode::UnsignedToFloat:
    return fromFloat(truncate(a, op.detail), op.width);
  case Opcode::FloatToSigned:
  case Opcode::FloatToUnsigned:
    // Out of range the result is poison, so any number will do.
    x = toFloat(a, op.detail);
    return std::fabs(x) < 0x1p64 ? static_cast<__int128>(x) : 0;
  default:
    fault("an unknown instruction");
  }
}

static uint64_t compute(const Instruction &op, uint64_t a, uint64_t b) {
  uint64_t x = truncate(a, op.width);
  uint64_t y = truncate(b, op.width);
  switch (op.opcode) {
  case Opcode::Move:
    return a;
  case Opcode::Add:
    return a + b;
  case Opcode::Sub:
    return a - b;
  case Opcode::Mul:
    return a * b;
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::URem:
  case Opcode::SRem:
    return divide(op, x, y);
  case Opcode::And:
    return a & b;
  case Opcode::Or:
    return a | b;
  case Opcode::Xor:
    return a ^ b;
  case Opcode::Shl:
    return b < 64 ? a << b : 0;
  case Opcode::LShr:
    return b < 64 ? x >> b : 0;
  case Opcode::AShr:
    return extend(a, op.width) >> std::min<uint64_t>(b, 63);
  case Opcode::SMax:
    return std::max(extend(a, op.width), extend(b, op.width));
  case Opcode::SMin:
    return std::min(extend(a, op.width), extend(b, op.width));
  case Opcode::UMax:
    return std::max(x, y);
  case Opcode::UMin:
    return std::min(x, y);
  case Opcode::UCompare:
    return relates(x, y, op.detail);
  case Opcode::SCompare:
    return relates(extend(a, op.width), extend(b, op.width), op.detail);
  case Opcode::SignExtend:
    return extend(a, op.detail);
  default:
    return computeFloat(op, a, b);
  }
}

Thread::Thread(const Code &code, std::span<const uint64_t> parameters)
    : code(code), registers(code.registers) {
  if (parameters.size() != code.parameters)
    fault("a kernel gets the wrong number of arguments");
  std::ranges::copy(parameters, registers.begin());
}

uint64_t Thread::position(Position, unsigned) {
  fault("the host asks for its place in a grid");
}

uint64_t Thread::call(unsigned, std::span<const uint64_t>) {
  fault("a kernel calls the runtime");
}

uint8_t *Thread::access(uint64_t address, uint64_t size, bool atomic) {
  uint8_t *bytes = find(address, size, atomic);
  if (!bytes)
    fault("an access to an illegal address");
  return bytes;
}

uint64_t Thread::transfer(const Instruction &op) {
  uint64_t size = (op.width + 7) / 8;
  if (registers[op.a] % size != 0)
    fault("an access to a misaligned address");
  uint8_t *bytes =
      access(registers[op.a], size, op.opcode == Opcode::CompareSwap);
  uint64_t old = 0;
  std::memcpy(&old, bytes, size);
  if (op.opcode == Opcode::Store)
    std::memcpy(bytes, &registers[op.b], size);
  else if (op.opcode == Opcode::CompareSwap &&
           old == truncate(registers[op.b], op.width))
    std::memcpy(bytes, &registers[op.c], size);
  return old;
}

Thread::State Thread::run(uint64_t steps) {
  std::vector<uint64_t> &r = registers;
  for (; steps != 0; --steps) {
    const Instruction &op = code.instructions[next++];
    uint64_t value = 0;
    switch (op.opcode) {
    case Opcode::Select:
      value = r[op.a] & 1 ? r[op.b] : r[op.c];
      break;
    case Opcode::Load:
    case Opcode::CompareSwap:
      value = transfer(op);
      break;
    case Opcode::Store:
      transfer(op);
      continue;
    case Opcode::Copy:
      std::memmove(access(r[op.a], r[op.c]), access(r[op.b], r[op.c]), r[op.c]);
      continue;
    case Opcode::Allocate:
      value = allocate(r[op.a]);
      break;
    case Opcode::Position:
      value = position(static_cast<Position>(op.detail / 3), op.detail % 3);
      break;
    case Opcode::Barrier:
      barrier = r[op.a];
      barrierThreads = r[op.b];
      return State::AtBarrier;
    case Opcode::Branch:
      next = r[op.a] ? op.result : next;
      continue;
    case Opcode::Call: {
      std::vector<uint64_t> arguments;
      for (uint32_t source : std::span(code.arguments).subspan(op.b, op.c))
        arguments.push_back(r[source]);
      value = call(op.detail, arguments);
      break;
    }
    case Opcode::Return:
      return State::Done;
    default:
      value = compute(op, r[op.a], r[op.b]);
    }
    r[op.result] = truncate(value, op.width);
  }
  return State::Ready;
}

} // namespace accfuzz::offload
