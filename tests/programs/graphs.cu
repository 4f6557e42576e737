// A graph moves what its nodes touch when it is launched, however it was made and changed. An open launch
// would send the bystander to the device.
// stats: mapped_objects=0 bytes_to_device<=4M bytes_to_host<=5M
#include "device.h"

enum { BYSTANDER = 2 << 20 };

static __global__ void plus(int *to, const int *from, int amount) { *to = *from + amount; }
__device__ int symbol;

static int *bystander;
static cudaStream_t stream;

#define OK(call) EXPECT(call, cudaSuccess)

static void run(cudaGraphExec_t executable) {
  for (int i = 0; i < BYSTANDER; i++) bystander[i]++;
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
}

// Each is large enough for blocks of its own.
static int *holding(int value) {
  int *array = counted(N, 0);
  *array = value;
  return array;
}

template <class Work> static cudaGraph_t captured(Work work) {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

static cudaGraphExec_t instantiated(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

static void replayed_and_updated() {
  int *a = holding(1), *b = holding(0), *c = holding(0), *d = holding(7);
  const auto chain = [](int *to, int *by, int *from) {
    return captured([=] {
      plus<<<1, 1, 0, stream>>>(by, from, 10);
      OK(cudaMemcpyAsync(to, by, sizeof(int), cudaMemcpyDeviceToHost, stream));
      OK(cudaMemsetAsync(to + 1, 0, sizeof(int), stream));
      *from += 1; // nothing has run yet
    });
  };
  cudaGraphExec_t executable = instantiated(chain(c, b, a));
  for (int round = 2; round < 5; round++, ++*a) {
    c[1] = c[2] = -1;
    run(executable);
    EXPECT(c[0] + c[1] + c[2], round + 10 - 1);
  }
  cudaGraphExecUpdateResultInfo result;
  OK(cudaGraphExecUpdate(executable, chain(a, b, d), &result));
  run(executable);
  EXPECT(*a, 18);
  OK(cudaGraphExecDestroy(executable));
}

static void built_by_hand() {
  int *from = holding(1), *to = holding(0), *other = holding(5), amount = 1;
  void *arguments[] = {&to, &from, &amount};
  cudaKernelNodeParams kernel = {(void *)plus, 1, 1, 0, arguments, NULL};
  cudaGraph_t graph, outer;
  cudaGraphNode_t node, child;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel));
  cudaGraphExec_t executable = instantiated(graph);
  OK(cudaGraphCreate(&outer, 0));
  OK(cudaGraphAddChildGraphNode(&child, outer, NULL, 0, graph));
  cudaGraphExec_t nested = instantiated(outer);
  run(executable);
  EXPECT(*to, 2);

  int *const first_to = to;
  to = from, from = other;
  OK(cudaGraphExecKernelNodeSetParams(executable, node, &kernel));
  run(executable);
  EXPECT(*to, 6);
  run(nested);
  EXPECT(*first_to, 7);

  *other = 20;
  OK(cudaGraphKernelNodeSetParams(node, &kernel));
  OK(cudaGraphExecChildGraphNodeSetParams(nested, child, graph));
  run(nested);
  EXPECT(*to, 21);
}

// Managed memory passes for either end of any kind of copy.
static void copy_nodes(cudaMemcpyKind kind) {
  int *from = holding(3), *to = holding(0), *other = holding(4);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, to, from, BLOCK_INTS * sizeof(int), kind));
  cudaGraphExec_t executable = instantiated(graph);
  OK(cudaGraphNodeSetEnabled(executable, node, 0));
  *to = 9;
  run(executable);
  EXPECT(*to, 9);
  OK(cudaGraphNodeSetEnabled(executable, node, 1));
  run(executable);
  EXPECT(*to, 3);
  OK(cudaGraphExecMemcpyNodeSetParams1D(executable, node, from, other, BLOCK_INTS * sizeof(int), kind));
  run(executable);
  EXPECT(*from, 4);
}

static void symbols_and_memsets() {
  int *from = holding(11), *to = holding(0), *other = holding(1);
  cudaGraph_t graph;
  cudaGraphNode_t in, out, set;
  cudaMemsetParams pattern = {other, 0, 77, sizeof(int), 1, 1};
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, NULL, 0, symbol, from, sizeof(int), 0,
                                    cudaMemcpyHostToDevice));
  OK(cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, to, symbol, sizeof(int), 0,
                                      cudaMemcpyDeviceToHost));
  OK(cudaGraphAddMemsetNode(&set, graph, &out, 1, &pattern));
  cudaGraphExec_t executable = instantiated(graph);
  run(executable);
  EXPECT(*to + *other, 11 + 77);
  pattern.dst = from;
  OK(cudaGraphExecMemsetNodeSetParams(executable, set, &pattern));
  run(executable);
  EXPECT(*from, 77);
}

int main() {
  OK(cudaStreamCreate(&stream));
  OK(adsmMalloc(&bystander, BYSTANDER * sizeof(int)));
  replayed_and_updated();
  built_by_hand();
  for (int kind = cudaMemcpyHostToHost; kind <= cudaMemcpyDefault; kind++) copy_nodes((cudaMemcpyKind)kind);
  symbols_and_memsets();
  puts("ok");
}
