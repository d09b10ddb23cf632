#include "compilers/tool/Fibers.h"

#include "support/Guard.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"
#include <list>
#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

/// Enough to parse the deepest input. Only the pages in use take memory.
constexpr size_t stackSize = 2 << 20;

namespace {

struct Fiber {
  function_ref<void(size_t)> work;
  size_t index;
  void *stack;
  /// Null unless it waits.
  function_ref<bool()> isReady = nullptr;
  bool isFinished = false;
  ucontext_t context = {};
};

} // namespace

static Fiber *current = nullptr;
static ucontext_t scheduler;
static SmallVector<void *> spareStacks;

/// ASan must know which stack is in use.
static void noteArrival() {
#if LLVM_ADDRESS_SANITIZER_BUILD
  stack_t left = {};
  __sanitizer_finish_switch_fiber(
      nullptr, const_cast<const void **>(&left.ss_sp), &left.ss_size);
  if (current)
    scheduler.uc_stack = left;
#endif
}

static void switchTo(Fiber *next) {
  ucontext_t &from = current ? current->context : scheduler,
             &to = next ? next->context : scheduler;
  current = next;
#if LLVM_ADDRESS_SANITIZER_BUILD
  __sanitizer_start_switch_fiber(nullptr, to.uc_stack.ss_sp,
                                 to.uc_stack.ss_size);
#endif
  unguarded([&] {
    swapcontext(&from, &to);
    noteArrival();
  });
}

static void fiberMain() {
  noteArrival();
  current->work(current->index);
  current->isFinished = true;
  switchTo(nullptr);
}

static void *takeStack() {
  if (!spareStacks.empty())
    return spareStacks.pop_back_val();
  void *stack =
      mmap(nullptr, stackSize, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED)
    report_bad_alloc_error("no room for a stack");
  mprotect(stack, getpagesize(), PROT_NONE);
  return stack;
}

void runFibers(size_t count, function_ref<void(size_t)> work,
               function_ref<void()> onAllWaiting) {
  assert(!current && "fibers do not nest");
  std::list<Fiber> fibers;
  for (size_t index = 0; index < count; ++index) {
    Fiber &fiber = fibers.emplace_back(Fiber{work, index, takeStack()});
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack, .ss_size = stackSize};
    makecontext(&fiber.context, fiberMain, 0);
  }
  while (!fibers.empty()) {
    fibers.remove_if([](Fiber &fiber) {
      if (!fiber.isReady || fiber.isReady())
        switchTo(&fiber);
      if (fiber.isFinished)
        spareStacks.push_back(fiber.stack);
      return fiber.isFinished;
    });
    if (!fibers.empty())
      onAllWaiting();
  }
}

void waitInFiber(function_ref<bool()> isReady) {
  if (!current || isReady())
    return;
  current->isReady = isReady;
  switchTo(nullptr);
}

} // namespace accfuzz
