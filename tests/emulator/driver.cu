// The driver API, linked and looked up; every form of launch; and callbacks.
#include "check.h"
#include <cooperative_groups.h>
#include <cuda.h>
#include <thread>

typedef std::vector<int> ints;
enum { BLOCKS = 4, THREADS = 40 };

__global__ void append(int *cell, int digit) { *cell = *cell * 10 + digit; }

// Each block takes what the next one stored, twice over.
__global__ void rotate(int *cells) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  __shared__ int taken;
  for (int round = 0; round < 2; round++) {
    if (threadIdx.x == 0) taken = cells[(blockIdx.x + 1) % gridDim.x];
    grid.sync();
    if (threadIdx.x == THREADS - 1) cells[blockIdx.x] = taken;
    grid.sync();
  }
}

static CUstream stream;

template <class Kernel> static CUfunction function_of(Kernel kernel) {
  CUfunction function;
  OK(cudaGetFuncBySymbol(&function, (const void *)kernel));
  return function;
}

static void *look_up(const char *name, unsigned version = 12040, unsigned flags = cudaEnableLegacyStream) {
  void *call;
  OK(cudaGetDriverEntryPointByVersion(name, &call, version, flags));
  return call;
}

#define LOOKED_UP(name) ((decltype(&name))look_up(#name))

static void a_thread_has_a_stack_of_contexts() {
  CUcontext primary, current;
  CUdeviceptr address;
  CHECK(cuCtxGetCurrent(&current) == CUDA_ERROR_NOT_INITIALIZED);
  OK(cuInit(0));
  CHECK(cuMemAlloc(&address, 1) == CUDA_ERROR_INVALID_CONTEXT);
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxPushCurrent(primary));
  OK(cuMemAlloc(&address, 1));
  OK(cuMemFree(address));
  OK(cuCtxPopCurrent(&current));
  CHECK(current == primary && !cuCtxGetCurrent(&current) && !current);
  OK(cudaFree(nullptr));
  CHECK(!LOOKED_UP(cuCtxGetCurrent)(&current) && current == primary);
  CHECK(cuCtxGetDevice(nullptr) == CUDA_ERROR_INVALID_VALUE && cudaGetLastError() == cudaSuccess);
}

static void a_lookup_minds_the_version_and_the_default_stream() {
  CHECK(!look_up("cuNoSuchCall") && !look_up("cuMemcpyHto"));
  CHECK(look_up("cuCtxSynchronize") != look_up("cuCtxSynchronize", 13000));
  CHECK(look_up("cuStreamQuery") != look_up("cuStreamQuery", 12040, cudaEnablePerThreadDefaultStream));
}

static void memory_is_copied_and_filled() {
  const ints values = {1, 2, 3, 4};
  ints back(4);
  const CUdeviceptr first = (CUdeviceptr)device_zeros<int>(4), second = (CUdeviceptr)device_zeros<int>(4);
  OK(cuMemcpyHtoD(first, values.data(), 16));
  OK(cuMemsetD32(first + 4, 70000, 1));
  OK(cuMemcpyDtoDAsync(second, first, 16, stream));
  OK(cuMemsetD16Async(second + 8, 1, 2, stream));
  OK(cuMemcpyDtoH(back.data(), second, 16));
  CHECK(back == ints({1, 70000, 0x10001, 4}));
  CHECK(cuMemsetD32(first + 1, 0, 1) == CUDA_ERROR_INVALID_VALUE);
}

