/// The `free` of a program that asks for the quarantine.

#include "support/Guard.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __libc_free(void *);

// Weak, so that a sanitizer's own, which is linked first, replaces it.
// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" [[gnu::weak]] void free(void *block) noexcept {
  if (!accfuzz::Quarantine::holds(block))
    __libc_free(block);
}
