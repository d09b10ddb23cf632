#include "runtime/offload/core/PresentTable.h"

namespace accfuzz::offload {

using Kind = TraceEvent::Kind;

PresentTable::Row *PresentTable::find(const Section &section) {
  uint64_t end = section.begin + section.size;
  for (Row &row : rows) {
    uint64_t rowEnd = row.section.begin + row.section.size;
    if (row.section.begin <= section.begin && end <= rowEnd)
      return &row;
    if (row.section.begin < end && section.begin < rowEnd)
      fault("data is only partly present");
  }
  return nullptr;
}

uint64_t PresentTable::locate(const Section &section) {
  Row *row = find(section);
  if (!row)
    fault("data is not present on the device");
  return row->onDevice + (section.begin - row->section.begin);
}

void PresentTable::trace(Kind kind, const Section &section,
                         const std::string &suffix) {
  Variable &variable = *section.variable;
  if (variable.traceId == 0)
    variable.traceId = ++tracedVariables;
  uint64_t first = (section.begin - variable.address) / section.elementSize;
  uint64_t end = first + section.size / section.elementSize;
  events.push_back({kind, "#" + std::to_string(variable.traceId) + "[" +
                              std::to_string(first) + ":" +
                              std::to_string(end) + "]" + suffix});
}

void PresentTable::toDevice(const Section &section, const Queue &queue) {
  device.toDevice(queue.stream, locate(section), memory.onHost(section.begin),
                  section.size);
  queues.waitIfSync(queue);
  trace(Kind::ToDevice, section, queue.suffix);
}

void PresentTable::toHost(const Section &section, const Queue &queue) {
  uint64_t from = locate(section);
  if (!section.variable->constant)
    device.toHost(queue.stream, memory.onHost(section.begin), from,
                  section.size);
  queues.waitIfSync(queue);
  trace(Kind::ToHost, section, queue.suffix);
}

void PresentTable::enter(const Section &section, Counter counter, Fill fill,
                         const Queue &queue) {
  if (Row *row = find(section)) {
    ++row->counts[counter];
    return;
  }
  rows.push_back(
      {section, memory.allocateOnDevice(section.size, section.begin)});
  rows.back().counts[counter] = 1;
  trace(Kind::Allocate, section,
        (fill == Fill::Zero ? " zero" : "") + queue.suffix);
  if (fill == Fill::Copy)
    toDevice(section, queue);
  if (fill == Fill::Zero) {
    device.fill(queue.stream, rows.back().onDevice, 0, section.size);
    queues.waitIfSync(queue);
  }
}

void PresentTable::exit(const Section &section, Counter counter, bool copies,
                        bool finalize, const Queue &queue) {
  Row *row = find(section);
  if (!row || row->counts[counter] == 0)
    return;
  row->counts[counter] = finalize ? 0 : row->counts[counter] - 1;
  if (row->counts[Structured] != 0 || row->counts[Dynamic] != 0)
    return;
  if (copies)
    toHost(section, queue);
  memory.freeOnDevice(queue.stream, row->onDevice);
  trace(Kind::Free, row->section, queue.suffix);
  rows.erase(rows.begin() + (row - rows.data()));
}

void PresentTable::stage(Variable &variable, bool copies, const Queue &queue) {
  variable.staged = memory.allocateOnDevice(variable.size, variable.address);
  if (!copies || variable.size == 0)
    return;
  device.toDevice(queue.stream, variable.staged,
                  memory.onHost(variable.address), variable.size);
  queues.waitIfSync(queue);
}

void PresentTable::declare(Variable &variable, bool copies) {
  stage(variable, copies, {});
  rows.push_back(
      {{&variable, variable.address, variable.size}, variable.staged, {1, 0}});
}

uint64_t PresentTable::deviceAddress(uint64_t address) {
  Variable &variable = memory.variableAt(address);
  if (variable.staged)
    return variable.staged + (address - variable.address);
  uint64_t found = 0;
  for (const Row &row : rows) {
    if (row.section.variable != &variable)
      continue;
    if (found)
      refuse("a kernel uses a variable that is present in several pieces");
    found = row.onDevice + (address - row.section.begin);
  }
  return found;
}

} // namespace accfuzz::offload
