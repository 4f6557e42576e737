// Which steps of a program happen before which, by the rules of CUDA and of threads alone.
//
// The generator makes steps in one sequence, which the oracle runs. A step may be added only once every
// earlier step that it conflicts with precedes it here, so each real schedule gives the sequence's answer. A
// wait is always for something earlier in the sequence, so none lasts for ever.
#ifndef ORDER_H
#define ORDER_H

#include <stdbool.h>

enum { MOST_STEPS = 2048, MOST_THREADS = 8, MAIN = 0 };

// Streams. Those from FIRST_PER_THREAD on are the per-thread default streams, by thread.
enum { HOST = -1, LEGACY, FIRST_BLOCKING, FIRST_NON_BLOCKING = 3, FIRST_PER_THREAD = 6 };

// The thread that runs a step, or that queues it and the stream that it goes to.
struct place {
  int thread, stream;
};

void order_begin(void);
int order_add(struct place place);
struct place order_place(int step);

// Whether the step is over before one that would now be added at the place.
bool order_precedes(int step, struct place place);
bool order_knows_of(int thread, int step);

// A step that waits in its stream for another, as cudaStreamWaitEvent does.
void order_add_wait(struct place place, int awaited);

// What a thread learns by waiting. A stream or a device is waited for as far as the thread knows of its work.
void order_await(int thread, int step);
void order_await_stream(int thread, int stream);
void order_await_device(int thread);
void order_pass(int from_thread, int to_thread);

#endif
