// The runtime's one lock. It guards every module's state, and every function needs it held unless
// its header says otherwise. Two things happen without it: an access to a block that is already in
// the right state (hold.h says why that is safe), and whatever may wait for the program's kernels, as the
// program's own CUDA calls do (lease.h).
#ifndef ADSM_LOCK_H
#define ADSM_LOCK_H

// These also enter and leave the driver, and keep errno.
void lock_take(void);
void lock_drop(void);

#endif
