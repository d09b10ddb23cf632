/// The `gpu.launch` that is being written. A gang is a block, its workers run
/// along y, and a worker's vector lanes along x.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_KERNEL_H
#define ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_KERNEL_H

#include "runtime/offload/lowering/Emitter.h"

namespace accfuzz::offload {

/// The threads that run a piece of code redundantly. All of them follow its
/// control flow, and only the first performs its side effects.
enum class Team { Gang, Worker, Thread };

class Kernel {
public:
  /// Writes the launch, and moves the emitter into it.
  Kernel(Emitter &out, size_t number);

  mlir::Value gang(size_t dim) const { return body->getArgument(dim); }
  mlir::Value lane() const { return body->getArgument(3); }
  mlir::Value worker() const { return body->getArgument(4); }
  mlir::Value gangs(size_t dim) const { return body->getArgument(6 + dim); }
  mlir::Value lanes() const { return body->getArgument(9); }
  mlir::Value workers() const { return body->getArgument(10); }

  mlir::Value isFirstOf(Team team);
  void barrier(Team team);
  /// Memory that the team shares, and no other thread.
  mlir::Value allocate(mlir::MemRefType type, Team team);
  /// Whether other threads can reach a memref.
  bool isShared(mlir::Value memref) const;
  /// The same value outside the launch, or null if the kernel computes it.
  mlir::Value onHost(mlir::Value value);

  /// Makes the kernel report that it came here. Each `%` stands for a value.
  void record(const std::string &format, llvm::ArrayRef<mlir::Value> values);
  const std::string &recordFormats() const { return formats; }

  /// Ends the body, and moves the emitter to just before the launch.
  void endBody();
  /// Gives the launch its workspace and the sizes of the last
  /// `Service::LaunchSizes`, and moves the emitter behind it.
  void finish(size_t formatsText);

  /// The sizes that the kernel's loops ask for, as values on the host.
  mlir::Value wantedGangs, wantedWorkers, wantedLanes;
  bool usesWorkers = false, usesLanes = false;

private:
  /// Stands for a value until `finish` knows it.
  mlir::Value placeholder(mlir::Type type);
  mlir::Value view(mlir::MemRefType type, Word offset);
  void writeWords(llvm::ArrayRef<mlir::Value> words);

  Emitter &out;
  mlir::Operation *launch = nullptr;
  mlir::Block *body = nullptr;
  /// The workspace holds the header, the records, then a slot for each team.
  mlir::Value workspace, slotsOffset, slotSize;
  int64_t reportBytes = 0, slotBytes = 0;
  std::string formats;
  mlir::Operation *lastBarrier = nullptr;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_KERNEL_H
