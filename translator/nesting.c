#include "nesting.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

// A level of parentheses takes clang about 5 KiB. Only the pages that are reached cost memory.
enum { STACK_SIZE = 512 << 20, GUARD_SIZE = 1 << 20, HANDLER_STACK_SIZE = 1 << 16 };

static struct {
  void *(*work)(void *argument);
  const char *refusal;
  uintptr_t top;
  struct sigaction other_handler;
} deep;

static const char *refusal_at(const char *site) {
  return format("adsmcc: error: %s: the code nests deeper than the limit of %d levels; split it up\n", site,
                MOST_NESTING);
}

void nesting_refuse(const char *site) {
  fputs(refusal_at(site), stderr);
  exit(EXIT_FAILURE);
}

// Any other fault happens again on return, and then goes to the other handler.
static void on_fault(int number, siginfo_t *fault, void *context) {
  (void)context;
  const uintptr_t depth = deep.top - (uintptr_t)fault->si_addr;
  if (depth > STACK_SIZE - GUARD_SIZE && depth < STACK_SIZE + GUARD_SIZE) {
    const ssize_t written = write(STDERR_FILENO, deep.refusal, strlen(deep.refusal));
    (void)written;
    _exit(EXIT_FAILURE);
  }
  sigaction(number, &deep.other_handler, NULL);
}

void nesting_watch(void) {
  const struct sigaction handler = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &handler, &deep.other_handler);
}

static void *start(void *argument) {
  static char handler_stack[HANDLER_STACK_SIZE];
  stack_t before;
  deep.top = (uintptr_t)__builtin_frame_address(0);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &before);
  deep.work(argument);
  sigaltstack(&before, NULL);
  return NULL;
}

void nesting_run(const char *path, void *(*work)(void *argument), void *argument) {
  deep.work = work;
  deep.refusal = refusal_at(path);
  // Otherwise libclang parses on a thread of its own, with 8 MiB.
  setenv("LIBCLANG_NOTHREADS", "1", true);
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_attr_setguardsize(&attributes, GUARD_SIZE);
  // Under a tight limit on address space, this thread's stack still does for ordinary code.
  if (pthread_create(&thread, &attributes, start, argument))
    work(argument);
  else
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}
