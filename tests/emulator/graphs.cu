// Graphs that are built by hand or captured, then launched, cloned and updated.
#include "check.h"
#include <thread>

typedef std::vector<int> ints;
typedef std::vector<cudaGraphNode_t> nodes;

// Appends a digit, so that the cell records what ran and in which order.
__global__ void append(int *cell, int digit) { *cell = *cell * 10 + digit; }
__global__ void add(int *sum, const int *a, const int *b) { *sum = *a + *b; }

static cudaStream_t stream, side;
static cudaEvent_t forked, joined;
static int *cells, *pinned;

static void double_it(void *cell) { *(int *)cell *= 2; }

static cudaKernelNodeParams appending(int *cell, int digit) {
  static int *cell_argument, digit_argument;
  static void *arguments[] = {&cell_argument, &digit_argument};
  cell_argument = cell;
  digit_argument = digit;
  return {(void *)append, 1, 1, 0, arguments, nullptr};
}

static cudaGraphNode_t add_append(cudaGraph_t graph, nodes after, int *cell, int digit) {
  cudaGraphNode_t node;
  const cudaKernelNodeParams kernel = appending(cell, digit);
  OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &kernel));
  return node;
}

static cudaGraph_t empty_graph() {
  cudaGraph_t graph;
  OK(cudaGraphCreate(&graph, 0));
  return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  OK(cudaGraphInstantiate(&exec, graph));
  return exec;
}

static ints after_launch(cudaGraphExec_t exec) {
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaStreamSynchronize(stream));
  return fetch(cells, 3);
}

template <class Work> static cudaGraph_t capture(Work work) {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

static void fork_to_side() {
  OK(cudaEventRecord(forked, stream));
  OK(cudaStreamWaitEvent(side, forked));
}

static void every_type_of_node_runs_in_its_place() {
  cudaGraph_t graph = empty_graph(), child = empty_graph();
  add_append(child, {add_append(child, {}, cells, 2)}, cells, 3);
  const cudaMemsetParams fill = {cells, 0, 7, sizeof(int), 3, 1};
  const cudaHostNodeParams host = {double_it, pinned};
  cudaGraphNode_t filled, nested, empty, copied, called, recorded;
  OK(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  const nodes branches = {add_append(graph, {filled}, cells, 1), add_append(graph, {filled}, cells + 1, 4)};
  OK(cudaGraphAddEmptyNode(&empty, graph, branches.data(), 2));
  OK(cudaGraphAddHostNode(&called, graph, nullptr, 0, &host));
  OK(cudaGraphAddChildGraphNode(&nested, graph, &empty, 1, child));
  OK(cudaGraphAddMemcpyNode1D(&copied, graph, &nested, 1, pinned, cells, sizeof(int),
                              cudaMemcpyDeviceToHost));
  OK(cudaGraphAddDependencies(graph, &copied, &called, nullptr, 1));
  OK(cudaGraphAddEventRecordNode(&recorded, graph, &called, 1, joined));
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphDestroy(child));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaGraphExecDestroy(exec));
  OK(cudaEventSynchronize(joined));
  CHECK(*pinned == 2 * 7123 && fetch(cells, 3) == ints({7123, 74, 7}));
}

static void a_node_waits_for_an_event_outside() {
  cudaGraph_t graph = empty_graph();
  cudaGraphNode_t waited;
  OK(cudaGraphAddEventWaitNode(&waited, graph, nullptr, 0, forked));
  add_append(graph, {waited}, cells, 2);
  append<<<1, 1, 0, side>>>(cells, 1);
  OK(cudaEventRecord(forked, side));
  CHECK(after_launch(instantiate(graph))[0] == 12);
}

