/// Call stacks, and which function in one is to blame.

#ifndef ACCFUZZ_SUPPORT_STACK_H
#define ACCFUZZ_SUPPORT_STACK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <string>
#include <vector>

namespace accfuzz {

struct Frame {
  enum Origin {
    /// The C and C++ libraries, LLVM, and code with no name.
    Library,
    /// MLIR's own classes, which mostly fail only as their callers make them.
    Core,
    /// What mlir-tblgen writes for each op.
    Generated,
    HandWritten,
    Accfuzz
  };

  /// `file` is empty for code with no debug information.
  static Frame at(llvm::StringRef function, llvm::StringRef file,
                  unsigned line);

  /// With no template arguments, parameters or lambdas, which differ between
  /// builds.
  std::string function;
  std::string file = {};
  unsigned line = 0;
  Origin origin = Library;
  /// Part of a parser, printer, verifier or pass manager: of code that is meant
  /// to take any input.
  bool takesInput = false;
  /// Further out, the code works on some enclosing op.
  bool startsOneOp = false;

  auto operator<=>(const Frame &) const = default;
};

class Stack {
public:
  /// The stack that another program printed.
  static Stack of(std::vector<Frame> frames);
  bool isForeign() const { return foreign; }

  /// Safe in a signal handler, where it starts at the interrupted code.
  void capture();

  /// Drops the inner frames that `other` does not share. What is left of
  /// several samples of a hang starts at the function that never returns.
  void keepCommonWith(const Stack &other);

  /// Innermost first, inlined calls included, down to accfuzz's own code.
  std::vector<const Frame *> frames() const;
  /// The first hand-written function of the code under test, where containers,
  /// casts and the like only pass a fault on. Empty if accfuzz's own code comes
  /// first.
  std::string culprit() const;
  /// A line for each frame.
  std::string describe() const;

private:
  std::array<uintptr_t, 256> addresses = {};
  /// Lives as long as the process, so that a copy allocates nothing.
  const std::vector<Frame> *foreign = nullptr;
  unsigned size = 0;
  bool startsAtSignal = false;
  /// The first address is somewhere in the right function, but no more.
  bool startsVaguely = false;
};

/// `llvm::LogicalResult f<int>(int)::$_0::operator()() const` as `f`.
/// LLVM's partial demangler needs mangled names, which a tool's dump lacks.
std::string plainFunctionName(llvm::StringRef demangled);

/// Reads this program's symbols now, so that child processes inherit them.
void preloadSymbols();

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_STACK_H
