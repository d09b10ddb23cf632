/// LLVM IR to bytecode.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_ASSEMBLER_H
#define ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_ASSEMBLER_H

#include "runtime/offload/core/Code.h"

namespace llvm {
class Function;
} // namespace llvm

namespace accfuzz::offload {

/// Takes a function that calls only services and intrinsics. Throws an
/// `interpreter::Stop` on what the bytecode lacks.
Code assemble(const llvm::Function &function);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_COMPILER_ASSEMBLER_H
