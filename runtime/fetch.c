#include "fetch.h"

#include <stdlib.h>
#include <unistd.h>

#include "arena.h"
#include "check.h"
#include "fork.h"
#include "heap.h"
#include "lease.h"
#include "lock.h"
#include "settings.h"
#include "shadow.h"
#include "transfer.h"
#include "usage.h"

enum {
  // Reading ahead by half of what has been read wastes at most a third of the traffic.
  READ_AHEAD_DIVISOR = 2,
  MAX_READ_AHEAD_BLOCKS = 256,
  // Below this, handing a first write's page faults to other threads gains nothing.
  SMALLEST_PREFAULT = 4 * CHUNK_SIZE,
};

// A run that is gathered or in flight, and is clean once it lands.
struct arrival {
  struct blocks run;
  void *bytes;
};
static LIST(struct arrival) incoming;

static void gather_stale(struct blocks rest) {
  for (struct blocks run; blocks_next_run(&rest, STALE, &run);) {
    check_still_poisoned(run);
    void *bytes = shadow_incoming(run);
    transfer_add(blocks_address(run), bytes, blocks_size(run));
    LIST_PUSH(incoming, (struct arrival){run, bytes});
  }
}

static void mark_landed(void) {
  for (size_t i = 0; i < incoming.count; i++) {
    shadow_merge(incoming.items[i].run, incoming.items[i].bytes);
    blocks_set(incoming.items[i].run, CLEAN);
  }
  incoming.count = 0;
}

static void fetch_gathered(void) {
  transfer_run(TO_HOST);
  mark_landed();
}

void fetch_stale(struct blocks blocks) {
  gather_stale(blocks);
  fetch_gathered();
}

void fetch_settle(void) {
  if (!incoming.count) return;
  transfer_finish();
  mark_landed();
}

// A second miss among the small objects of one block suggests a walk over a linked structure.
static void gather_with_neighbours(struct object *object) {
  static uintptr_t last_miss;
  const uintptr_t begin = object->start & ~(uintptr_t)(BLOCK_SIZE - 1), end = begin + BLOCK_SIZE;
  const bool walking = last_miss != object->start && last_miss >= begin && last_miss < end;
  last_miss = object->start;
  if (!walking) {
    gather_stale(blocks_of(object));
    return;
  }
  for (struct object *each = heap_next(begin, end); each; each = heap_next(object_end(each), end))
    if (each == object || (each->blocks_in[STALE] && !lease_work_is_pending(each, WRITERS)))
      gather_stale(blocks_of(each));
}

static pid_t reading_process;
static bool is_exiting;

// A transfer that outlived CUDA's own exit handler would fail, and end a finished program with an error.
static void stop_reading_ahead(void) {
  if (getpid() != reading_process) return;
  lock_take();
  is_exiting = true;
  lock_drop();
}

static bool may_read_ahead(void) {
  if (!reading_process && atexit(stop_reading_ahead) == 0) reading_process = getpid();
  return reading_process && !is_exiting;
}

// A streak is a run of misses, each at the end of what was fetched before. While the host works on
// one window of it, the next is on its way. A reader that reaches that window misses there, because
// its blocks stay stale until someone takes the lock.
static void read_ahead(struct blocks wanted) {
  struct object *object = wanted.object;
  const bool continues = wanted.first > object->streak_start && wanted.first <= object->streak_end;
  if (!continues) object->streak_start = wanted.first;
  object->streak_end = continues ? larger(object->streak_end, wanted.end) : wanted.end;
  if (!continues || !object->blocks_in[STALE] || lease_work_is_pending(object, WRITERS)) return;

  const size_t window =
      smaller((wanted.end - object->streak_start) / READ_AHEAD_DIVISOR, MAX_READ_AHEAD_BLOCKS);
  const size_t end = smaller(object->streak_end + window, blocks_of(object).end);
  if (object->streak_end - wanted.end > window || !may_read_ahead()) return;
  gather_stale((struct blocks){object, object->streak_end, end});
  object->streak_end = end;
  if (incoming.count) transfer_start_to_host();
}

static void gather_needed(struct blocks wanted, struct blocks overwritten, bool rolling) {
  struct object *object = wanted.object;
  if (overwritten.first < overwritten.end) {
    gather_stale((struct blocks){object, wanted.first, overwritten.first});
    gather_stale((struct blocks){object, overwritten.end, wanted.end});
  } else if (rolling && object->extent->slot_size < BLOCK_SIZE) {
    gather_with_neighbours(object);
  } else {
    gather_stale(wanted);
  }
}

static void prefault(struct blocks wanted) {
  if (wanted.object->prefaulted || blocks_size(wanted) < SMALLEST_PREFAULT) return;
  wanted.object->prefaulted = wanted.end == blocks_of(wanted.object).end;
  arena_prefault(blocks_address(wanted), blocks_size(wanted));
}

void fetch_range(struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode) {
  const bool rolling = settings()->protocol == PROTOCOL_ROLLING;
  fetch_settle();
  usage_note_use(object);
  const bool is_stale = !blocks_allow(blocks_touching(object, begin, end), CLEAN);
  if (fork_is_child() && is_stale) fork_refuse();
  if (fork_is_child()) return;
  if (is_stale) lease_await_work(object, begin, end, WRITERS);
  const struct blocks wanted = blocks_touching(object, begin, end);
  if (wanted.first == wanted.end || object->extent->mapped) return;

  if (!blocks_allow(wanted, CLEAN)) {
    gather_needed(wanted, blocks_within(object, begin, mode == ADSM_OVERWRITING ? end : begin), rolling);
    fetch_gathered();
  }
  if (mode != ADSM_READING) blocks_set(wanted, DIRTY);
  if (mode != ADSM_READING && rolling) prefault(wanted);
  if (mode != ADSM_OVERWRITING && rolling) read_ahead(wanted);
}
