/// Lets many cases wait for a tool at once, each on a stack of its own.

#ifndef ACCFUZZ_COMPILERS_TOOL_FIBERS_H
#define ACCFUZZ_COMPILERS_TOOL_FIBERS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace accfuzz {

/// Calls `work` for each index. Whenever all that are unfinished wait, it calls
/// `onAllWaiting`, which must let one of them go on.
void runFibers(size_t count, llvm::function_ref<void(size_t)> work,
               llvm::function_ref<void()> onAllWaiting);

/// Lets the other fibers run until `isReady`. Outside a fiber it returns at
/// once.
void waitInFiber(llvm::function_ref<bool()> isReady);

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_TOOL_FIBERS_H
