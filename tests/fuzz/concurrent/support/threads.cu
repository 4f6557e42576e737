// The threads behind parallel.h, and what they signal each other with.
#include "world.h"

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

static pthread_t pthreads[MOST_THREADS];
static std::thread std_threads[MOST_THREADS];

// Each has a mutex of its own, so that it orders no more than the generator counts on.
static struct Signal {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_posted;
  std::atomic<bool> flag;
  sem_t semaphore;
  pthread_barrier_t barrier;
  bool has_barrier;
} signals[NUMBERS];

static std::mutex mutexes[4];
static pthread_rwlock_t capture_lock = PTHREAD_RWLOCK_INITIALIZER;
static std::atomic<unsigned> turns;

void open_threads(unsigned seed) {
  turns = seed;
  for (Signal &signal : signals) {
    signal.flag = signal.is_posted = signal.has_barrier = false;
    OK(sem_init(&signal.semaphore, 0, 0));
  }
}

void close_threads() {
  for (Signal &signal : signals) {
    OK(sem_destroy(&signal.semaphore));
    if (signal.has_barrier) OK(pthread_barrier_destroy(&signal.barrier));
  }
}

// Sleeping, unlike yielding, does not hand the core to another process for a whole time slice.
static void nap() { usleep(20); }

void dawdle() {
  if (turns.fetch_add(1, std::memory_order_relaxed) * 2654435761U >> 28 == 0) nap();
}

void let_the_reader_block() { usleep(200); }

static void (*bodies[MOST_THREADS])();

static void *run_body(void *thread) {
  bodies[(size_t)thread]();
  OK(cudaGetLastError());
  return NULL;
}

void start_pthread(int thread, void (*body)()) {
  bodies[thread] = body;
  OK(pthread_create(&pthreads[thread], NULL, run_body, (void *)(size_t)thread));
}

void start_std_thread(int thread, void (*body)()) {
  bodies[thread] = body;
  std_threads[thread] = std::thread([thread] { run_body((void *)(size_t)thread); });
}

void join_pthread(int thread) { OK(pthread_join(pthreads[thread], NULL)); }
void join_std_thread(int thread) { std_threads[thread].join(); }

void post_mutex(int number) {
  const std::lock_guard<std::mutex> guard(signals[number].mutex);
  signals[number].is_posted = true;
}

bool is_posted(int number) {
  const std::lock_guard<std::mutex> guard(signals[number].mutex);
  return signals[number].is_posted;
}

void await_mutex(int number) {
  while (!is_posted(number)) nap();
}

void post_condition(int number) {
  post_mutex(number);
  signals[number].changed.notify_one();
}

void await_condition(int number) {
  std::unique_lock<std::mutex> guard(signals[number].mutex);
  while (!signals[number].is_posted) signals[number].changed.wait(guard);
}

void post_atomic(int number) { signals[number].flag.store(true, std::memory_order_release); }

void await_atomic(int number) {
  while (!signals[number].flag.load(std::memory_order_acquire)) nap();
}

void post_semaphore(int number) { OK(sem_post(&signals[number].semaphore)); }
void await_semaphore(int number) { OK(sem_wait(&signals[number].semaphore)); }

void make_barrier(int number, int threads) {
  OK(pthread_barrier_init(&signals[number].barrier, NULL, threads));
  signals[number].has_barrier = true;
}

void meet_at_barrier(int number) { pthread_barrier_wait(&signals[number].barrier); }

void lock(int mutex) { mutexes[mutex].lock(); }
void unlock(int mutex) { mutexes[mutex].unlock(); }

void begin_excluding_device_waits() { OK(pthread_rwlock_wrlock(&capture_lock)); }
void begin_device_wait() { OK(pthread_rwlock_rdlock(&capture_lock)); }
void end_device_wait_or_exclusion() { OK(pthread_rwlock_unlock(&capture_lock)); }