static void a_capture_forks_joins_and_runs_nothing() {
  cudaGraph_t graph = capture([] {
    OK(cudaMemcpyAsync(cells, pinned, sizeof(int), cudaMemcpyHostToDevice, stream));
    fork_to_side();
    append<<<1, 1, 0, stream>>>(cells, 1);
    append<<<1, 1, 0, side>>>(cells + 1, 2);
    OK(cudaEventRecord(joined, side));
    OK(cudaStreamWaitEvent(stream, joined));
    add<<<1, 1, 0, stream>>>(cells + 2, cells, cells + 1);
    OK(cudaLaunchHostFunc(stream, double_it, pinned));
  });
  size_t count, edges, roots;
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
  OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  CHECK(count == 5 && edges == 5 && roots == 1 && fetch(cells, 3) == ints(3));
  cudaGraphExec_t exec = instantiate(graph);
  *pinned = 3;
  CHECK(after_launch(exec) == ints({31, 2, 33}));
  CHECK(after_launch(exec) == ints({61, 22, 83}));
}

static void a_change_reaches_only_later_launches_of_its_own_graph() {
  cudaGraph_t graph = empty_graph(), clone;
  cudaGraphNode_t node = add_append(graph, {}, cells, 1), twin;
  cudaGraphExec_t exec = instantiate(graph);
  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&twin, node, clone));
  cudaKernelNodeParams kernel = appending(cells, 2);
  OK(cudaGraphKernelNodeSetParams(twin, &kernel));
  OK(cudaGraphLaunch(exec, side));
  kernel = appending(cells, 3);
  OK(cudaGraphExecKernelNodeSetParams(exec, node, &kernel));
  CHECK(after_launch(exec)[0] == 13);
  CHECK(after_launch(instantiate(clone))[0] == 132);
  CHECK(after_launch(instantiate(graph))[0] == 1321);
  OK(cudaGraphNodeSetEnabled(exec, node, false));
  CHECK(after_launch(exec)[0] == 1321);
  FAILS(cudaGraphExecKernelNodeSetParams(exec, twin, &kernel), cudaErrorInvalidValue);
}

static void copies_fills_and_host_nodes_change_in_place() {
  cudaGraph_t graph = empty_graph();
  cudaMemsetParams fill = {cells, 0, 1, sizeof(int), 1, 1};
  cudaHostNodeParams host = {double_it, pinned};
  cudaGraphNode_t filled, copied, called;
  OK(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  OK(cudaGraphAddMemcpyNode1D(&copied, graph, &filled, 1, pinned, cells, sizeof(int),
                              cudaMemcpyDeviceToHost));
  OK(cudaGraphAddHostNode(&called, graph, &copied, 1, &host));
  cudaGraphExec_t exec = instantiate(graph);
  fill = {cells + 1, 0, 5, sizeof(int), 1, 1};
  host.userData = pinned + 1;
  OK(cudaGraphExecMemsetNodeSetParams(exec, filled, &fill));
  OK(cudaGraphExecMemcpyNodeSetParams1D(exec, copied, pinned + 1, cells + 1, sizeof(int),
                                        cudaMemcpyDeviceToHost));
  OK(cudaGraphExecHostNodeSetParams(exec, called, &host));
  CHECK(after_launch(exec) == ints({0, 5, 0}) && pinned[0] == 0 && pinned[1] == 10);
}

static void an_update_needs_the_same_shape() {
  const auto appends = [](ints digits) {
    return capture([&] {
      for (int digit : digits) append<<<1, 1, 0, stream>>>(cells, digit);
    });
  };
  cudaGraphExec_t exec = instantiate(appends({1, 2}));
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(exec, appends({3, 4}), &outcome));
  FAILS(cudaGraphExecUpdate(exec, appends({5}), &outcome), cudaErrorGraphExecUpdateFailure);
  CHECK(outcome.result == cudaGraphExecUpdateErrorTopologyChanged);
  cudaGraph_t other_type = capture([] {
    append<<<1, 1, 0, stream>>>(cells, 6);
    OK(cudaMemsetAsync(cells, 0, sizeof(int), stream));
  });
  FAILS(cudaGraphExecUpdate(exec, other_type, &outcome), cudaErrorGraphExecUpdateFailure);
  CHECK(outcome.result == cudaGraphExecUpdateErrorNodeTypeChanged);
  CHECK(after_launch(exec)[0] == 34);
}

