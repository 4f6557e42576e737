// A graph for each thread, whose nodes form a chain.
#ifndef GRAPHS_H
#define GRAPHS_H

// What is instantiated.
enum Form { ITSELF, A_CLONE, A_PARENT };

struct Graph {
  Form form;
  cudaGraph_t plan;
  cudaGraphExec_t ready;
  cudaGraphNode_t nodes[3];
};
extern Graph graphs[MOST_THREADS];

void drop_graph(int thread);
void begin_graph(int thread, Form form);
// Makes `ready` follow the plan: by an update where CUDA agrees to one, and otherwise afresh.
void make_ready(int thread);

struct Capture {
  cudaStream_t origin, stream;
};

Capture begin_capture();
// Goes on in another stream, which an event draws into the capture.
void fork_capture(Capture &capture);
void end_capture(int thread, Capture &capture);

// The leading arguments of the calls that add a node, and of those that change one.
#define AT_THE_END(graph, index) &(graph).nodes[index], (graph).plan, (graph).nodes + index - !!index, !!index
#define IN_READY(graph, index) (graph).ready, (graph).nodes[index]

// A change is made in the plan. This makes it in `ready` too, by the node's own call if that can be done.
#define FOLLOW_CHANGE(thread, own_call)                                                                      \
  if (graphs[thread].form != ITSELF || (own_call)) (void)cudaGetLastError(), make_ready(thread)

struct Copy {
  byte *to, *from;
  size_t size;
};

static inline void add_node(int thread, int index, Copy copy) {
  OK(cudaGraphAddMemcpyNode1D(AT_THE_END(graphs[thread], index), copy.to, copy.from, copy.size,
                              cudaMemcpyDefault));
}

static inline void change_node(int thread, int index, Copy copy) {
  Graph &graph = graphs[thread];
  OK(cudaGraphMemcpyNodeSetParams1D(graph.nodes[index], copy.to, copy.from, copy.size, cudaMemcpyDefault));
  FOLLOW_CHANGE(thread, cudaGraphExecMemcpyNodeSetParams1D(IN_READY(graph, index), copy.to, copy.from,
                                                           copy.size, cudaMemcpyDefault));
}

static inline cudaMemsetParams fill(byte *to, unsigned value, size_t size) {
  return {to, 0, value, 1, size, 1};
}

static inline void add_node(int thread, int index, cudaMemsetParams fill) {
  OK(cudaGraphAddMemsetNode(AT_THE_END(graphs[thread], index), &fill));
}

static inline void change_node(int thread, int index, cudaMemsetParams fill) {
  OK(cudaGraphMemsetNodeSetParams(graphs[thread].nodes[index], &fill));
  FOLLOW_CHANGE(thread, cudaGraphExecMemsetNodeSetParams(IN_READY(graphs[thread], index), &fill));
}

#ifdef WITH_CALLBACKS
static inline void add_node(int thread, int index, cudaHostNodeParams call) {
  OK(cudaGraphAddHostNode(AT_THE_END(graphs[thread], index), &call));
}

static inline void change_node(int thread, int index, cudaHostNodeParams call) {
  OK(cudaGraphHostNodeSetParams(graphs[thread].nodes[index], &call));
  FOLLOW_CHANGE(thread, cudaGraphExecHostNodeSetParams(IN_READY(graphs[thread], index), &call));
}
#endif

template <class... Parameters, class... Values>
void add_node(int thread, int index, void (*kernel)(Parameters...), Values... values) {
  void *arguments[] = {&values...};
  const cudaKernelNodeParams launch = {(void *)kernel, 2, 4, 0, arguments, NULL};
  OK(cudaGraphAddKernelNode(AT_THE_END(graphs[thread], index), &launch));
}

template <class... Parameters, class... Values>
void change_node(int thread, int index, void (*kernel)(Parameters...), Values... values) {
  void *arguments[] = {&values...};
  const cudaKernelNodeParams launch = {(void *)kernel, 3, 2, 0, arguments, NULL};
  OK(cudaGraphKernelNodeSetParams(graphs[thread].nodes[index], &launch));
  FOLLOW_CHANGE(thread, cudaGraphExecKernelNodeSetParams(IN_READY(graphs[thread], index), &launch));
}

#endif
