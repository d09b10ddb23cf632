#include "runtime/offload/core/Launches.h"

#include <algorithm>
#include <cstring>

namespace accfuzz::offload {

static std::string show(std::span<const uint64_t> sizes) {
  std::string text;
  for (uint64_t size : sizes)
    text += (text.empty() ? "" : "x") + std::to_string(size);
  return text;
}

static std::string show(const Geometry &geometry) {
  return show(geometry.grid) + " blocks of " + show(geometry.block);
}

/// A worker's lanes share a barrier, which takes whole warps. OpenACC lets an
/// implementation change both sizes for such reasons.
static std::array<uint64_t, 3> fitBlock(uint64_t workers, uint64_t lanes) {
  lanes = std::min(lanes, maxBlockThreads);
  if (lanes == 1)
    return {1, std::min(workers, maxBlockThreads), 1};
  lanes = (lanes + warpSize - 1) / warpSize * warpSize;
  return {lanes, std::min({workers, barrierCount - 1, maxBlockThreads / lanes}),
          1};
}

void Launches::launchSizes(ConstructKind kind, unsigned flags,
                           std::span<const uint64_t, 5> sizes,
                           const Queue &queue) {
  constexpr uint64_t maxGangs = 65535;
  if (std::ranges::any_of(sizes, [](int64_t size) { return size < 1; }))
    fault("a launch size is not positive");
  if (std::ranges::max(sizes.first(3)) > maxGangs ||
      sizes[0] * sizes[1] * sizes[2] > maxGangs)
    refuse("more than " + std::to_string(maxGangs) + " gangs");

  static constexpr std::array names = {"parallel", "serial", "kernels"};
  std::string detail = names[static_cast<size_t>(kind)];
  if (flags & GangDimensions)
    detail += " gangs=" + show(sizes.first(flags & GangDimensions));
  if (flags & HasWorkers)
    detail += " workers=" + std::to_string(sizes[3]);
  if (flags & HasVector)
    detail += " vector=" + std::to_string(sizes[4]);
  trace.push_back({TraceEvent::Kind::Launch, detail + queue.suffix});
  launches.push_back({.planned = {{sizes[0], sizes[1], sizes[2]},
                                  fitBlock(sizes[3], sizes[4])},
                      .position = trace.size()});
}

uint64_t Launches::actualSize(size_t index) const {
  const Geometry &planned = launches.back().planned;
  return index < 3 ? planned.grid[index] : planned.block[4 - index];
}

void Launches::workspace(const Variable &variable, std::string_view formats) {
  launches.back().workspace = &variable;
  launches.back().formats = formats;
}

/// Each format ends with a newline.
static std::vector<TraceEvent> readRecords(std::string_view formats,
                                           const uint8_t *words) {
  auto take = [&] {
    int64_t word = 0;
    std::memcpy(&word, words, sizeof word);
    words += sizeof word;
    return word;
  };
  std::vector<TraceEvent> records;
  while (!formats.empty()) {
    std::string_view format = formats.substr(0, formats.find('\n'));
    formats.remove_prefix(format.size() + 1);
    bool reached = take() == 1;
    TraceEvent record = {.kind = format[0] == loopRecord
                                     ? TraceEvent::Kind::Loop
                                     : TraceEvent::Kind::Call};
    for (char letter : format.substr(1))
      record.detail +=
          letter == '%' ? std::to_string(take()) : std::string{letter};
    if (reached)
      records.push_back(record);
  }
  return records;
}

void Launches::readReports() {
  for (const Launch &launch : launches)
    device.toHost(0, memory.onHost(launch.workspace->address),
                  launch.workspace->staged, launch.workspace->size);
  device.synchronize(0);
  size_t added = 0;
  for (const Launch &launch : launches) {
    const uint8_t *words = memory.onHost(launch.workspace->address);
    Geometry seen;
    static_assert(sizeof seen == reportHeaderWords * sizeof(uint64_t));
    std::memcpy(&seen, words, sizeof seen);
    if (seen != launch.planned)
      fault("a kernel saw " + show(seen) + " threads, not " +
            show(launch.planned));
    std::vector<TraceEvent> records =
        readRecords(launch.formats, words + sizeof seen);
    trace.insert(trace.begin() + launch.position + added, records.begin(),
                 records.end());
    added += records.size();
  }
}

} // namespace accfuzz::offload
