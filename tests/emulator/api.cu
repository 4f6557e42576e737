// Copies of every shape, pointer attributes, events, callbacks and the errors of misuse.
#include "check.h"
#include <cstring>
#include <thread>

__global__ void touch(int *cell) {
  if (cell) *cell = 1;
}

static void boxes_are_copied_and_filled() {
  char host[4][3][5], back[4][3][5] = {};
  for (size_t i = 0; i < sizeof host; i++) ((char *)host)[i] = (char)i;
  cudaPitchedPtr device;
  OK(cudaMalloc3D(&device, make_cudaExtent(5, 3, 4)));
  OK(cudaMemset3D(device, 99, make_cudaExtent(5, 3, 4)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 5, 5, 3);
  copy.srcPos = make_cudaPos(1, 1, 1);
  copy.dstPtr = device;
  copy.dstPos = make_cudaPos(2, 0, 2);
  copy.extent = make_cudaExtent(3, 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3DAsync(&copy));
  OK(cudaMemset2D(device.ptr, device.pitch, 77, 2, 2));
  OK(cudaMemcpy2D(back, 5, device.ptr, device.pitch, 5, 12, cudaMemcpyDeviceToHost));
  CHECK(back[2][0][2] == host[1][1][1] && back[3][1][4] == host[2][2][3] && back[3][2][4] == 99);
  CHECK(back[0][1][1] == 77 && back[0][1][2] == 99 && back[0][2][0] == 99);
  FAILS(cudaMemcpy2D(back, 4, device.ptr, device.pitch, 5, 2, cudaMemcpyDeviceToHost),
        cudaErrorInvalidPitchValue);
  OK(cudaFree(device.ptr));
}

static void batches_are_copied(cudaStream_t stream) {
  int *from = device_copy<int>({1, 2}), *to = device_zeros<int>(2);
  void *targets[] = {to, to + 1};
  const void *sources[] = {from + 1, from};
  size_t sizes[] = {sizeof(int), sizeof(int)}, first = 0;
  cudaMemcpyAttributes attributes = {};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  OK(cudaMemcpyBatchAsync(targets, sources, sizes, 2, &attributes, &first, 1, stream));
  CHECK(fetch(to, 2) == std::vector<int>({2, 1}));
}

static cudaMemoryType type_of(const void *pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

static void pointers_are_told_apart() {
  std::vector<int> pageable(4096);
  int *device = device_zeros<int>(4), *pinned, *alias;
  OK(cudaMallocHost(&pinned, 16));
  CHECK(type_of(device + 3) == cudaMemoryTypeDevice && type_of(pinned + 1) == cudaMemoryTypeHost);
  CHECK(type_of(pageable.data()) == cudaMemoryTypeUnregistered);
  OK(cudaHostRegister(pageable.data(), 8192, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&alias, pageable.data(), 0));
  touch<<<1, 1>>>(alias);
  OK(cudaDeviceSynchronize());
  CHECK(pageable[0] == 1);
  OK(cudaHostUnregister(pageable.data()));
  OK(cudaFreeHost(pinned));
}

static void callbacks_and_events_keep_their_places(cudaStream_t stream) {
  cudaEvent_t start, end;
  float milliseconds;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, stream));
  OK(cudaLaunchHostFunc(
      stream, [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, nullptr));
  OK(cudaEventRecord(end, stream));
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds > 10);
}

static void misuse_is_reported() {
  int local, *device = device_zeros<int>(1);
  void *huge;
  FAILS(cudaGetDeviceCount(nullptr), cudaErrorInvalidValue);
  FAILS(cudaSetDevice(99), cudaErrorInvalidDevice);
  FAILS(cudaFree(&local), cudaErrorInvalidValue);
  FAILS(cudaMalloc(&huge, (size_t)1 << 50), cudaErrorMemoryAllocation);
  FAILS(cudaMemset(device, 0, 1 << 30), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(&local, &local, sizeof local), cudaErrorInvalidSymbol);
  touch<<<1, 1025>>>(nullptr);
  std::thread([] { OK(cudaGetLastError()); }).join();
  CHECK(cudaGetLastError() != cudaSuccess);
  touch<<<0, 1>>>(nullptr);
  CHECK(cudaGetLastError() != cudaSuccess);
  touch<<<1, 1, 64 << 10>>>(nullptr);
  CHECK(cudaGetLastError() != cudaSuccess);
  OK(cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
  touch<<<1, 1, 64 << 10>>>(nullptr);
  OK(cudaGetLastError());
  CHECK(strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady") == 0);
}

int main() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  boxes_are_copied_and_filled();
  batches_are_copied(stream);
  pointers_are_told_apart();
  callbacks_and_events_keep_their_places(stream);
  misuse_is_reported();
  OK(cudaDeviceSynchronize());
  puts("ok");
}
