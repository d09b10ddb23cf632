/// The one source of randomness for every generator.

#ifndef ACCFUZZ_GENERATORS_CHOICES_H
#define ACCFUZZ_GENERATORS_CHOICES_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

namespace accfuzz {

/// Turns bytes into decisions. Input is cut at fixed offsets into records (one
/// a statement) and records into parts (one a clause), so that a changed byte
/// changes one part and leaves the rest alone.
///
/// Zero is the simplest answer to every question, and missing bytes are zeros.
/// A part that runs out of bytes goes on with a PRNG seeded from them.
class Choices {
public:
  static constexpr size_t partSize = 4;
  static constexpr size_t recordSize = 24 * partSize;

  /// `bytes` must outlive this object and all that is taken from it.
  explicit Choices(llvm::ArrayRef<uint8_t> bytes);

  /// An endless stream. Seed 0 answers every question with zero.
  static Choices fromSeed(uint64_t seed);

  /// Input of `records` records, as a fuzzer might have supplied it.
  static std::vector<uint8_t> randomBytes(uint64_t seed, size_t records);

  bool hasBytes() const { return !bytes.empty(); }
  Choices takeRecord() { return take(recordSize); }
  Choices takePart() { return take(partSize); }

  /// A number in [0, bound), for a bound of at least 1.
  unsigned below(size_t bound);
  /// A number in [low, high].
  unsigned between(unsigned low, unsigned high) {
    return low + below(high - low + 1);
  }
  /// Rarely true, and false for zero.
  bool oneIn(unsigned odds) { return below(odds) == odds - 1; }

  template <typename Range>
  const auto &pick(const Range &range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }
  template <typename T>
  T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

  /// One of the elements that `fits`. If there is none: null, and no draw.
  template <typename Range, typename Test>
  auto pickIf(Range &range, Test fits) {
    llvm::SmallVector<decltype(&*std::begin(range)), 32> candidates;
    for (auto &element : range)
      if (fits(element))
        candidates.push_back(&element);
    return candidates.empty() ? nullptr : pick(candidates);
  }

  /// Zeros leave the order as it is.
  template <typename Range>
  void shuffle(Range &range) {
    for (size_t i = 0, size = std::size(range); i + 1 < size; ++i)
      std::swap(range[i], range[i + below(size - i)]);
  }

private:
  Choices take(size_t size);
  uint64_t nextRandom();

  llvm::ArrayRef<uint8_t> bytes;
  uint64_t state = 0;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CHOICES_H
