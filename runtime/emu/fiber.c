// ucontext puts a fiber on its stack, once. Every later switch uses the compiler's own setjmp, which makes
// no system call, and which neither _FORTIFY_SOURCE nor a sanitizer mistakes for a corrupt stack.
#include "fiber.h"

#include "include/adsm/emu_abi.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

// Stacks start at different offsets, or their busy ends would all compete for the same cache lines.
enum { STAGGER_STEP = 320, STAGGER_STEPS = 64 };

struct birth {
  struct fiber *fiber, *creator;
  void (*body)(void *);
  void *argument;
};

static _Thread_local const struct birth *pending;

// __builtin_longjmp may not be in the function that calls __builtin_setjmp.
__attribute__((noinline)) static _Noreturn void resume(struct fiber *fiber) {
  __builtin_longjmp(fiber->resume_point, 1);
}

__attribute__((noinline)) void fiber_switch(struct fiber *from, struct fiber *to) {
  if (!__builtin_setjmp(from->resume_point)) resume(to);
}

static void start(void) {
  const struct birth birth = *pending;
  fiber_switch(birth.fiber, birth.creator);
  birth.body(birth.argument);
}

__attribute__((noinline)) static void enter(struct fiber *from, const ucontext_t *context) {
  if (!__builtin_setjmp(from->resume_point)) setcontext(context);
}

bool fiber_create(struct fiber *fiber, void (*body)(void *), void *argument) {
  static _Thread_local size_t created;
  char *stack = mmap(NULL, EMU_STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return false;
  mprotect(stack, (size_t)getpagesize(), PROT_NONE);
  fiber->stack = stack;

  ucontext_t context;
  getcontext(&context);
  context.uc_stack =
      (stack_t){.ss_sp = stack, .ss_size = EMU_STACK_BYTES - created++ % STAGGER_STEPS * STAGGER_STEP};
  context.uc_link = NULL;
  makecontext(&context, start, 0);
  struct fiber creator;
  pending = &(struct birth){fiber, &creator, body, argument};
  enter(&creator, &context);
  pending = NULL;
  return true;
}

void fiber_destroy(struct fiber *fiber) {
  if (fiber->stack) munmap(fiber->stack, EMU_STACK_BYTES);
  fiber->stack = NULL;
}
