// The stages of mixed.cu in which a stream calls the host, or waits for it. Each maps some objects.
#ifndef CALLBACKS_H
#define CALLBACKS_H

#include "graphs.h"

enum { CALLBACK_STRIDE = 100 };

static void step_in_callback(void *words) { step_words({(unsigned *)words, SMALL, CALLBACK_STRIDE}); }
static void step_with_status(cudaStream_t, cudaError_t, void *words) { step_in_callback(words); }

static void call_back(cudaStream_t stream) {
  Buffer buffer = allocate(SMALL, CALLBACK_STRIDE);
  step_on_device(buffer, stream);
  TRY(cudaLaunchHostFunc(stream, step_in_callback, buffer.words.at));
  buffer.count_step();
  step_on_device(buffer, stream);
  TRY(cudaStreamAddCallback(stream, step_with_status, buffer.words.at, 0));
  buffer.count_step();
  finish(buffer, stream);
}

static void replay_a_host_node(cudaStream_t stream) {
  Buffer buffer = allocate(SMALL, CALLBACK_STRIDE);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  const cudaHostNodeParams call = {step_in_callback, buffer.words.at};
  TRY(cudaGraphCreate(&graph, 0));
  TRY(cudaGraphAddHostNode(&node, graph, NULL, 0, &call));
  const cudaGraphExec_t ready = instantiate(graph);
  step_on_device(buffer, stream);
  TRY(cudaGraphLaunch(ready, stream));
  buffer.count_step();
  finish(buffer, stream);
  destroy(graph, ready);
}

static __global__ void step_when_told(volatile int *flag, Words words) {
  while (!*flag) continue;
  step_words(words);
}

static void trade_with_a_polling_kernel(cudaStream_t stream) {
  Buffer buffer = allocate(SMALL);
  int *flag;
  TRY(cudaMallocManaged(&flag, sizeof *flag));
  LAUNCH(step_when_told<<<1, 1, 0, stream>>>(flag, buffer.words));
  step_on_host(buffer);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  *(volatile int *)flag = 1;
  buffer.count_step();
  finish(buffer, stream);
  TRY(cudaFree(flag));
}

#endif
