#include "work.h"

#include "check.h"
#include "heap.h"
#include "hold.h"
#include "lock.h"
#include "mapped.h"
#include "settings.h"
#include "shadow.h"
#include "stats.h"
#include "transfer.h"
#include "twin.h"
#include "units.h"

struct touch {
  struct object *object; // NULL: every object
  bool writes;
};

// Blocks that this work took out of a state.
struct change {
  struct blocks run;
  enum state before, after;
  bool overwritten;
};

static CUstream work_stream;
static LIST(struct touch) touches;
static LIST(struct change) changes;

static bool is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  driver.cuStreamIsCapturing(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool work_begin(CUstream stream) {
  if (!__atomic_load_n(&adsmArena.size, __ATOMIC_ACQUIRE)) return false;
  int device = 0;
  if (cudaGetDevice(&device)) return false;
  lock_take();
  units_review();
  mapped_note_device(device);
  if (!driver.context || mapped_is_everything() || is_capturing(stream)) {
    lock_drop();
    return false;
  }
  work_stream = stream;
  touches.count = changes.count = 0;
  return true;
}

static void change(struct blocks rest, enum state before, enum state after, bool overwritten) {
  for (struct blocks run; blocks_next_run(&rest, before, &run);) {
    blocks_set(run, after);
    LIST_PUSH(changes, (struct change){run, before, after, overwritten});
  }
}

// A block that this work already reads is clean though not yet uploaded, and cannot be compared.
static bool is_touched(const struct object *object) {
  for (size_t i = 0; i < touches.count; i++)
    if (!touches.items[i].object || touches.items[i].object == object) return true;
  return false;
}

static void hand_over(struct blocks blocks, adsmMode mode) {
  if (mode != ADSM_READING) shadow_find_stores(blocks);
  if (mode != ADSM_READING) change(blocks, CLEAN, STALE, false);
  change(blocks, DIRTY, mode == ADSM_READING ? CLEAN : STALE, false);
}

static void verify(struct blocks blocks) {
  if (settings()->check && !is_touched(blocks.object)) check_clean(blocks);
}

void work_touch(struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode) {
  if (object->extent->mapped) return;
  const struct blocks blocks = blocks_touching(object, begin, end);
  verify(blocks);
  if (mode == ADSM_OVERWRITING && !object->shadow)
    change(blocks_within(object, begin, end), DIRTY, STALE, true);
  hand_over(blocks, mode);
  LIST_PUSH(touches, (struct touch){object, mode != ADSM_READING});
}

void work_touch_everything(adsmMode mode) {
  struct object *object = settings()->check ? object_first(WITH_CURRENT) : NULL;
  for (; object; object = object_next(object, WITH_CURRENT)) verify(blocks_of(object));
  while ((object = object_first(WITH_DIRTY))) hand_over(blocks_of(object), mode);
  while (mode != ADSM_READING && (object = object_first(WITH_CURRENT))) hand_over(blocks_of(object), mode);
  LIST_PUSH(touches, (struct touch){NULL, mode != ADSM_READING});
}

static struct blocks held_part(struct blocks run, const struct hold *hold) {
  const uintptr_t begin = blocks_address(run);
  return blocks_touching(run.object, larger(hold->begin, begin),
                         smaller(hold->end, begin + blocks_size(run)));
}

// Held blocks go back to the state that they had. If the work may write them, twins catch its changes.
static void keep_held(struct change *change, const struct hold *hold) {
  struct blocks rest = held_part(change->run, hold);
  if (rest.first == rest.end || (change->after == CLEAN && !hold->writes)) return;
  change->overwritten = false;
  for (struct blocks run; blocks_next_run(&rest, change->after, &run);) {
    blocks_set(run, change->before);
    if (change->after == STALE) twin_add(run);
  }
}

void work_ready(void) {
  if (changes.count) {
    const struct hold_list *list = hold_collect();
    for (size_t i = changes.count; i-- > 0;)
      for (size_t k = 0; k < list->holds.count; k++) keep_held(&changes.items[i], &list->holds.items[k]);
    for (const struct change *each = changes.items; each < changes.items + changes.count; each++)
      if (each->before == DIRTY && !each->overwritten)
        transfer_add(blocks_address(each->run), shadow_outgoing(each->run), blocks_size(each->run));
    stats_add(BYTES_TO_DEVICE, transfer_run(TO_DEVICE));
    twin_take_copies();
  }
  // The program's call runs in the program's own context and capture mode.
  driver_leave();
}

static void record(void) {
  if (!touches.count) return;
  struct fence *fence = fence_record(work_stream);
  for (const struct touch *touch = touches.items; touch < touches.items + touches.count; touch++)
    fence_add(touch->object ? &touch->object->fences : &fences_on_everything, fence, touch->writes);
  if (twin_any()) fence_wait(fence);
  fence_drop(fence);
}

cudaError_t work_end(cudaError_t queued) {
  driver_enter();
  if (!queued) record();
  twin_merge();
  for (const struct change *each = changes.items; each < changes.items + changes.count; each++) {
    // What the failed work would have overwritten was not uploaded, so the host has the only copy.
    if (queued && each->overwritten) blocks_set(each->run, DIRTY);
    check_poison(each->run);
  }
  lock_drop();
  return queued;
}
