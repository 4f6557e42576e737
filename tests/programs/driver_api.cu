// The driver API's launches, copies and graphs follow the protocol. An open launch would send the bystander
// to the device.
// flags: -lcuda
// stats: mapped_objects=0 bytes_to_device<=2M bytes_to_host<=2M
#include "device.h"

#include <cuda.h>

enum { BYSTANDER = 1 << 20 };

static __global__ void next(int *to, const int *from) { *to = *from + 1; }

#define OK(call) EXPECT(call, 0)

static int *to, *from, *bystander;

template <class Launch> static void check(Launch launch) {
  static int round;
  *from = ++round;
  for (int i = 0; i < BYSTANDER; i++) bystander[i] = round;
  OK(launch());
  OK(cuCtxSynchronize());
  EXPECT(*to, round + 1);
}

static void launches(CUfunction function) {
  void *arguments[] = {&to, &from};
  check([&] { return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL); });
  check([&] { return cuLaunchCooperativeKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments); });
  check([&] {
    int *packed[] = {to, from};
    size_t size = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    const CUlaunchConfig config = {1, 1, 1, 1, 1, 1};
    return cuLaunchKernelEx(&config, function, NULL, extra);
  });
}

static void graph(CUfunction function) {
  void *arguments[] = {&to, &from};
  CUDA_KERNEL_NODE_PARAMS kernel = {function, 1, 1, 1, 1, 1, 1, 0, arguments};
  CUgraph graph;
  CUgraphNode node;
  CUgraphExec executable;
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&node, graph, NULL, 0, &kernel));
  OK(cuGraphInstantiate(&executable, graph, 0));
  check([&] { return cuGraphLaunch(executable, NULL); });
  to = counted(N, 0), from = counted(N, 0);
  OK(cuGraphExecKernelNodeSetParams(executable, node, &kernel));
  check([&] { return cuGraphLaunch(executable, NULL); });
  OK(cuGraphExecDestroy(executable));
}

static void copies() {
  int local = 5;
  OK(cuMemcpyHtoD((CUdeviceptr)from, &local, sizeof local));
  EXPECT(*from, 5);
  *from = 6;
  OK(cuMemcpyHtoD((CUdeviceptr)to, from, sizeof local));
  EXPECT(*to, 6);
  *from = 7;
  OK(cuMemcpyDtoHAsync(to, (CUdeviceptr)from, sizeof local, NULL));
  OK(cuMemsetD32Async((CUdeviceptr)(to + 1), 8, 2, NULL));
  OK(cuStreamSynchronize(NULL));
  EXPECT(to[0] + to[1] + to[2] + to[3], 7 + 8 + 8 + 3);
  OK(cuMemPrefetchAsync((CUdeviceptr)to, sizeof local, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, NULL));
  OK(cuMemFree((CUdeviceptr)to));
}

int main() {
  to = counted(N, 0), from = counted(N, 0);
  OK(adsmMalloc(&bystander, BYSTANDER * sizeof(int)));
  cudaFunction_t function;
  cudaKernel_t kernel;
  OK(cudaGetFuncBySymbol(&function, (void *)next));
  OK(cudaGetKernel(&kernel, next));
  launches(function);
  launches((CUfunction)kernel);
  graph(function);
  copies();
  puts("ok");
}
