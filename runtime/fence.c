#include "fence.h"

#include <stdlib.h>

#include "lock.h"

// Past this many streams, adding to a set first asks which of its work has finished.
enum { CROWDED_SET = 16 };

struct fence {
  CUevent event;
  unsigned long long stream;
  unsigned references;
  bool finished;
  struct fence *next_spare;
};

struct fence_set fences_on_everything;
static struct fence *spares;

static struct fence *take_spare(void) {
  struct fence *fence = spares;
  if (fence) {
    spares = fence->next_spare;
    return fence;
  }
  fence = report_if_null(calloc(1, sizeof *fence));
  driver_must(driver.cuEventCreate(&fence->event, CU_EVENT_DISABLE_TIMING), "creating an event");
  return fence;
}

struct fence *fence_record(CUstream stream) {
  struct fence *fence = take_spare();
  fence->references = 1;
  // This fails only once a kernel has failed. The program gets that error from its own next call,
  // and a fetch ends it.
  fence->finished =
      driver.cuStreamGetId(stream, &fence->stream) || driver.cuEventRecord(fence->event, stream);
  return fence;
}

void fence_drop(struct fence *fence) {
  if (--fence->references) return;
  fence->next_spare = spares;
  spares = fence;
}

static void must_have_run(CUresult result) {
  driver_must(result, "a kernel or copy that uses shared memory");
}

void fence_wait(struct fence *fence) {
  must_have_run(driver.cuEventSynchronize(fence->event));
  fence->finished = true;
}

static bool has_finished(struct fence *fence) {
  if (!fence->finished) fence->finished = driver.cuEventQuery(fence->event) == CUDA_SUCCESS;
  return fence->finished;
}

static void remove_use(struct fence_set *set, size_t index) {
  fence_drop(set->uses.items[index].fence);
  set->uses.items[index] = set->uses.items[--set->uses.count];
}

void fence_add(struct fence_set *set, struct fence *fence, bool writes) {
  const bool crowded = set->uses.count >= CROWDED_SET;
  fence->references++;
  for (size_t i = set->uses.count; i-- > 0;) {
    const struct fence_use use = set->uses.items[i];
    const bool implied = use.fence->stream == fence->stream && (writes || !use.writes);
    if (implied || use.fence->finished || (crowded && has_finished(use.fence))) remove_use(set, i);
  }
  LIST_PUSH(set->uses, (struct fence_use){fence, writes});
}

void fence_clear(struct fence_set *set) {
  while (set->uses.count) remove_use(set, 0);
}

static struct fence *pending_in(struct fence_set *set, enum fence_filter filter) {
  for (size_t i = set->uses.count; i-- > 0;) {
    const struct fence_use use = set->uses.items[i];
    if (filter == WRITERS && !use.writes) continue;
    if (!has_finished(use.fence)) return use.fence;
    remove_use(set, i);
  }
  return NULL;
}

static struct fence *pending(struct fence_set *set, enum fence_filter filter) {
  struct fence *fence = pending_in(set, filter);
  return fence ? fence : pending_in(&fences_on_everything, filter);
}

bool fence_is_pending(struct fence_set *set, enum fence_filter filter) {
  return pending(set, filter) != NULL;
}

bool fence_await(struct fence_set *set, enum fence_filter filter) {
  struct fence *fence = pending(set, filter);
  if (!fence) return false;
  fence->references++;
  // Other threads go on meanwhile: the kernel may be waiting for one of them.
  lock_drop();
  driver_enter();
  const CUresult result = driver.cuEventSynchronize(fence->event);
  driver_leave();
  lock_take();
  must_have_run(result);
  fence->finished = true;
  fence_drop(fence);
  return true;
}

void fence_close(void) {
  fence_clear(&fences_on_everything);
  while (spares) {
    struct fence *fence = take_spare();
    driver.cuEventDestroy(fence->event);
    free(fence);
  }
}
