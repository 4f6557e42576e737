#include "workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define EMPTY_POOL                                                                                           \
  {.mutex = PTHREAD_MUTEX_INITIALIZER,                                                                       \
   .assigned = PTHREAD_COND_INITIALIZER,                                                                     \
   .finished = PTHREAD_COND_INITIALIZER}

static struct pool {
  pthread_mutex_t mutex;
  pthread_cond_t assigned, finished;
  void (*job)(unsigned worker);
  bool due[MAX_WORKERS + 1];
  unsigned started, busy;
} pool = EMPTY_POOL;

void workers_reset(void) { pool = (struct pool)EMPTY_POOL; }

static void *serve(void *number) {
  const unsigned self = (unsigned)(uintptr_t)number;
  pthread_mutex_lock(&pool.mutex);
  for (;;) {
    while (!pool.due[self]) pthread_cond_wait(&pool.assigned, &pool.mutex);
    pthread_mutex_unlock(&pool.mutex);
    pool.job(self);
    pthread_mutex_lock(&pool.mutex);
    pool.due[self] = false;
    if (--pool.busy == 0) pthread_cond_signal(&pool.finished);
  }
  return NULL;
}

// Workers block every signal, so that the program's handlers run on its own threads.
static bool start_one(void) {
  sigset_t all, before;
  pthread_t thread;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = pthread_create(&thread, NULL, serve, (void *)(uintptr_t)(pool.started + 1)) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!started) return false;
  pthread_setname_np(thread, "adsm worker");
  pthread_detach(thread);
  pool.started++;
  return true;
}

static unsigned spare_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? MAX_WORKERS : (unsigned)CPU_COUNT(&cores) - 1;
}

unsigned workers_start(void (*job)(unsigned worker), unsigned wanted) {
  workers_finish();
  if (wanted > MAX_WORKERS) wanted = MAX_WORKERS;
  while (pool.started < wanted && pool.started < spare_cores() && start_one()) continue;
  const unsigned count = wanted < pool.started ? wanted : pool.started;
  if (!count) return 0;
  pthread_mutex_lock(&pool.mutex);
  pool.job = job;
  pool.busy = count;
  for (unsigned worker = 1; worker <= count; worker++) pool.due[worker] = true;
  pthread_cond_broadcast(&pool.assigned);
  pthread_mutex_unlock(&pool.mutex);
  return count;
}

void workers_finish(void) {
  pthread_mutex_lock(&pool.mutex);
  while (pool.busy) pthread_cond_wait(&pool.finished, &pool.mutex);
  pthread_mutex_unlock(&pool.mutex);
}