static void kernels_are_launched_in_every_way() {
  struct {
    int *cell, digit;
  } packed = {device_zeros<int>(1), 1};
  size_t size = sizeof(int *) + sizeof(int);
  void *arguments[] = {&packed.cell, &packed.digit};
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(function_of(append), 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  packed.digit = 2;
  OK(cuLaunchKernel(function_of(append), 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
  packed.digit = 3;
  const CUlaunchConfig driver_config = {1, 1, 1, 1, 1, 1, 0, stream};
  OK(cuLaunchKernelEx(&driver_config, function_of(append), arguments, nullptr));
  const cudaLaunchConfig_t config = {1, 1, 0, stream};
  OK(cudaLaunchKernelEx(&config, append, packed.cell, 4));
  CHECK(fetch(packed.cell, 1)[0] == 1234);
}

static void the_blocks_of_a_cooperative_grid_meet() {
  int *cells = device_copy<int>({1, 2, 3, 4});
  void *arguments[] = {&cells};
  OK(cudaLaunchCooperativeKernel(rotate, BLOCKS, THREADS, arguments));
  CHECK(fetch(cells, BLOCKS) == ints({3, 4, 1, 2}));
  OK(cuLaunchCooperativeKernel(function_of(rotate), BLOCKS, 1, 1, THREADS, 1, 1, 0, stream, arguments));
  CHECK(fetch(cells, BLOCKS) == ints({1, 2, 3, 4}));
  cudaLaunchAttribute cooperative = {cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t config = {BLOCKS, THREADS, 0, stream, &cooperative, 1};
  OK(cudaLaunchKernelEx(&config, rotate, cells));
  CHECK(fetch(cells, BLOCKS) == ints({3, 4, 1, 2}));
  FAILS(cudaLaunchCooperativeKernel(rotate, 1 << 20, THREADS, arguments), cudaErrorCooperativeLaunchTooLarge);
}

static void nothing(void *) {}

static void check_node(CUgraphNode node, int *cell, int *pinned) {
  CUgraphNodeType type;
  CUDA_KERNEL_NODE_PARAMS kernel;
  CUkernelNodeAttrValue value;
  CUDA_MEMCPY3D copy;
  CUDA_MEMSET_NODE_PARAMS fill;
  CUDA_HOST_NODE_PARAMS host;
  OK(LOOKED_UP(cuGraphNodeGetType)(node, &type));
  if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
    OK(LOOKED_UP(cuGraphKernelNodeGetParams)(node, &kernel));
    CHECK(kernel.func == function_of(append) && *(int **)kernel.kernelParams[0] == cell);
    OK(LOOKED_UP(cuGraphKernelNodeGetAttribute)(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
    CHECK(!value.cooperative);
    OK(cuGraphKernelNodeGetAttribute(node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE, &value));
    CHECK(!value.deviceUpdatableKernelNode.deviceUpdatable);
  } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    OK(LOOKED_UP(cuGraphMemcpyNodeGetParams)(node, &copy));
    CHECK(copy.srcDevice == (CUdeviceptr)cell && copy.dstHost == pinned && copy.WidthInBytes == sizeof(int));
  } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
    OK(LOOKED_UP(cuGraphMemsetNodeGetParams)(node, &fill));
    CHECK(fill.dst == (CUdeviceptr)cell && fill.width * fill.elementSize == sizeof(int));
  } else {
    OK(LOOKED_UP(cuGraphHostNodeGetParams)(node, &host));
    CHECK(host.fn == nothing && host.userData == pinned);
  }
}

static void a_graph_is_walked_and_launched() {
  int *cell = device_copy<int>({9}), *pinned;
  CUgraph captured, outer, child;
  CUgraphNode nested, nodes[5];
  CUgraphExec exec;
  size_t count = 5;
  OK(cuMemAllocHost((void **)&pinned, sizeof(int)));
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cudaMemsetAsync(cell, 0, sizeof(int), stream));
  append<<<1, 1, 0, stream>>>(cell, 5);
  OK(cudaMemcpyAsync(pinned, cell, sizeof(int), cudaMemcpyDeviceToHost, stream));
  OK(cuLaunchHostFunc(stream, nothing, pinned));
  OK(cuStreamEndCapture(stream, &captured));
  OK(cuGraphCreate(&outer, 0));
  OK(cuGraphAddChildGraphNode(&nested, outer, nullptr, 0, captured));
  OK(LOOKED_UP(cuGraphChildGraphNodeGetGraph)(nested, &child));
  OK(LOOKED_UP(cuGraphGetNodes)(child, nodes, &count));
  CHECK(count == 4 && !nodes[4]);
  for (size_t i = 0; i < count; i++) check_node(nodes[i], cell, pinned);
  OK(cuGraphInstantiate(&exec, outer, 0));
  OK(cuGraphLaunch(exec, stream));
  while (LOOKED_UP(cuStreamQuery)(stream) == CUDA_ERROR_NOT_READY) continue;
  CHECK(*pinned == 5);
}

static void a_callback_has_its_own_thread_and_may_not_call_cuda() {
  static std::thread::id thread;
  static cudaError_t freed;
  static CUresult queried;
  const auto callback = [](void *pointer) {
    thread = std::this_thread::get_id();
    freed = cudaFree(pointer);
    CUcontext context;
    queried = cuCtxGetCurrent(&context);
  };
  OK(cudaLaunchHostFunc(stream, callback, nullptr));
  OK(cuStreamSynchronize(stream));
  CHECK(thread != std::this_thread::get_id() && cudaGetLastError() == cudaSuccess);
  CHECK(freed == cudaErrorNotPermitted && queried == CUDA_ERROR_NOT_PERMITTED);
}

int main() {
  a_thread_has_a_stack_of_contexts();
  OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  a_lookup_minds_the_version_and_the_default_stream();
  memory_is_copied_and_filled();
  kernels_are_launched_in_every_way();
  the_blocks_of_a_cooperative_grid_meet();
  a_graph_is_walked_and_launched();
  a_callback_has_its_own_thread_and_may_not_call_cuda();
  puts("ok");
}
