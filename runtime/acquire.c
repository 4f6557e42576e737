// The acquire calls of adsm/access.h: each works out a byte range, holds it, and takes the lock only
// if some block is not yet in the right state.
#include <string.h>

#include "callbacks.h"
#include "fetch.h"
#include "fork.h"
#include "grid.h"
#include "heap.h"
#include "hold.h"
#include "lock.h"
#include "scan.h"

static enum state state_for(adsmMode mode) { return mode == ADSM_READING ? CLEAN : DIRTY; }

static void make_current(struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode) {
  if (blocks_allow(blocks_touching(object, begin, end), state_for(mode)) || callback_is_running()) return;
  lock_take();
  fetch_range(object, begin, end, mode);
  lock_drop();
}

static adsmMark hold_in(const struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode) {
  return hold_push(larger(begin, object->start), smaller(end, object_end(object)), mode != ADSM_READING);
}

static adsmMark acquire(struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode) {
  const adsmMark mark = hold_in(object, begin, end, mode);
  make_current(object, begin, end, mode);
  return mark;
}

static adsmMark acquire_all_in(uintptr_t begin, uintptr_t end, adsmMode mode) {
  if (callback_is_running()) return 0;
  const adsmMark mark = hold_push(begin, end, mode != ADSM_READING);
  lock_take();
  for (struct object *object = heap_next(begin, end); object;) {
    const uintptr_t next = object_end(object);
    fetch_range(object, begin, end, mode);
    object = heap_next(next, end);
  }
  lock_drop();
  return mark;
}

void adsmAcquireValue(adsmAddress address, adsmSize size) {
  struct object *object = heap_find(address);
  if (!object) return;
  hold_join();
  make_current(object, address, address + size, ADSM_READING);
}

static adsmMark acquire_string(struct object *object, uintptr_t begin, adsmMode mode) {
  const adsmMark mark = hold_push(begin, object_end(object), mode != ADSM_READING);
  for (uintptr_t at = begin; at < object_end(object);) {
    const uintptr_t end = smaller((at | (BLOCK_SIZE - 1)) + 1, object_end(object));
    make_current(object, at, end, mode);
    if (memchr((const void *)at, '\0', end - at)) break;
    at = end;
  }
  return mark;
}

// strtok keeps one string for the whole process.
static uintptr_t token_string(uintptr_t address) {
  static atomic_uintptr_t last;
  if (address) last = address;
  return last;
}

adsmMark adsmAcquireBytes(adsmAddress address, adsmSize extent, adsmMode mode) {
  if (extent == ADSM_TOKENS) address = token_string(address);
  struct object *object = heap_find(address);
  if (!object) return 0;
  if (extent == ADSM_STRING) return acquire_string(object, address, mode);
  if (extent == ADSM_OBJECT) return acquire(object, object->start, object_end(object), mode);
  return acquire(object, address, address + smaller(extent, object_end(object) - address), mode);
}

// This and the next hold what a call might touch. In the child of a fork that is an exec or a destructor.
adsmMark adsmAcquireReach(adsmAddress address, adsmSize size, adsmMode mode) {
  adsmMark first = 0;
  if (!adsmArena.size || !address || fork_is_child()) return 0;
  adsmCheck(address, size);
  struct scan scan = {(const char *)address, size};
  const struct object *last = NULL; // a vector has three pointers into one
  for (uintptr_t found; (found = scan_next(&scan));) {
    struct object *object = heap_find(found);
    if (!object || object == last) continue;
    adsmKeep(&first, acquire(object, object->start, object_end(object), mode));
    last = object;
  }
  return first;
}

adsmMark adsmAcquireAll(adsmMode mode) {
  if (!adsmArena.size || fork_is_child() || callback_is_running()) return 0;
  const adsmMark mark = hold_push(adsmArena.base, adsmArena.base + adsmArena.size, mode != ADSM_READING);
  lock_take();
  for (struct object *object;
       (object = object_first(mode == ADSM_READING ? WITH_STALE : WITH_STALE_OR_CLEAN));)
    fetch_range(object, object->start, object_end(object), mode);
  lock_drop();
  return mark;
}

adsmMark adsmAcquireEverything(void) { return adsmAcquireAll(ADSM_WRITING); }

static uintptr_t in_arena(double address) {
  const uintptr_t end = adsmArena.base + adsmArena.size;
  return address<(double)adsmArena.base ? adsmArena.base : address>(double) end ? end : (uintptr_t)address;
}

// A column of a wide matrix needs a block from each row, not the blocks in between.
static bool acquire_rows(struct object *object, const struct grid *grid, adsmMode mode) {
  if (!grid->count) return false;
  const struct stride rows = grid->strides[grid->count - 1];
  const double row_size = grid->high - grid->low - rows.bytes * (rows.count - 1);
  const bool inside = grid->low >= (double)object->start && grid->high <= (double)object_end(object);
  if (!inside || rows.bytes - row_size < 2 * BLOCK_SIZE) return false;
  for (uintptr_t row = (uintptr_t)grid->low; row < (uintptr_t)grid->high; row += (uintptr_t)rows.bytes)
    make_current(object, row, row + (uintptr_t)row_size, mode);
  return true;
}

adsmMark adsmAcquireAxes(adsmAddress origin, adsmSize width, const adsmAxis *axes, adsmSize count,
                         adsmMode mode) {
  struct grid grid;
  if (!grid_measure(&grid, origin, width, axes, count)) return 0;

  struct object *object = heap_find(origin);
  const uintptr_t begin = in_arena(grid.low), end = in_arena(grid.high);
  const adsmMode cautious = mode == ADSM_OVERWRITING ? ADSM_WRITING : mode;
  if (grid.doubtful)
    return object ? acquire(object, object->start, object_end(object), cautious) : adsmAcquireEverything();
  // The origin lies outside the array where a program shifts its pointer to count from 1.
  if (!object || end <= object->start || begin >= object_end(object))
    return acquire_all_in(begin, end, cautious);

  const adsmMark mark = hold_in(object, begin, end, mode);
  if (!acquire_rows(object, &grid, cautious))
    make_current(object, begin, end, grid_is_dense(&grid) ? mode : cautious);
  return mark;
}
