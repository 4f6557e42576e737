// The runtime's one lock. It guards every module's state, and every function needs it held unless
// its header says otherwise. Two things happen without it: an access to a block that is already in
// the right state (hold.h says why that is safe), and whatever may wait for the program's kernels, as the
// program's own CUDA calls do (lease.h).
#ifndef ADSM_LOCK_H
#define ADSM_LOCK_H

#include <stdbool.h>

// These also enter and leave the driver, and keep errno.
void lock_take(void);
void lock_drop(void);
// Whether this thread has the lock, or is on its way to it.
bool lock_is_ours(void);

// For a wait that nothing signals the end of: drops the lock for a moment, and tells the time, which is never
// 0.
void lock_nap(void);
long long lock_now_ms(void);

// Around a fork: the first two in the parent, and the last in the child, where no other thread is left.
void lock_take_for_fork(void);
void lock_drop_after_fork(void);
void lock_reset(void);

// For after CUDA has shut down. The first fails if the lock stays taken, as by a thread that called exit.
bool lock_take_at_exit(void);
void lock_drop_at_exit(void);

#endif
