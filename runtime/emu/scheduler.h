// The state that queue.c, streams.c and events.c share. All of it is guarded by the queue's lock, which the
// caller of every function here holds.
#ifndef EMU_SCHEDULER_H
#define EMU_SCHEDULER_H

#include "queue.h"

enum { WATCHER_TICKS = 4 };

// A destroyed stream is kept for reuse and goes on counting, so a mark never dangles.
struct CUstream_st {
  struct stream_traits traits;
  bool alive;
  bool running; // some thread is running its first piece of work
  bool helped;  // a helper thread is running it up to `wanted`
  struct work *first, *last;
  uint64_t submitted, completed, wanted;
  uint64_t queried;                        // `submitted` at the first query that is still unanswered
  uint64_t history[WATCHER_TICKS];         // `submitted` at the watcher's last ticks, oldest first
  uint64_t seen_of_legacy, seen_by_legacy; // how far the two streams are ordered already
  struct CUstream_st *next;
};

void queue_lock(void);
// Returns its argument.
cudaError_t queue_unlock(cudaError_t result);

static inline bool mark_reached(struct mark mark) {
  return !mark.stream || mark.stream->completed >= mark.count;
}
static inline struct mark mark_end_of(struct CUstream_st *stream) {
  return (struct mark){stream, stream->submitted};
}

// queue.c
cudaError_t queue_append(struct CUstream_st *stream, struct work *work);
cudaError_t queue_append_wait(struct CUstream_st *stream, struct mark mark);
// These two drop the lock for a while.
cudaError_t queue_wait(struct mark mark);
cudaError_t queue_query(struct mark mark, bool repeated);

// streams.c
// The legacy stream, from which `next` leads to all the others.
struct CUstream_st *stream_first(void);
// Finds a stream, and makes its next work wait as the legacy stream's rules demand.
cudaError_t stream_prepare(cudaStream_t handle, struct CUstream_st **stream);
void stream_destroy_all(void);

// events.c
void event_destroy_all(void);

#endif
