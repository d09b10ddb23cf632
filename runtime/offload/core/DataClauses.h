/// The life of a data clause, from its entry op through the directive that
/// takes it to its exit op.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_DATACLAUSES_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_DATACLAUSES_H

#include "runtime/offload/core/PresentTable.h"

namespace accfuzz::offload {

/// The functions are the services of the same names.
class DataClauses {
public:
  explicit DataClauses(PresentTable &table) : table(table) {}

  uint64_t describe(ClauseKind kind, unsigned flags, const Section &section);
  /// Without a queue, the construct's `if` is false.
  bool open(uint64_t entry, const std::optional<Queue> &queue);
  void enterData(uint64_t entry, const Queue &queue);
  void exitData(uint64_t entry, bool finalize, const Queue &queue);
  void update(uint64_t entry, bool ifPresent, const Queue &queue);
  void exit(uint64_t entry, ExitKind kind, bool always);

private:
  /// What the exit op has left to do.
  enum class Pending { Nothing, Structured, Dynamic, Finalize, Update };

  struct Entry {
    ClauseKind kind;
    unsigned flags;
    Section section;
    Pending pending = Pending::Nothing;
    Queue queue;
  };

  bool enter(const Entry &entry, PresentTable::Counter counter,
             const Queue &queue);
  void defer(uint64_t entry, Pending pending, const Queue &queue);

  PresentTable &table;
  std::vector<Entry> entries;
};

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_DATACLAUSES_H
