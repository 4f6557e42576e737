#include "scheduler.h"

#include "services.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

enum {
  TICK_NANOSECONDS = 125 * 1000 * 1000, // work is left alone for WATCHER_TICKS of these
  QUERY_NANOSECONDS = 1000 * 1000,      // how long a repeated query waits for its helper
  SECOND = 1000 * 1000 * 1000,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static cudaError_t fault;
static bool watched;
static _Thread_local bool inside_work;

void queue_lock(void) { pthread_mutex_lock(&lock); }

cudaError_t queue_unlock(cudaError_t result) {
  pthread_mutex_unlock(&lock);
  return result;
}

static void run_first(struct CUstream_st *stream) {
  struct work *work = stream->first;
  if (work->run) {
    stream->running = inside_work = true;
    const cudaError_t earlier = queue_unlock(fault);
    const cudaError_t outcome = work->run(work, earlier);
    queue_lock();
    stream->running = inside_work = false;
    if (!fault) fault = outcome;
  }
  stream->first = work->next;
  stream->completed++;
  free(work);
  pthread_cond_broadcast(&progress);
}

// Work depends only on work that was submitted before it, so following the dependencies always ends.
static void run_until(struct mark goal) {
  while (!mark_reached(goal)) {
    struct CUstream_st *stream = goal.stream;
    while (!mark_reached(stream->first->after)) stream = stream->first->after.stream;
    if (stream->running)
      pthread_cond_wait(&progress, &lock);
    else
      run_first(stream);
  }
}

// The program's signals are not for the emulator's threads.
static bool start_thread(void *(*body)(void *), void *argument) {
  sigset_t all, previous;
  pthread_t thread;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const bool started = pthread_create(&thread, NULL, body, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (started) pthread_detach(thread);
  return started;
}

static void *help(void *argument) {
  struct CUstream_st *stream = argument;
  queue_lock();
  while (stream->completed < stream->wanted) run_until((struct mark){stream, stream->wanted});
  stream->helped = false;
  queue_unlock(cudaSuccess);
  return NULL;
}

// Each stream gets a helper of its own, because a kernel may spin until another stream's work has run.
static void hurry(struct mark mark) {
  if (mark_reached(mark)) return;
  if (mark.count > mark.stream->wanted) mark.stream->wanted = mark.count;
  if (!mark.stream->helped) mark.stream->helped = start_thread(help, mark.stream);
}

// Hurries the work that has grown old, and tells whether any work is left.
static bool tick(void) {
  bool busy = false;
  for (struct CUstream_st *stream = stream_first(); stream; stream = stream->next) {
    hurry((struct mark){stream, stream->history[0]});
    memmove(stream->history, stream->history + 1, sizeof stream->history - sizeof *stream->history);
    stream->history[WATCHER_TICKS - 1] = stream->submitted;
    busy |= stream->first != NULL;
  }
  return busy;
}

static void *watch(void *unused) {
  for (bool busy = true; busy;) {
    nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
    queue_lock();
    busy = watched = tick();
    queue_unlock(cudaSuccess);
  }
  return unused;
}

cudaError_t queue_append(struct CUstream_st *stream, struct work *work) {
  if (!work) return cudaErrorMemoryAllocation;
  work->next = NULL;
  *(stream->first ? &stream->last->next : &stream->first) = work;
  stream->last = work;
  stream->submitted++;
  if (!watched) watched = start_thread(watch, NULL);
  return cudaSuccess;
}

cudaError_t queue_append_wait(struct CUstream_st *stream, struct mark mark) {
  if (mark_reached(mark)) return cudaSuccess;
  struct work *work = malloc(sizeof *work);
  if (work) *work = (struct work){.after = mark};
  return queue_append(stream, work);
}

cudaError_t queue_wait(struct mark mark) {
  if (inside_work) return cudaErrorNotPermitted;
  run_until(mark);
  services_flush_output();
  return fault;
}

// The querying thread never runs the work itself: a kernel may be waiting for what that thread does next.
cudaError_t queue_query(struct mark mark, bool repeated) {
  if (repeated && !mark_reached(mark)) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + QUERY_NANOSECONDS) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + QUERY_NANOSECONDS) % SECOND;
    hurry(mark);
    while (!mark_reached(mark) && pthread_cond_timedwait(&progress, &lock, &deadline) == 0) continue;
  }
  return mark_reached(mark) || fault ? queue_wait((struct mark){0}) : cudaErrorNotReady;
}

static cudaError_t submit(cudaStream_t handle, struct work *work, bool waits) {
  struct CUstream_st *stream = NULL;
  queue_lock();
  cudaError_t error = inside_work ? cudaErrorNotPermitted : fault;
  if (!error) error = stream_prepare(handle, &stream);
  if (!error) error = queue_append(stream, work);
  if (error) free(work);
  return queue_unlock(!error && waits ? queue_wait(mark_end_of(stream)) : error);
}

cudaError_t queue_submit(cudaStream_t handle, struct work *work) { return submit(handle, work, false); }
cudaError_t queue_submit_and_wait(cudaStream_t handle, struct work *work) {
  return submit(handle, work, true);
}

cudaError_t queue_wait_for_all(void) {
  cudaError_t error = cudaSuccess;
  queue_lock();
  for (struct CUstream_st *stream = stream_first(); stream; stream = stream->next)
    error = queue_wait(mark_end_of(stream));
  return queue_unlock(error);
}

void queue_reset(void) {
  queue_wait_for_all();
  queue_lock();
  stream_destroy_all();
  event_destroy_all();
  fault = cudaSuccess;
  queue_unlock(cudaSuccess);
}
