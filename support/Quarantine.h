/// Keeps MLIR code that uses what it has freed from corrupting the heap.

#ifndef ACCFUZZ_SUPPORT_QUARANTINE_H
#define ACCFUZZ_SUPPORT_QUARANTINE_H

namespace accfuzz {

/// While one exists, freed memory is not reused. A fault then shows the same
/// way in every process, and does not make the next input fail. Under ASan it
/// does nothing, and the use itself is reported.
class Quarantine {
public:
  Quarantine();
  Quarantine(const Quarantine &) = delete;
  ~Quarantine();
};

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_QUARANTINE_H
