#include "runtime/offload/core/DataClauses.h"

#include <utility>

namespace accfuzz::offload {

using Fill = PresentTable::Fill;

uint64_t DataClauses::describe(ClauseKind kind, unsigned flags,
                               const Section &section) {
  entries.push_back({.kind = kind, .flags = flags, .section = section});
  return entries.size() - 1;
}

/// Returns whether a reference was counted.
bool DataClauses::enter(const Entry &entry, PresentTable::Counter counter,
                        const Queue &queue) {
  if (entry.section.size == 0 || entry.kind == ClauseKind::Name)
    return false;
  bool present = table.isPresent(entry.section);
  if (!present && entry.kind == ClauseKind::NoCreate)
    return false;
  if (!present && entry.kind == ClauseKind::Present)
    fault("data in a present clause is not present");
  Fill fill = entry.flags & Zeroes ? Fill::Zero : Fill::Nothing;
  bool copies = entry.kind == ClauseKind::Copyin;
  table.enter(entry.section, counter, copies ? Fill::Copy : fill, queue);
  if (copies && present && (entry.flags & AlwaysCopies))
    table.toDevice(entry.section, queue);
  return true;
}

void DataClauses::defer(uint64_t entry, Pending pending, const Queue &queue) {
  if (entries[entry].section.size == 0)
    return;
  entries[entry].pending = pending;
  entries[entry].queue = queue;
}

bool DataClauses::open(uint64_t entry, const std::optional<Queue> &queue) {
  // An entry that several constructs share counts once.
  if (!queue || entries[entry].pending == Pending::Structured ||
      !enter(entries[entry], PresentTable::Structured, *queue))
    return false;
  defer(entry, Pending::Structured, *queue);
  return true;
}

void DataClauses::enterData(uint64_t entry, const Queue &queue) {
  enter(entries[entry], PresentTable::Dynamic, queue);
}

void DataClauses::exitData(uint64_t entry, bool finalize, const Queue &queue) {
  defer(entry, finalize ? Pending::Finalize : Pending::Dynamic, queue);
}

void DataClauses::update(uint64_t entry, bool ifPresent, const Queue &queue) {
  const Section &section = entries[entry].section;
  if (section.size == 0 || (ifPresent && !table.isPresent(section)))
    return;
  if (entries[entry].kind == ClauseKind::UpdateDevice)
    table.toDevice(section, queue);
  else
    defer(entry, Pending::Update, queue);
}

void DataClauses::exit(uint64_t number, ExitKind kind, bool always) {
  Entry &entry = entries[number];
  Pending pending = std::exchange(entry.pending, Pending::Nothing);
  if (pending == Pending::Nothing)
    return;
  bool updates = pending == Pending::Update;
  if (updates != (kind == ExitKind::UpdateHost))
    refuse("a data exit op that does not fit its construct");
  bool copies = kind == ExitKind::Copyout;
  always = updates || (always && copies && table.isPresent(entry.section));
  if (always)
    table.toHost(entry.section, entry.queue);
  if (!updates)
    table.exit(entry.section,
               pending == Pending::Structured ? PresentTable::Structured
                                              : PresentTable::Dynamic,
               copies && !always, pending == Pending::Finalize, entry.queue);
}

} // namespace accfuzz::offload
