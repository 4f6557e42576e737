// Which queued device work may touch an object, so that the host waits for that work and no other.
#ifndef ADSM_FENCE_H
#define ADSM_FENCE_H

#include "driver.h"
#include "report.h"

// An event behind one launch or copy, shared by the objects that it touches.
struct fence;

struct fence_use {
  struct fence *fence;
  bool writes;
};

// At most one reader and one writer per stream: a later fence implies the earlier ones.
struct fence_set {
  LIST(struct fence_use) uses;
};

// Work that may touch any object.
extern struct fence_set fences_on_everything;

// The caller owns one reference to the result.
struct fence *fence_record(CUstream stream);
void fence_drop(struct fence *fence);

// Waits with the lock held.
void fence_wait(struct fence *fence);

void fence_add(struct fence_set *set, struct fence *fence, bool writes);
void fence_clear(struct fence_set *set);

enum fence_filter { WRITERS, READERS_AND_WRITERS };

// Both look at `fences_on_everything` too. fence_await waits for one piece of unfinished work, if
// there is any. It then returns true, and the lock was dropped meanwhile: look at everything anew.
bool fence_is_pending(struct fence_set *set, enum fence_filter filter);
bool fence_await(struct fence_set *set, enum fence_filter filter);

// Gives back the events, ahead of a device reset.
void fence_close(void);

#endif
