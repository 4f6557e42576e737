// Work runs when something waits for it, and no other work runs with it. Pinned cells show what has run.
#include "../check.h"
#include <thread>

__global__ void set(volatile int *cell, int value) { *cell = value; }
__global__ void increment(volatile int *cell) { *cell = *cell + 1; }

__global__ void answer(volatile int *question, volatile int *reply) {
  while (!*question) continue;
  *reply = *question + 1;
}

static volatile int *cells;
static cudaStream_t blocking, other, independent;

static void only_the_awaited_stream_runs() {
  set<<<1, 1, 0, blocking>>>(cells, 1);
  set<<<1, 1, 0, other>>>(cells + 1, 1);
  CHECK(!cells[0] && !cells[1]);
  OK(cudaStreamSynchronize(other));
  CHECK(!cells[0] && cells[1]);
}

static void the_legacy_stream_orders_blocking_streams() {
  set<<<1, 1, 0, blocking>>>(cells, 1);
  set<<<1, 1, 0, independent>>>(cells + 1, 1);
  increment<<<1, 1, 0, cudaStreamLegacy>>>(cells);
  increment<<<1, 1, 0, cudaStreamPerThread>>>(cells);
  OK(cudaStreamSynchronize(cudaStreamPerThread));
  CHECK(cells[0] == 3 && !cells[1]);
}

static void the_null_stream_follows_the_build_option() {
  set<<<1, 1, 0, blocking>>>(cells, 1);
  OK(cudaStreamSynchronize(0));
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  CHECK(!cells[0]);
#else
  CHECK(cells[0]);
#endif
}

static void an_event_pulls_in_what_came_before_it() {
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  set<<<1, 1, 0, blocking>>>(cells, 1);
  OK(cudaEventRecord(event, blocking));
  set<<<1, 1, 0, blocking>>>(cells + 1, 1);
  OK(cudaStreamWaitEvent(independent, event));
  OK(cudaEventDestroy(event));
  OK(cudaStreamSynchronize(independent));
  CHECK(cells[0] && !cells[1]);
}

static void pinned_copies_are_late_and_pageable_ones_are_not() {
  int *device = device_zeros<int>(2), pageable = 1, back[2];
  cells[0] = 1;
  OK(cudaMemcpyAsync(device, (int *)cells, sizeof(int), cudaMemcpyHostToDevice, other));
  OK(cudaMemcpyAsync(device + 1, &pageable, sizeof(int), cudaMemcpyHostToDevice, other));
  cells[0] = pageable = 2;
  OK(cudaMemcpyAsync(back, device, sizeof back, cudaMemcpyDeviceToHost, other));
  CHECK(back[0] == 2 && back[1] == 1);
  OK(cudaMemcpyAsync((int *)cells + 1, device, sizeof(int), cudaMemcpyDeviceToHost, other));
  CHECK(!cells[1]);
}

static void a_repeated_query_makes_progress_without_blocking() {
  answer<<<1, 1, 0, other>>>(cells, cells + 1);
  for (int i = 0; i < 5; i++) CHECK(cudaStreamQuery(other) == cudaErrorNotReady);
  cells[0] = 41;
  while (cudaStreamQuery(other) == cudaErrorNotReady) continue;
  CHECK(cells[1] == 42);
}

static void forgotten_work_runs_in_the_end() {
  answer<<<1, 1, 0, other>>>(cells, cells + 1);
  OK(cudaLaunchHostFunc(independent, [](void *) { cells[0] = 1; }, nullptr));
  while (!cells[1]) std::this_thread::yield();
}

// The first branch of the graph waits for the second.
static void a_graph_is_late_and_its_branches_run_side_by_side() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaStreamBeginCaptureToGraph(other, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  answer<<<1, 1, 0, other>>>(cells, cells + 1);
  OK(cudaStreamUpdateCaptureDependencies(other, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
  set<<<1, 1, 0, other>>>(cells, 1);
  OK(cudaStreamEndCapture(other, &graph));
  OK(cudaGraphInstantiate(&exec, graph));
  OK(cudaGraphLaunch(exec, other));
  CHECK(!cells[0]);
  OK(cudaStreamSynchronize(other));
  CHECK(cells[1] == 2);
}

static void long_queues_from_many_threads_keep_their_order() {
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; t++)
    threads.emplace_back([t] {
      for (int i = 0; i < 25000; i++)
        increment<<<1, 1, 0, i % 2 ? cudaStreamLegacy : cudaStreamPerThread>>>(cells + t);
    });
  for (std::thread &thread : threads) thread.join();
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < 4; t++) CHECK(cells[t] == 25000);
}

static struct Farewell {
  ~Farewell() {
    set<<<1, 1>>>(cells, 7);
    if (cudaDeviceSynchronize() == cudaSuccess && cells[0] == 7) puts("ok");
  }
} farewell;

int main() {
  OK(cudaMallocHost((void **)&cells, 4 * sizeof(int)));
  OK(cudaStreamCreate(&blocking));
  OK(cudaStreamCreate(&other));
  OK(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
  for (auto test :
       {only_the_awaited_stream_runs, the_legacy_stream_orders_blocking_streams,
        the_null_stream_follows_the_build_option, an_event_pulls_in_what_came_before_it,
        pinned_copies_are_late_and_pageable_ones_are_not, a_repeated_query_makes_progress_without_blocking,
        forgotten_work_runs_in_the_end, a_graph_is_late_and_its_branches_run_side_by_side,
        long_queues_from_many_threads_keep_their_order}) {
    test();
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 4; i++) cells[i] = 0;
  }
}
