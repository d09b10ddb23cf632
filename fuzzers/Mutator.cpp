#include "fuzzers/Mutator.h"

#include "generators/mutate/Mutations.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

namespace accfuzz {

static const Grammar *fuzzedGrammar;
static InputKind fuzzedKind;
static std::vector<std::string> dictionary;
static bool hasBeenCalled = false;

bool hasMutated() { return hasBeenCalled; }

void mutateFor(const Grammar &grammar, const Target &target) {
  fuzzedGrammar = &grammar;
  fuzzedKind = target.input;
  dictionary = makeDictionary(grammar);
}

/// Changes whole parts and records, which leaves the others where they were.
static void mutateChoices(std::vector<uint8_t> &bytes, Choices &random) {
  constexpr size_t record = Choices::recordSize, part = Choices::partSize;
  bytes.resize(std::max(alignTo(bytes.size(), record), 2 * record));
  size_t records = bytes.size() / record;
  auto statement = bytes.begin() + record * random.between(1, records - 1);
  bool isDamaged =
      is_contained({InputKind::NearMiss, InputKind::DeviceClash}, fuzzedKind);
  // Most ops read only the first parts of their record.
  auto changed = (random.oneIn(isDamaged ? 2 : 8) ? bytes.begin() : statement) +
                 part * random.below(random.oneIn(2) ? record / part : 6);
  auto randomByte = [&] { return random.below(256); };
  switch (random.below(8)) {
  case 0:
    std::generate_n(
        bytes.insert(statement + record * random.below(2), record, 0), record,
        randomByte);
    break;
  case 1:
    if (records > 2)
      bytes.erase(statement, statement + record);
    else
      std::generate_n(statement, record, randomByte);
    break;
  case 2:
    std::fill_n(changed, part, 0);
    break;
  case 3:
    changed[random.below(part)] = randomByte();
    break;
  default:
    std::generate_n(changed, part, randomByte);
  }
}

static size_t mutate(uint8_t *data, size_t size, size_t maxSize,
                     unsigned seed) {
  hasBeenCalled = true;
  Choices random = Choices::fromSeed(uint64_t{seed} + 1);
  if (!fuzzedGrammar || random.oneIn(16))
    return LLVMFuzzerMutate(data, size, maxSize);
  std::vector<uint8_t> bytes(data, data + size);
  // Fresh input keeps a fuzzer with no corpus, or no coverage, going.
  if (size < 8 || random.oneIn(16)) {
    bytes = randomInput(*fuzzedGrammar, fuzzedKind, seed);
  } else if (fuzzedKind == InputKind::Text) {
    std::string text = mutateTokens(toStringRef(bytes), dictionary, random);
    bytes.assign(text.begin(), text.end());
  } else {
    mutateChoices(bytes, random);
  }
  if (bytes.empty())
    return LLVMFuzzerMutate(data, size, maxSize);
  return std::copy_n(bytes.begin(), std::min(bytes.size(), maxSize), data) -
         data;
}

} // namespace accfuzz

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  return accfuzz::mutate(data, size, maxSize, seed);
}