static void a_cycle_and_a_copy_of_nothing_are_refused() {
  cudaGraph_t graph = empty_graph();
  cudaGraphNode_t first = add_append(graph, {}, cells, 1), second = add_append(graph, {first}, cells, 2);
  cudaGraphNode_t unmade;
  cudaGraphExec_t exec;
  FAILS(cudaGraphAddMemcpyNode1D(&unmade, graph, nullptr, 0, cells, pinned, 0, cudaMemcpyDefault),
        cudaErrorInvalidValue);
  OK(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
  FAILS(cudaGraphInstantiate(&exec, graph), cudaErrorInvalidValue);
  OK(cudaGraphRemoveDependencies(graph, &first, &second, nullptr, 1));
  CHECK(after_launch(instantiate(graph))[0] == 21);
}

static cudaError_t allocate() {
  void *pointer;
  return cudaMalloc(&pointer, 1);
}

static cudaError_t allocate_on_another_thread() {
  cudaError_t error;
  std::thread([&] { error = allocate(); }).join();
  return error;
}

static cudaError_t instantiate_anew() {
  cudaGraphExec_t exec;
  return cudaGraphInstantiate(&exec, empty_graph());
}

static void misuse_ends_a_capture() {
  const cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;
  const cudaError_t unsupported = cudaErrorStreamCaptureUnsupported,
                    ended = cudaErrorStreamCaptureInvalidated;
  const struct {
    cudaStreamCaptureMode mode;
    cudaError_t (*misuse)();
    cudaError_t at_once, at_end;
  } rows[] = {
      {global, [] { return cudaStreamSynchronize(stream); }, unsupported, ended},
      {global, [] { return cudaStreamQuery(stream); }, unsupported, ended},
      {global, cudaDeviceSynchronize, unsupported, ended},
      {global, allocate, unsupported, ended},
      {global, instantiate_anew, unsupported, ended},
      {global, allocate_on_another_thread, unsupported, ended},
      {cudaStreamCaptureModeThreadLocal, allocate_on_another_thread, cudaSuccess, cudaSuccess},
      {cudaStreamCaptureModeRelaxed, allocate, cudaSuccess, cudaSuccess},
      {global, [] { return cudaMemsetAsync(cells, 0, 1, cudaStreamLegacy); }, cudaErrorStreamCaptureImplicit,
       ended},
      {global, [] { return fork_to_side(), cudaEventQuery(forked); }, cudaErrorCapturedEvent, ended},
      {global, [] { return cudaEventRecord(joined, side), cudaStreamWaitEvent(stream, joined); },
       cudaErrorStreamCaptureIsolation, ended},
      {global, [] { return fork_to_side(), cudaMemsetAsync(cells, 0, 1, side); }, cudaSuccess,
       cudaErrorStreamCaptureUnjoined},
      {global, [] { return cudaStreamBeginCapture(stream, global); }, cudaErrorIllegalState, cudaSuccess},
  };
  for (const auto &row : rows) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, row.mode));
    append<<<1, 1, 0, stream>>>(cells, 1);
    CHECK(row.misuse() == row.at_once);
    CHECK(cudaStreamEndCapture(stream, &graph) == row.at_end);
    cudaGetLastError();
    CHECK(fetch(cells, 1)[0] == 0);
  }
}

int main() {
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  OK(cudaEventCreate(&forked));
  OK(cudaEventCreate(&joined));
  OK(cudaMallocHost(&pinned, 2 * sizeof(int)));
  for (auto test :
       {every_type_of_node_runs_in_its_place, a_node_waits_for_an_event_outside,
        a_capture_forks_joins_and_runs_nothing, a_change_reaches_only_later_launches_of_its_own_graph,
        copies_fills_and_host_nodes_change_in_place, an_update_needs_the_same_shape,
        a_cycle_and_a_copy_of_nothing_are_refused, misuse_ends_a_capture}) {
    cells = device_zeros<int>(3);
    pinned[0] = pinned[1] = 0;
    OK(cudaDeviceSynchronize());
    test();
  }
  puts("ok");
}
