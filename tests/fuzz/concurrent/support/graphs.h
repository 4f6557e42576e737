// A graph for each thread, whose nodes form a chain.
#ifndef GRAPHS_H
#define GRAPHS_H

struct Graph {
  cudaGraph_t plan;
  cudaGraphExec_t ready;
  cudaGraphNode_t nodes[3];
};
extern Graph graphs[MOST_THREADS];

static inline void drop_graph(int thread) {
  Graph &graph = graphs[thread];
  if (graph.ready) OK(cudaGraphExecDestroy(graph.ready));
  if (graph.plan) OK(cudaGraphDestroy(graph.plan));
  graph = Graph{};
}

static inline void begin_graph(int thread) {
  drop_graph(thread);
  OK(cudaGraphCreate(&graphs[thread].plan, 0));
}

static inline void instantiate(int thread) {
  OK(cudaGraphInstantiate(&graphs[thread].ready, graphs[thread].plan, 0));
}

// In this mode, and on such a stream, CUDA lets the other threads do anything but wait for the whole device.
static inline cudaStream_t begin_capture() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  begin_excluding_device_waits();
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  return stream;
}

static inline cudaGraph_t captured_by(cudaStream_t stream) {
  cudaGraph_t plan;
  OK(cudaStreamEndCapture(stream, &plan));
  end_device_wait_or_exclusion();
  OK(cudaStreamDestroy(stream));
  return plan;
}

static inline void replace_graph(int thread, cudaGraph_t plan) {
  drop_graph(thread);
  graphs[thread].plan = plan;
  instantiate(thread);
}

static inline void end_capture(int thread, cudaStream_t stream) {
  replace_graph(thread, captured_by(stream));
}

// CUDA may refuse an update, as when a copy moves to another kind of memory.
static inline void end_capture_as_update(int thread, cudaStream_t stream) {
  const cudaGraph_t plan = captured_by(stream);
  cudaGraphExecUpdateResultInfo outcome;
  const cudaError_t error = cudaGraphExecUpdate(graphs[thread].ready, plan, &outcome);
  if (error) {
    MUST(cudaGetLastError() == cudaErrorGraphExecUpdateFailure);
    replace_graph(thread, plan);
  } else {
    OK(cudaGraphDestroy(plan));
  }
}

// The leading arguments of the calls that add a node.
#define AT_THE_END(graph, index) &(graph).nodes[index], (graph).plan, (graph).nodes + index - !!index, !!index

struct Copy {
  byte *to, *from;
  size_t size;
};

struct Fill {
  byte *to;
  unsigned value;
  size_t size;
};

static inline void add_node(int thread, int index, Copy copy) {
  OK(cudaGraphAddMemcpyNode1D(AT_THE_END(graphs[thread], index), copy.to, copy.from, copy.size,
                              cudaMemcpyDefault));
}

static inline void add_node(int thread, int index, Fill fill) {
  const cudaMemsetParams parameters = {fill.to, 0, fill.value, 1, fill.size, 1};
  OK(cudaGraphAddMemsetNode(AT_THE_END(graphs[thread], index), &parameters));
}

template <class... Parameters, class... Values>
void add_node(int thread, int index, void (*kernel)(Parameters...), Values... values) {
  void *arguments[] = {&values...};
  const cudaKernelNodeParams parameters = {(void *)kernel, 2, 4, 0, arguments, NULL};
  OK(cudaGraphAddKernelNode(AT_THE_END(graphs[thread], index), &parameters));
}

template <class Kernel, class... Values>
void update_node(int thread, int index, Kernel kernel, Values... values) {
  void *arguments[] = {&values...};
  const cudaKernelNodeParams parameters = {(void *)kernel, 3, 2, 0, arguments, NULL};
  OK(cudaGraphExecKernelNodeSetParams(graphs[thread].ready, graphs[thread].nodes[index], &parameters));
}

#endif
