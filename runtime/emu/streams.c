// Stream handles, and the order that the legacy stream imposes on the others.
#include "scheduler.h"

#include <pthread.h>
#include <stdlib.h>

static struct CUstream_st legacy = {.alive = true, .traits.id = 1};
static unsigned long long last_id = 1;

// A thread's default stream. The id tells it from a stream that took its place after a reset.
static _Thread_local struct CUstream_st *own;
static _Thread_local unsigned long long own_id;
static pthread_key_t thread_exit;
static pthread_once_t key_created = PTHREAD_ONCE_INIT;

struct CUstream_st *stream_first(void) { return &legacy; }

static struct CUstream_st *open_stream(unsigned flags, int priority) {
  struct CUstream_st *stream = legacy.next;
  while (stream && (stream->alive || stream->first)) stream = stream->next;
  if (!stream) {
    stream = calloc(1, sizeof *stream);
    if (!stream) return NULL;
    stream->next = legacy.next;
    legacy.next = stream;
  }
  stream->alive = true;
  stream->traits = (struct stream_traits){flags, priority, ++last_id};
  return stream;
}

static bool has_own(void) { return own && own->alive && own->traits.id == own_id; }

static void close_own(void *unused) {
  (void)unused;
  queue_lock();
  if (has_own()) own->alive = false;
  queue_unlock(cudaSuccess);
}

static void create_key(void) { pthread_key_create(&thread_exit, close_own); }

static struct CUstream_st *own_stream(void) {
  if (has_own()) return own;
  own = open_stream(cudaStreamDefault, 0);
  own_id = last_id;
  pthread_once(&key_created, create_key);
  pthread_setspecific(thread_exit, own);
  return own;
}

static struct CUstream_st *find(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy) return &legacy;
  if (handle == cudaStreamPerThread) return own_stream();
  return handle->alive ? handle : NULL;
}

static bool is_default(cudaStream_t handle) {
  return !handle || handle == cudaStreamLegacy || handle == cudaStreamPerThread;
}

static bool is_blocking(const struct CUstream_st *stream) {
  return stream != &legacy && !(stream->traits.flags & cudaStreamNonBlocking);
}

static cudaError_t order_after(struct CUstream_st *stream, struct CUstream_st *earlier, uint64_t *seen) {
  if (*seen == earlier->submitted) return cudaSuccess;
  *seen = earlier->submitted;
  return queue_append_wait(stream, mark_end_of(earlier));
}

cudaError_t stream_prepare(cudaStream_t handle, struct CUstream_st **stream) {
  struct CUstream_st *found = *stream = find(handle);
  if (!found) return cudaErrorInvalidResourceHandle;
  if (is_blocking(found)) return order_after(found, &legacy, &found->seen_of_legacy);
  cudaError_t error = cudaSuccess;
  if (found == &legacy)
    for (struct CUstream_st *other = legacy.next; other && !error; other = other->next)
      if (is_blocking(other)) error = order_after(&legacy, other, &other->seen_by_legacy);
  return error;
}

// Waiting for the legacy stream includes the blocking streams, but not the other way round.
static cudaError_t find_end(cudaStream_t handle, struct mark *end) {
  struct CUstream_st *stream = find(handle);
  if (!stream) return cudaErrorInvalidResourceHandle;
  const cudaError_t error = stream == &legacy ? stream_prepare(handle, &stream) : cudaSuccess;
  if (!error) *end = mark_end_of(stream);
  return error;
}

cudaError_t stream_wait(cudaStream_t handle) {
  struct mark end;
  queue_lock();
  const cudaError_t error = find_end(handle, &end);
  return queue_unlock(error ? error : queue_wait(end));
}

cudaError_t stream_query(cudaStream_t handle) {
  struct mark end;
  queue_lock();
  const cudaError_t error = find_end(handle, &end);
  if (error) return queue_unlock(error);
  const bool repeated = end.stream->queried > end.stream->completed;
  if (!repeated) end.stream->queried = end.count;
  return queue_unlock(queue_query(end, repeated));
}

cudaError_t stream_create(cudaStream_t *handle, unsigned flags, int priority) {
  if (!handle || flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
  queue_lock();
  *handle = open_stream(flags, priority);
  return queue_unlock(*handle ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t stream_destroy(cudaStream_t handle) {
  queue_lock();
  struct CUstream_st *stream = is_default(handle) ? NULL : find(handle);
  if (!stream) return queue_unlock(cudaErrorInvalidResourceHandle);
  stream->alive = false;
  return queue_unlock(cudaSuccess);
}

void stream_destroy_all(void) {
  for (struct CUstream_st *stream = legacy.next; stream; stream = stream->next) stream->alive = false;
}

cudaError_t stream_describe(cudaStream_t handle, struct stream_traits *traits) {
  queue_lock();
  const struct CUstream_st *stream = find(handle);
  if (stream) *traits = stream->traits;
  return queue_unlock(stream ? cudaSuccess : cudaErrorInvalidResourceHandle);
}
