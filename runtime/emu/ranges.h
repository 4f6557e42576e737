// A sorted set of disjoint address ranges. It serves as an index (which allocation holds this address?) and
// as a pool (which addresses are free?). The caller does the locking.
#ifndef EMU_RANGES_H
#define EMU_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
  uintptr_t start;
  size_t size;
  int kind;
  unsigned flags;
  void *data;
  int device;
};

// Pointers to its items last until the next change.
struct ranges {
  struct range *items;
  size_t count, capacity;
};

static inline uintptr_t range_end(const struct range *range) { return range->start + range->size; }

// The first range that overlaps the given one, or NULL.
struct range *ranges_find(const struct ranges *set, uintptr_t start, size_t size);
// Fails if there is an overlap, or no memory.
bool ranges_add(struct ranges *set, struct range range);
void ranges_remove(struct ranges *set, struct range *range);

// Takes the lowest addresses that fit out of a pool, or returns 0.
uintptr_t ranges_take(struct ranges *pool, size_t size, size_t alignment);
void ranges_give(struct ranges *pool, uintptr_t start, size_t size);

#endif
