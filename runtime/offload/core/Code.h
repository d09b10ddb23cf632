/// A compiled program. Its host side is bytecode, so that it runs where there
/// is no compiler. So are the cpu backend's kernels, whose threads can then be
/// switched at any instruction.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_CODE_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_CODE_H

#include <cstdint>
#include <string>
#include <vector>

namespace accfuzz::offload {

enum class Opcode : uint8_t {
  // Integers: result = a op b.
  Move,
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  SMax,
  SMin,
  UMax,
  UMin,
  /// `detail` holds the `Relation`s that make the result 1.
  UCompare,
  SCompare,
  /// a ? b : c.
  Select,
  /// In conversions, `detail` is the width of the source.
  SignExtend,

  FAdd,
  FSub,
  FMul,
  FDiv,
  /// These two propagate NaN.
  FMaximum,
  FMinimum,
  FCompare,
  FloatToFloat,
  SignedToFloat,
  UnsignedToFloat,
  FloatToSigned,
  FloatToUnsigned,

  /// From address a.
  Load,
  /// b to address a.
  Store,
  /// c to address a if that holds b. Gives what it held.
  CompareSwap,
  /// c bytes from address b to address a.
  Copy,
  /// a bytes, which last as long as the thread.
  Allocate,
  /// `detail` is 3 * `Position` + dimension.
  Position,
  /// Barrier a, for b threads, or for the whole block if b is 0.
  Barrier,
  /// Goes to instruction `result` if a is not 0.
  Branch,
  /// Calls the `Service` in `detail`, with the registers that `Code::arguments`
  /// lists from b, c of them.
  Call,
  Return
};

enum Relation : uint8_t { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };
enum class Position : uint8_t { Thread, BlockSize, Block, GridSize };

struct Instruction {
  Opcode opcode;
  /// In bits.
  uint8_t width = 64;
  uint16_t detail = 0;
  uint32_t result = 0, a = 0, b = 0, c = 0;
};

/// One function. It calls no other.
struct Code {
  std::vector<Instruction> instructions;
  /// How the registers start. The parameters come first.
  std::vector<uint64_t> registers;
  std::vector<uint32_t> arguments;
  uint32_t parameters = 0;

  uint32_t addRegister(uint64_t value = 0) {
    registers.push_back(value);
    return registers.size() - 1;
  }
};

struct Program {
  /// Why there is no code, if there is none.
  std::string unsupported;
  Code host;
  /// Strings that services take by index: globals' data and record formats.
  std::vector<std::string> texts;
  bool tracesLoops = true;

  uint32_t kernelCount = 0;
  /// The kernels, in the form that the backend takes.
  std::vector<Code> kernels;
  std::string ptx;
};

inline std::string kernelName(size_t number) {
  return "kernel" + std::to_string(number);
}

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_CODE_H
