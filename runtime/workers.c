#include "workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>

#include "futex.h"

// Waking a thread takes as long as copying a few hundred KiB, and a download often follows an upload at once.
// So a thread watches for this long before it sleeps.
enum { WATCH_NS = 200000 };

static struct pool {
  void (*job)(void);
  atomic_uint tickets; // for the job, not yet taken
  atomic_uint busy;    // the tickets, and the workers that are in the job
  unsigned started;
} pool;

void workers_reset(void) { pool = (struct pool){0}; }

static long long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void await_change(atomic_uint *word, unsigned seen) {
  const long long deadline = now_ns() + WATCH_NS;
  while (*word == seen && now_ns() < deadline) sched_yield();
  while (*word == seen) futex_wait(word, seen);
}

static void take_ticket(void) {
  for (unsigned left = 0; !left || !atomic_compare_exchange_weak(&pool.tickets, &left, left - 1);) {
    if (!left) await_change(&pool.tickets, 0);
    left = pool.tickets;
  }
}

// Each worker wakes two more, which spares the caller that time.
static void *serve(void *unused) {
  for (;;) {
    take_ticket();
    if (pool.tickets) futex_wake(&pool.tickets, 2);
    pool.job();
    if (--pool.busy == 0) futex_wake(&pool.busy, 1);
  }
  return unused;
}

// Workers block every signal, so that the program's handlers run on its own threads.
static bool start_one(void) {
  sigset_t all, before;
  pthread_t thread;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = pthread_create(&thread, NULL, serve, NULL) == 0;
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

unsigned workers_start(void (*job)(void), unsigned wanted) {
  workers_finish();
  if (wanted > MAX_WORKERS) wanted = MAX_WORKERS;
  while (pool.started < wanted && pool.started < spare_cores() && start_one()) continue;
  const unsigned count = wanted < pool.started ? wanted : pool.started;
  if (!count) return 0;
  pool.job = job;
  pool.busy = count;
  pool.tickets = count;
  futex_wake(&pool.tickets, count < 2 ? 1 : 2);
  return count;
}

void workers_finish(void) {
  for (unsigned busy; (busy = pool.busy);) await_change(&pool.busy, busy);
}

void workers_dismiss(void) {
  pool.busy -= atomic_exchange(&pool.tickets, 0);
  workers_finish();
}
