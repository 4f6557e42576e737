// Lends shared memory to a library that knows nothing of the device, such as MPI. The library gets a private
// copy with the same layout, and only the bytes that it reads or writes cross the bus, whatever blocks they
// lie in. Call these without the lock.
#ifndef ADSM_STAGING_H
#define ADSM_STAGING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "for_hooks.h"

// Bytes at a distance from a buffer's address.
struct strip {
  ptrdiff_t offset;
  size_t size;
};

// In the order in which a message holds them.
struct strips {
  struct strip *items;
  size_t count, capacity;
};

void strips_add(struct strips *strips, ptrdiff_t offset, size_t size) FOR_HOOKS(strips_add);

// What one call does with one buffer.
struct layout {
  struct strips read, written;
  ptrdiff_t low, high; // the library stays between these
  bool is_vague;       // the strips cover more than it uses
};

struct stage {
  uintptr_t shared;
  char *copy, *memory; // what stands for `shared`, and the allocation behind it
  size_t capacity;
  struct layout layout;
};

// The staged buffers of one operation.
struct exchange {
  struct stage stages[2];
  size_t count;
  bool is_receive; // it may get fewer bytes than it has room for
  bool is_active;
  uintptr_t request, orphan;
  struct exchange *next;
};

// Returns what to give the library for `buffer`, and takes over the layout. The exchange starts as NULL, and
// is made when it is first needed. What cannot be staged becomes mapped. `outlasts_call`: a later call
// completes the operation.
void *staging_open(struct exchange **exchange, const void *buffer, struct layout layout, bool outlasts_call)
    FOR_HOOKS(staging_open);

// Fills the copies with what is read; and stores the first `size` bytes of what is written.
void staging_fill(const struct exchange *exchange) FOR_HOOKS(staging_fill);
void staging_land(const struct exchange *exchange, size_t size) FOR_HOOKS(staging_land);

void staging_close(struct exchange *exchange) FOR_HOOKS(staging_close);

// Exchanges wait here under their request, for whichever thread and module completes it. The second returns a
// chain of all that are under one, and forgets them.
void pending_keep(struct exchange *exchange, uintptr_t request) FOR_HOOKS(pending_keep);
struct exchange *pending_take(uintptr_t request) FOR_HOOKS(pending_take);

#endif
