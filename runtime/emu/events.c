// An event is a mark in a stream, and the time at which the stream got there.
#include "scheduler.h"

#include <stdlib.h>

// A destroyed event is kept for reuse, so work that is still queued may refer to it.
struct CUevent_st {
  bool alive, queried;
  unsigned flags;
  struct mark mark; // of the latest record; with no stream before the first
  uint64_t records, nanoseconds;
  struct CUevent_st *next, *next_unused;
};

struct stamp {
  struct work work;
  struct CUevent_st *event;
  uint64_t record;
};

static struct CUevent_st *all, *unused;

static bool is_alive(cudaEvent_t event) { return event && event->alive; }

cudaError_t event_create(cudaEvent_t *event, unsigned flags) {
  if (!event || (flags & ~(unsigned)(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)))
    return cudaErrorInvalidValue;
  queue_lock();
  struct CUevent_st *fresh = unused;
  if (fresh) {
    unused = fresh->next_unused;
  } else {
    fresh = calloc(1, sizeof *fresh);
    if (!fresh) return queue_unlock(cudaErrorMemoryAllocation);
    fresh->next = all;
    all = fresh;
  }
  fresh->alive = true;
  fresh->flags = flags;
  fresh->mark = (struct mark){0};
  *event = fresh;
  return queue_unlock(cudaSuccess);
}

static cudaError_t retire(cudaEvent_t event) {
  if (!is_alive(event)) return cudaErrorInvalidResourceHandle;
  event->alive = false;
  event->next_unused = unused;
  unused = event;
  return cudaSuccess;
}

cudaError_t event_destroy(cudaEvent_t event) {
  queue_lock();
  return queue_unlock(retire(event));
}

void event_destroy_all(void) {
  for (struct CUevent_st *event = all; event; event = event->next) retire(event);
}

static cudaError_t run_stamp(struct work *work, cudaError_t fault) {
  const struct stamp *stamp = (struct stamp *)work;
  queue_lock();
  if (stamp->record == stamp->event->records) stamp->event->nanoseconds = adsm_emu_nanoseconds();
  return queue_unlock(fault);
}

cudaError_t event_record(cudaEvent_t event, cudaStream_t handle) {
  struct CUstream_st *stream = NULL;
  queue_lock();
  const cudaError_t error =
      is_alive(event) ? stream_prepare(handle, &stream) : cudaErrorInvalidResourceHandle;
  if (error) return queue_unlock(error);
  struct stamp *stamp = malloc(sizeof *stamp);
  if (!stamp) return queue_unlock(cudaErrorMemoryAllocation);
  *stamp = (struct stamp){{.run = run_stamp}, event, ++event->records};
  queue_append(stream, &stamp->work);
  event->mark = mark_end_of(stream);
  event->queried = false;
  return queue_unlock(cudaSuccess);
}

cudaError_t stream_follow(cudaStream_t handle, cudaEvent_t event) {
  struct CUstream_st *stream = NULL;
  queue_lock();
  const cudaError_t error =
      is_alive(event) ? stream_prepare(handle, &stream) : cudaErrorInvalidResourceHandle;
  return queue_unlock(error ? error : queue_append_wait(stream, event->mark));
}

cudaError_t event_wait(cudaEvent_t event) {
  queue_lock();
  return queue_unlock(is_alive(event) ? queue_wait(event->mark) : cudaErrorInvalidResourceHandle);
}

cudaError_t event_query(cudaEvent_t event) {
  queue_lock();
  if (!is_alive(event)) return queue_unlock(cudaErrorInvalidResourceHandle);
  const bool repeated = event->queried;
  event->queried = true;
  return queue_unlock(queue_query(event->mark, repeated));
}

static bool is_timed(cudaEvent_t event) {
  return is_alive(event) && event->mark.stream && !(event->flags & cudaEventDisableTiming);
}

// Programs wait for the end alone, trusting that a start in another stream has long since passed.
cudaError_t event_elapsed(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  queue_lock();
  if (!is_timed(start) || !is_timed(end)) return queue_unlock(cudaErrorInvalidResourceHandle);
  const cudaError_t error = mark_reached(end->mark) ? queue_wait(start->mark) : cudaErrorNotReady;
  const double elapsed = (double)(int64_t)(end->nanoseconds - start->nanoseconds) / 1e6;
  return queue_unlock(error ? error : ANSWER(milliseconds, (float)elapsed));
}
