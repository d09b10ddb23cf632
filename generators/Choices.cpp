#include "generators/Choices.h"

namespace accfuzz {

Choices::Choices(llvm::ArrayRef<uint8_t> bytes) : bytes(bytes) {}

Choices Choices::fromSeed(uint64_t seed) {
  Choices choices({});
  choices.state = seed;
  return choices;
}

std::vector<uint8_t> Choices::randomBytes(uint64_t seed, size_t records) {
  // Mixed first, so that neighbouring seeds and seed 0 give unrelated streams.
  Choices stream = fromSeed(fromSeed(2 * seed + 1).nextRandom());
  std::vector<uint8_t> result(records * recordSize);
  for (uint8_t &byte : result)
    byte = stream.nextRandom();
  return result;
}

unsigned Choices::below(size_t bound) {
  if (bytes.empty())
    return nextRandom() % bound;
  unsigned value = bytes.consume_front();
  if (bound > 256 && !bytes.empty())
    value |= bytes.consume_front() << 8;
  return value % bound;
}

Choices Choices::take(size_t size) {
  if (bytes.empty())
    return fromSeed(nextRandom());
  Choices taken(bytes.take_front(size));
  bytes = bytes.drop_front(taken.bytes.size());
  // Only the last part seeds the PRNG, which keeps the others independent.
  for (size_t i = size - partSize; i < taken.bytes.size(); ++i)
    taken.state |= uint64_t{taken.bytes[i]} << (8 * (i % partSize));
  return taken;
}

/// SplitMix64, except that zero stays zero.
uint64_t Choices::nextRandom() {
  if (state == 0)
    return 0;
  uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

} // namespace accfuzz
