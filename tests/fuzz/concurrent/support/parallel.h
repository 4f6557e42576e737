// The programs' streams, events, graphs and threads. What takes a number is used by one handover only.
#ifndef PARALLEL_H
#define PARALLEL_H

#include <adsm.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#pragma nv_diag_suppress 177 // a program need not use every kernel

#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define THREADS ((int)(gridDim.x * blockDim.x))
#define LAUNCH(kernel) kernel<<<2, 8>>>

#define WHILE_NOT_READY(query)                                                                               \
  for (cudaError_t answer; (answer = (query)); dawdle()) MUST(answer == cudaErrorNotReady)

extern cudaStream_t blocking[2], non_blocking[3];
extern cudaEvent_t events[NUMBERS];
extern int *device_word;

void open_parallel(unsigned seed);
void close_parallel();

byte *allocate(size_t size);
byte *allocate_pinned(size_t size);
void release(void *shared);
void release_pinned(void *pinned);

cudaEvent_t new_event(int number);
void wait_for_device();
void wait_by_freeing();
// These take a stream by its full name, since their own file has one kind of default stream.
void wait_by_timing(cudaStream_t stream);
void wait_by_flag(cudaStream_t stream, int number);
// Gets the emulator to run the stream's work, for which it would otherwise take half a second.
void nudge(cudaStream_t stream);
void stir_in_a_passing_stream(byte *p, int n, int salt);

template <class Kernel, class... Values>
void launch_by_call(cudaStream_t stream, Kernel kernel, Values... values) {
  void *arguments[] = {&values...};
  OK(cudaLaunchKernel((const void *)kernel, 2, 4, arguments, 0, stream));
}

template <class Kernel, class... Values>
void launch_cooperatively(cudaStream_t stream, Kernel kernel, Values... values) {
  void *arguments[] = {&values...};
  OK(cudaLaunchCooperativeKernel((const void *)kernel, 2, 4, arguments, 0, stream));
}

template <class Kernel, class... Values>
void launch_by_config(cudaStream_t stream, Kernel kernel, Values... values) {
  const cudaLaunchConfig_t config = {3, 2, 0, stream};
  OK(cudaLaunchKernelEx(&config, kernel, values...));
}

// Now and then gives the other threads a turn.
void dawdle();
void let_the_reader_block();

void start_pthread(int thread, void (*body)()), join_pthread(int thread);
void start_std_thread(int thread, void (*body)()), join_std_thread(int thread);
void post_condition(int number), await_condition(int number);
bool is_posted(int number);
void post_mutex(int number), await_mutex(int number);
void post_atomic(int number), await_atomic(int number);
void post_semaphore(int number), await_semaphore(int number);
void make_barrier(int number, int threads), meet_at_barrier(int number);
void lock(int mutex), unlock(int mutex);

#ifdef WITH_CALLBACKS
static inline void wait_by_callback(cudaStream_t stream, int number) {
  OK(cudaLaunchHostFunc(
      stream, [](void *signal) { post_mutex((int)(size_t)signal); }, (void *)(size_t)number));
  while (!is_posted(number)) nudge(stream);
}
#endif

// Used by parallel.cu and graphs.cu alone.
enum { MOST_THREADS = 8 };
void open_threads(unsigned seed), close_threads();
void begin_excluding_device_waits(), begin_device_wait(), end_device_wait_or_exclusion();

#ifndef WITHOUT_graphs
#include "graphs.h"
#endif

#endif
