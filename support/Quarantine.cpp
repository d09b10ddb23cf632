#include "support/Guard.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace accfuzz {

/// Past this many, as on a large input, memory is freed at once again.
static std::array<void *, 1 << 16> held;
static size_t heldCount = 0;
static thread_local unsigned depth = 0;

Quarantine::Quarantine() { ++depth; }

Quarantine::~Quarantine() {
  if (--depth > 0)
    return;
  auto *end = held.begin() + std::exchange(heldCount, 0);
  // What was freed twice is freed once.
  std::sort(held.begin(), end);
  std::for_each(held.begin(), std::unique(held.begin(), end), std::free);
}

void Quarantine::leak() { heldCount = 0; }

bool Quarantine::holds(void *block) {
  if (depth == 0 || heldCount == held.size())
    return false;
  held[heldCount++] = block;
  return true;
}

} // namespace accfuzz
