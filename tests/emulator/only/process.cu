// The emulator in its process: what the ADSMEMU_ variables change, threads and fork. The argument names the
// part to run.
#include "../check.h"
#include <atomic>
#include <cuda.h>
#include <map>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__device__ int variable = 1;

__global__ void append(int *cell, int digit) { *cell = *cell * 10 + digit; }

// Prints the order of two streams' work. An event puts 1 before 4, and nothing else orders them.
static void race() {
  int *cell = device_zeros<int>(1);
  cudaStream_t first, second;
  cudaEvent_t event;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaEventCreate(&event));
  append<<<1, 1, 0, first>>>(cell, 1);
  OK(cudaEventRecord(event, first));
  append<<<1, 1, 0, first>>>(cell, 2);
  append<<<1, 1, 0, second>>>(cell, 3);
  OK(cudaStreamWaitEvent(second, event));
  append<<<1, 1, 0, second>>>(cell, 4);
  printf("%d\n", fetch(cell, 1)[0]);
}

// Prints what four calls return, and then the cell that two of them change.
static void calls() {
  int *cell = nullptr, value = 0;
  printf("%d ", cudaMalloc(&cell, sizeof(int)));
  if (!cell) return;
  printf("%d ", cuMemsetD32((CUdeviceptr)cell, 1, 1));
  append<<<1, 1>>>(cell, 2);
  printf("%d ", cudaGetLastError());
  printf("%d ", cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  printf("%d\n", value);
}

static void each_device_has_its_own_memory(int *on_first) {
  int value = 2, *on_second = device_zeros<int>(1);
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, on_second));
  CHECK(attributes.device == 1);
  OK(cudaMemcpyPeer(on_second, 1, on_first, 0, sizeof(int)));
  append<<<1, 1>>>(on_second, 2);
  CHECK(fetch(on_second, 1)[0] == 12 && fetch(on_first, 1)[0] == 1);
  OK(cudaMemcpyToSymbol(variable, &value, sizeof value));
  OK(cudaSetDevice(0));
  OK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
  CHECK(value == 1);
  OK(cudaSetDevice(1));
}

static void devices() {
  int count, *on_first = device_copy<int>({1});
  cudaStream_t of_first;
  OK(cudaStreamCreate(&of_first));
  CHECK(!cudaGetDeviceCount(&count) && count == 2);
  OK(cudaSetDevice(1));
  each_device_has_its_own_memory(on_first);
  append<<<1, 1, 0, of_first>>>(on_first, 9);
  CHECK(cudaGetLastError() == cudaErrorInvalidResourceHandle);
  OK(cudaDeviceEnablePeerAccess(0, 0));
  append<<<1, 1>>>(on_first, 3);
  OK(cudaDeviceDisablePeerAccess(0));
  append<<<1, 1>>>(on_first, 4);
  FAILS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  OK(cudaDeviceReset());
  append<<<1, 1>>>(on_first, 5);
  while (cudaStreamQuery(0) == cudaErrorNotReady) continue; // so that a helper thread meets the fault
  CHECK(cudaGetLastError() == cudaErrorIllegalAddress);
  OK(cudaSetDevice(0));
  CHECK(fetch(on_first, 1)[0] == 13);
  puts("ok");
}

static void host_fault() {
  int *cell = device_zeros<int>(1);
  append<<<1, 1>>>(cell, 1);
  OK(cudaDeviceSynchronize());
  *(volatile int *)cell = 1;
}

// Another thread is inside CUDA at some of the forks.
static void forks() {
  int *cell = device_zeros<int>(1);
  std::atomic<bool> done(false);
  std::thread busy([&] {
    while (!done) OK(cudaMemsetAsync(cell, 0, sizeof(int)) || cudaStreamSynchronize(cudaStreamPerThread));
  });
  for (int i = 0, status; i < 20; i++) {
    const pid_t child = fork();
    if (child == 0 && i % 2) execlp("true", "true", nullptr);
    if (child == 0) exit(cudaFree(cell) != cudaErrorInitializationError);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
  done = true;
  busy.join();
  puts("ok");
}

// Its threads wait, so their fibers are left in mid-call and later taken up by another CPU thread.
__global__ void count_threads(int *cell) {
  const int count = __syncthreads_count(1);
  if (threadIdx.x == 0) *cell += count;
}

static void work_alone(int device) {
  const cudaStream_t stream = cudaStreamPerThread;
  OK(cudaSetDevice(device));
  for (int round = 0; round < 10; round++) {
    int *cell = device_zeros<int>(1), called = 0;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaEvent_t event;
    cudaStream_t own;
    OK(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) || cudaEventCreate(&event));
    OK(cudaStreamBeginCapture(own, cudaStreamCaptureModeThreadLocal));
    count_threads<<<2, 64, 0, own>>>(cell);
    OK(cudaLaunchHostFunc(own, [](void *count) { ++*(int *)count; }, &called));
    OK(cudaStreamEndCapture(own, &graph) || cudaGraphInstantiate(&exec, graph));
    OK(cudaGraphLaunch(exec, stream) || cudaEventRecord(event, stream));
    while (round % 2 && cudaEventQuery(event) == cudaErrorNotReady) continue;
    CHECK(fetch(cell, 1)[0] == 128 && called == 1);
    OK(cudaGraphExecDestroy(exec) || cudaGraphDestroy(graph) || cudaEventDestroy(event));
    OK(cudaStreamDestroy(own) || cudaFree(cell));
  }
}

static void threads() {
  std::vector<std::thread> workers;
  for (int i = 0; i < 4; i++) workers.emplace_back(work_alone, i % 2);
  for (std::thread &worker : workers) worker.join();
  puts("ok");
}

int main(int, char **argv) {
  std::map<std::string, void (*)()> parts = {{"race", race},       {"calls", calls},
                                             {"devices", devices}, {"forks", forks},
                                             {"threads", threads}, {"host_fault", host_fault}};
  parts.at(argv[1])();
}
