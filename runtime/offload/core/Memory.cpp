#include "runtime/offload/core/Memory.h"

#include <algorithm>
#include <cstring>

namespace accfuzz::offload {

constexpr uint64_t alignment = 16;
constexpr uint64_t guardSize = 256;

/// Takes `size` bytes after a gap, and leaves room for another gap behind them.
static uint64_t take(uint64_t &used, uint64_t size, uint64_t gap) {
  uint64_t offset = (used + gap + alignment - 1) / alignment * alignment;
  if (size > memorySize || offset + size + gap > memorySize)
    refuse("more than " + std::to_string(memorySize >> 20) + " MB of memory");
  used = offset + size;
  return offset;
}

void Memory::prepare(Accelerator &device) {
  device.fill(0, device.deviceMemory(), fillByte, memorySize);
  device.synchronize(0);
}

Variable &Memory::allocateOnHost(uint64_t size) {
  uint64_t address = host.base() + take(hostUsed, size, alignment);
  std::memset(onHost(address), fillByte, size);
  return variables[address] = {address, size};
}

Variable *Memory::findVariable(uint64_t address, uint64_t size) {
  auto after = variables.upper_bound(address);
  if (after == variables.begin())
    return nullptr;
  Variable &variable = std::prev(after)->second;
  Arena extent = {{onHost(variable.address), variable.size}};
  return extent.find(address, size) ? &variable : nullptr;
}

Variable &Memory::variableAt(uint64_t address, uint64_t size) {
  Variable *variable = findVariable(address, size);
  if (!variable)
    fault("a data clause reaches outside its variable");
  return *variable;
}

uint64_t Memory::allocateOnDevice(uint64_t size, uint64_t like) {
  uint64_t skew = like % alignment;
  uint64_t address =
      device.deviceMemory() + take(deviceUsed, skew + size, guardSize) + skew;
  blocks[address] = size;
  return address;
}

void Memory::freeOnDevice(Stream stream, uint64_t address) {
  device.fill(stream, address, fillByte, blocks.extract(address).mapped());
}

void Memory::checkAndReset() {
  // The program is over, so its host memory can take the device's image.
  uint64_t base = device.deviceMemory();
  std::span<uint8_t> image = host.bytes.first(deviceUsed + guardSize);
  device.toHost(0, image.data(), base, image.size());
  device.fill(0, base, fillByte, image.size());
  device.synchronize(0);
  for (auto [address, size] : blocks)
    std::memset(&image[address - base], fillByte, size);
  if (std::ranges::any_of(image, [](uint8_t byte) { return byte != fillByte; }))
    fault("a guard zone or freed device memory was written");
}

} // namespace accfuzz::offload
