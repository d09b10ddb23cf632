/// The data actions of OpenACC 3.3, section 2.7.2. Each buffer holds its own
/// rows of the table.

#ifndef ACCFUZZ_RUNTIME_INTERPRETER_PRESENTTABLE_H
#define ACCFUZZ_RUNTIME_INTERPRETER_PRESENTTABLE_H

#include "runtime/interpreter/Machine.h"

namespace accfuzz::interpreter {

/// A section of a variable, and the queue that acts on it.
struct DataAction {
  Machine &machine;
  Buffer &buffer;
  Section section;
  Queue queue;

  enum class Fill { Nothing, Zero, Copy };
  enum class Counter { Structured, Dynamic };

  /// False where there is no second copy to manage.
  bool isNeeded() const;
  /// Null if the section is absent. To be partly present is undefined.
  Mapping *find() const;

  /// Counts one more reference, and allocates and fills if it is the first.
  void enter(Counter counter, Fill fill) const;
  /// Counts one reference less, or none at all with `finalize`. After the last
  /// it frees, having copied back if `copies`.
  void exit(Counter counter, bool copies, bool finalize = false) const;
  void toDevice() const { transfer(/*toHost=*/false); }
  void toHost() const { transfer(/*toHost=*/true); }

private:
  void transfer(bool toHost) const;
  void trace(TraceEvent::Kind kind, Section traced, const char *note) const;
};

} // namespace accfuzz::interpreter

#endif // ACCFUZZ_RUNTIME_INTERPRETER_PRESENTTABLE_H
