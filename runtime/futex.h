// Sleeping on a word. Unlike a condition variable's wait, this cannot cancel the thread.
#ifndef ADSM_FUTEX_H
#define ADSM_FUTEX_H

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

// Returns at once unless the word is still `seen`, and may return for no reason.
static inline void futex_wait(atomic_uint *word, unsigned seen) {
  const int program_errno = errno;
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
  errno = program_errno;
}

static inline void futex_wake(atomic_uint *word, int count) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}

#endif
