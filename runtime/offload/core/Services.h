/// The runtime calls that lowered host code may make. Every argument and result
/// is a 64-bit word.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_SERVICES_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_SERVICES_H

#include <array>
#include <cstdint>
#include <string_view>

namespace accfuzz::offload {

enum class Service : uint8_t {
  /// (PrintKind, bits)
  Print,
  /// (address, text or -1, GlobalFlags) fills a global.
  Global,
  /// (word) adds an argument for the next `Begin` or `Launch`.
  Push,
  /// (address) pushes the device's address for it.
  PushAddress,
  /// (enabled, AsyncKind, queue, WaitKind) starts a directive, which the calls
  /// that follow belong to. It awaits the pushed queues.
  Begin,
  /// (ConfigureKind)
  Configure,

  /// (ClauseKind, ClauseFlags, address, elements, span, element size) gives the
  /// entry that stands for one data clause.
  Describe,
  /// (entry) gives whether a structured reference was counted.
  Open,
  /// (entry, what `Open` gave) ends a clause that has no exit op.
  Close,
  /// (entry)
  EnterData,
  /// (entry, finalize)
  ExitData,
  /// (entry, if_present)
  Update,
  /// (entry, ExitKind, always)
  Exit,

  /// (address) sends a firstprivate's value, outside the present table.
  Stage,
  /// (ConstructKind, LaunchFlags, gangs x, y, z, workers, vector length)
  LaunchSizes,
  /// (0 to 4) gives one of those sizes, fitted to the device.
  ActualSize,
  /// (address, text) gives a kernel its workspace, and its record formats.
  Workspace,
  /// (kernel, grid x, y, z, block x, y, z) takes the pushed arguments.
  Launch
};

/// A service is called as a function with this prefix and then its number.
constexpr std::string_view servicePrefix = "accfuzz_service";

enum class PrintKind { I64, U64, F32, F64, Open, Close, Comma, Newline };
/// The functions of mlir_c_runner_utils, in the order of `PrintKind`.
constexpr std::array<std::string_view, 8> printFunctions = {
    "printI64",  "printU64",   "printF32",   "printF64",
    "printOpen", "printClose", "printComma", "printNewline"};

enum GlobalFlags { IsConstant = 1, IsDeclared = 2, IsCopiedIn = 4 };
enum class AsyncKind { None, Default, Numbered };
enum class WaitKind { None, Queues, QueuesOfDevice };
enum class ConfigureKind { Init, Set, Shutdown };
enum class ClauseKind { Copyin, Create, Present, NoCreate, UpdateDevice, Name };
enum ClauseFlags { Zeroes = 1, AlwaysCopies = 2 };
enum class ExitKind { Copyout, Delete, UpdateHost };
enum class ConstructKind { Parallel, Serial, Kernels };
/// The clauses that were given. The low bits count the dimensions of gangs.
enum LaunchFlags { GangDimensions = 3, HasWorkers = 4, HasVector = 8 };

/// A kernel's workspace holds the grid and block sizes that it saw, then its
/// trace records. Each has a word that is 1 if it was reached, and a word for
/// each `%` of its format. A format starts with `loopRecord` or `callRecord`.
constexpr unsigned reportHeaderWords = 6;
constexpr char loopRecord = 'L', callRecord = 'C';

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_SERVICES_H
