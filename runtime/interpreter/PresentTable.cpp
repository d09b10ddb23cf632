#include "runtime/interpreter/PresentTable.h"

#include "runtime/interpreter/Queues.h"

using llvm::Twine;

namespace accfuzz::interpreter {

bool DataAction::isNeeded() const {
  return !machine.options.singleMemory && !machine.onDevice &&
         !buffer.onDevice && section.size() != 0;
}

Mapping *DataAction::find() const {
  machine.addSteps(buffer.mappings.size());
  for (Mapping &mapping : buffer.mappings) {
    if (mapping.section.contains(section))
      return &mapping;
    if (mapping.section.overlaps(section))
      undefined("data is only partly present");
  }
  return nullptr;
}

void DataAction::trace(TraceEvent::Kind kind, Section traced,
                       const char *note) const {
  if (buffer.traceId == 0)
    buffer.traceId = ++machine.tracedBuffers;
  machine.trace(kind, "#" + Twine(buffer.traceId) + "[" + Twine(traced.begin) +
                          ":" + Twine(traced.end) + "]" + note +
                          showQueue(queue));
}

void DataAction::transfer(bool toHost) const {
  Mapping *mapping = find();
  if (!mapping)
    undefined("data is not present on the device");
  if (!buffer.alive)
    undefined("memory is used after its lifetime");
  machine.addSteps(section.size());
  for (int64_t position = section.begin; position < section.end; ++position) {
    Cell *from = &buffer.cells[position];
    Cell *to = &mapping->cells[position - mapping->section.begin];
    if (toHost)
      std::swap(from, to);
    machine.order.record(from->history, buffer.createdAt, false, false);
    if (toHost && buffer.constant)
      continue;
    machine.order.record(to->history, buffer.createdAt, true, false);
    to->contents = from->contents;
  }
  trace(toHost ? TraceEvent::Kind::ToHost : TraceEvent::Kind::ToDevice, section,
        "");
}

static unsigned &countOf(Mapping &mapping, DataAction::Counter counter) {
  return counter == DataAction::Counter::Structured ? mapping.structuredCount
                                                    : mapping.dynamicCount;
}

void DataAction::enter(Counter counter, Fill fill) const {
  if (Mapping *mapping = find()) {
    ++countOf(*mapping, counter);
    return;
  }
  machine.addSteps(section.size());
  Mapping &mapping = buffer.mappings.emplace_back(
      Mapping{section, std::vector<Cell>(section.size())});
  countOf(mapping, counter) = 1;
  trace(TraceEvent::Kind::Allocate, section, fill == Fill::Zero ? " zero" : "");
  if (fill == Fill::Copy)
    toDevice();
  if (fill == Fill::Zero)
    for (Cell &cell : mapping.cells) {
      machine.order.record(cell.history, buffer.createdAt, true, false);
      cell.contents = 0;
    }
}

void DataAction::exit(Counter counter, bool copies, bool finalize) const {
  Mapping *mapping = find();
  if (!mapping || countOf(*mapping, counter) == 0)
    return;
  unsigned &count = countOf(*mapping, counter);
  count = finalize ? 0 : count - 1;
  if (mapping->structuredCount != 0 || mapping->dynamicCount != 0)
    return;
  if (copies)
    toHost();
  // Freeing races with a queue that still uses the memory.
  for (Cell &cell : mapping->cells)
    machine.order.record(cell.history, buffer.createdAt, true, false);
  trace(TraceEvent::Kind::Free, mapping->section, "");
  buffer.mappings.erase(buffer.mappings.begin() +
                        (mapping - buffer.mappings.data()));
}

} // namespace accfuzz::interpreter
