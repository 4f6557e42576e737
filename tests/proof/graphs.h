// The stages of mixed.cu that replay graphs.
#ifndef GRAPHS_H
#define GRAPHS_H

#include "buffer.h"

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t ready;
  TRY(cudaGraphInstantiate(&ready, graph, 0));
  return ready;
}

// The graph makes one step.
static void replay(cudaGraphExec_t ready, Buffer &buffer, cudaStream_t stream) {
  step_on_host(buffer);
  TRY(cudaGraphLaunch(ready, stream));
  buffer.count_step();
  TRY(cudaStreamSynchronize(stream));
  CHECK(buffer);
}

static void destroy(cudaGraph_t graph, cudaGraphExec_t ready) {
  TRY(cudaGraphExecDestroy(ready));
  TRY(cudaGraphDestroy(graph));
}

// Its node is changed in the executable graph, and then changed back by an update.
static void replay_a_built_graph(cudaStream_t stream) {
  Buffer first = allocate(SMALL), second = allocate(SMALL);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExecUpdateResultInfo outcome;
  void *arguments[] = {&first.words};
  const cudaKernelNodeParams launch = {(void *)step_closed, 1, 1, 0, arguments, NULL};
  TRY(cudaGraphCreate(&graph, 0));
  TRY(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch));
  const cudaGraphExec_t ready = instantiate(graph);
  replay(ready, first, stream);
  arguments[0] = &second.words;
  TRY(cudaGraphExecKernelNodeSetParams(ready, node, &launch));
  replay(ready, second, stream);
  TRY(cudaGraphExecUpdate(ready, graph, &outcome));
  replay(ready, first, stream);
  destroy(graph, ready);
  finish(first, stream);
  finish(second, stream);
}

// Ending a capture cannot be tried again.
static cudaGraph_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph;
  if (cudaStreamEndCapture(stream, &graph)) end_with(GAVE_UP, "a capture failed", __LINE__);
  return graph;
}

// A kernel, a copy and a memset, as the child of another graph.
static void replay_a_captured_graph(cudaStream_t stream) {
  Buffer buffer = allocate(SMALL), copy = allocate(SMALL), set = allocate(SMALL);
  cudaGraph_t parent;
  cudaGraphNode_t node;
  TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  LAUNCH(step_closed<<<1, 1, 0, stream>>>(buffer.words));
  TRY(cudaMemcpyAsync(copy.words.at, buffer.words.at, buffer.bytes(), cudaMemcpyDefault, stream));
  TRY(cudaMemsetAsync(set.words.at, 1, set.bytes(), stream));
  const cudaGraph_t child = end_capture(stream);
  TRY(cudaGraphCreate(&parent, 0));
  TRY(cudaGraphAddChildGraphNode(&node, parent, NULL, 0, child));
  TRY(cudaGraphDestroy(child));
  const cudaGraphExec_t ready = instantiate(parent);
  for (int round = 0; round < 2; round++) replay(ready, buffer, stream);
  destroy(parent, ready);
  copy = {copy.words, buffer.slope, buffer.offset};
  set = {set.words, 0, 0x01010101};
  for (Buffer *each : {&buffer, &copy, &set}) finish(*each, stream);
}

#endif
