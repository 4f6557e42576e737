// A callback maps the object that it is given, and no other.
// stats: mapped_objects=4
// says: a stream calls back
#include "device.h"

#include <condition_variable>
#include <iostream>
#include <mutex>

enum { LARGE = 1 << 20 };

static __global__ void twice(int *value) { *value *= 2; }

static void CUDART_CB increment(void *value) { ++*(int *)value; }

static struct {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_done;
} progress;

static void CUDART_CB announce(void *) {
  std::cout << "done " << 1 << "\n";
  std::lock_guard<std::mutex> lock(progress.mutex);
  progress.is_done = true;
  progress.changed.notify_one();
}

template <class Queue> static void between_kernels(cudaStream_t stream, Queue queue) {
  int *value = counted(LARGE, 3);
  twice<<<1, 1, 0, stream>>>(value);
  queue(value);
  twice<<<1, 1, 0, stream>>>(value);
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(*value, 14);
}

static void launch(cudaGraph_t graph, cudaStream_t stream) {
  cudaGraphExec_t executable;
  EXPECT(cudaGraphInstantiate(&executable, graph), cudaSuccess);
  EXPECT(cudaGraphLaunch(executable, stream), cudaSuccess);
}

int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  int *bystander = counted(LARGE, 0);
  EXPECT(cudaStreamCreate(&stream), cudaSuccess);
  between_kernels(stream, [&](int *value) { EXPECT(cudaLaunchHostFunc(stream, increment, value), 0); });
  between_kernels(stream, [&](int *value) {
    cudaStreamAddCallback(
        stream, [](cudaStream_t, cudaError_t error, void *at) { *(int *)at += !error; }, value, 0);
  });
  between_kernels(stream, [&](int *value) {
    EXPECT(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT(cudaLaunchHostFunc(stream, [](void *at) { ++*(int *)at; }, value), cudaSuccess);
    EXPECT(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    launch(graph, stream);
  });
  between_kernels(stream, [&](int *value) {
    cudaGraphNode_t node;
    cudaHostNodeParams host = {};
    host.fn = [](void *at) { *(int *)at += 1; };
    host.userData = value;
    EXPECT(cudaGraphCreate(&graph, 0), cudaSuccess);
    EXPECT(cudaGraphAddHostNode(&node, graph, NULL, 0, &host), cudaSuccess);
    launch(graph, stream);
  });

  twice<<<1, 1, 0, stream>>>(bystander + 1);
  EXPECT(cudaLaunchHostFunc(stream, announce, NULL), cudaSuccess);
  twice<<<1, 1, 0, stream>>>(bystander + 1);
  std::unique_lock<std::mutex> lock(progress.mutex);
  progress.changed.wait(lock, [] { return progress.is_done; });
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(bystander[1], 4);
  puts("ok");
}
