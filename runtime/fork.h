// CUDA does not survive a fork. A child keeps the host's copies, which is enough to exec or exit, and is
// ended with a message if it needs the device. Nothing here needs the lock.
#ifndef ADSM_FORK_H
#define ADSM_FORK_H

#include <stdbool.h>

void fork_start(void);

// From now on a fork waits for the lock, so that the child finds every state whole.
void fork_guard_states(void);

// Whether this process was forked after its parent had begun to use the device.
bool fork_is_child(void);

// Ends such a child, which has asked for what only the device has.
_Noreturn void fork_refuse(void);

#endif
