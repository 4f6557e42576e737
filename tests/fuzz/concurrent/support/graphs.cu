// Capturing, instantiating and updating the graphs of graphs.h.
#include "world.h"

#ifndef WITHOUT_graphs
Graph graphs[MOST_THREADS];

void drop_graph(int thread) {
  Graph &graph = graphs[thread];
  if (graph.ready) OK(cudaGraphExecDestroy(graph.ready));
  if (graph.plan) OK(cudaGraphDestroy(graph.plan));
  graph = Graph{};
}

void begin_graph(int thread, Form form) {
  drop_graph(thread);
  graphs[thread].form = form;
  OK(cudaGraphCreate(&graphs[thread].plan, 0));
}

static cudaGraph_t in_its_form(const Graph &graph) {
  cudaGraph_t formed = graph.plan;
  cudaGraphNode_t child;
  if (graph.form == A_CLONE) OK(cudaGraphClone(&formed, graph.plan));
  if (graph.form == A_PARENT) {
    OK(cudaGraphCreate(&formed, 0));
    OK(cudaGraphAddChildGraphNode(&child, formed, NULL, 0, graph.plan));
  }
  return formed;
}

// CUDA may refuse an update, as when a copy moves to another kind of memory.
void make_ready(int thread) {
  Graph &graph = graphs[thread];
  const cudaGraph_t formed = in_its_form(graph);
  cudaGraphExecUpdateResultInfo outcome;
  if (graph.ready && cudaGraphExecUpdate(graph.ready, formed, &outcome)) {
    MUST(cudaGetLastError() == cudaErrorGraphExecUpdateFailure);
    OK(cudaGraphExecDestroy(graph.ready));
    graph.ready = NULL;
  }
  if (!graph.ready) OK(cudaGraphInstantiate(&graph.ready, formed, 0));
  if (formed != graph.plan) OK(cudaGraphDestroy(formed));
}

// In this mode, and on such a stream, CUDA lets the other threads do anything but wait for the whole device.
Capture begin_capture() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  begin_excluding_device_waits();
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  return {stream, stream};
}

static void follow(cudaStream_t follower, cudaStream_t leader) {
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, leader));
  OK(cudaStreamWaitEvent(follower, event, 0));
  OK(cudaEventDestroy(event));
}

void fork_capture(Capture &capture) {
  if (capture.stream != capture.origin) return;
  OK(cudaStreamCreateWithFlags(&capture.stream, cudaStreamNonBlocking));
  follow(capture.stream, capture.origin);
}

void end_capture(int thread, Capture &capture) {
  const bool has_forked = capture.stream != capture.origin;
  if (has_forked) follow(capture.origin, capture.stream);
  OK(cudaGraphDestroy(graphs[thread].plan));
  OK(cudaStreamEndCapture(capture.origin, &graphs[thread].plan));
  end_device_wait_or_exclusion();
  if (has_forked) OK(cudaStreamDestroy(capture.stream));
  OK(cudaStreamDestroy(capture.origin));
  make_ready(thread);
}
#endif
