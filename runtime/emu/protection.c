#include "protection.h"

#include "grid.h"
#include "settings.h"

#include <pthread.h>
#include <signal.h>

_Thread_local struct emu_thread *protection_suspect;
static struct sigaction programs_action;

// Any other fault goes where it would have gone.
static void handle_fault(int number, siginfo_t *fault, void *context) {
  if (protection_suspect) {
    const struct emu_window window = protection_suspect->block->window;
    if ((uintptr_t)fault->si_addr - window.distance - window.start < window.size)
      grid_fail(protection_suspect, cudaErrorIllegalAddress);
  }
  if (programs_action.sa_handler == SIG_DFL || programs_action.sa_handler == SIG_IGN) {
    signal(number, SIG_DFL);
    raise(number);
  } else if (programs_action.sa_flags & SA_SIGINFO) {
    programs_action.sa_sigaction(number, fault, context);
  } else {
    programs_action.sa_handler(number);
  }
}

// The handler leaves by switching fibers, so it must not block the signal.
static void install(void) {
  const struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
  if (settings()->devices > 1) sigaction(SIGSEGV, &action, &programs_action);
}

void protection_start(void) {
  static pthread_once_t installed = PTHREAD_ONCE_INIT;
  pthread_once(&installed, install);
}
