// The host's half of the protocol: brings blocks to the host, and reads ahead of sequential readers.
#ifndef ADSM_FETCH_H
#define ADSM_FETCH_H

#include "object.h"

// Brings the object's bytes in the range to the state that `mode` needs. It may drop the lock to
// wait for the work that writes them.
void fetch_range(struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode);

// Fetches the stale blocks among `blocks`, whose writers must have finished.
void fetch_stale(struct blocks blocks);

// Lands the read-ahead that is in flight, if any.
void fetch_settle(void);

#endif
