#include "support/Quarantine.h"

#include <algorithm>
#include <array>
#include <utility>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __libc_free(void *);

namespace accfuzz {

/// Past this many, as on a large input, memory is freed at once again.
static std::array<void *, 1 << 16> held;
static thread_local size_t heldCount = held.size();

Quarantine::Quarantine() { heldCount = 0; }

Quarantine::~Quarantine() {
  auto *end = held.begin() + std::exchange(heldCount, held.size());
  // What was freed twice is freed once.
  std::sort(held.begin(), end);
  std::for_each(held.begin(), std::unique(held.begin(), end), __libc_free);
}

} // namespace accfuzz

// Weak, so that a sanitizer's own, which is linked first, replaces it.
// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" [[gnu::weak]] void free(void *block) noexcept {
  if (accfuzz::heldCount < accfuzz::held.size())
    accfuzz::held[accfuzz::heldCount++] = block;
  else
    __libc_free(block);
}
