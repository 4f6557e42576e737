// A kernel that fails leaves an error that lasts until the device is reset.
#include "../check.h"
#include <cassert>

__global__ void insist(int limit) {
  __syncthreads();
  assert(threadIdx.x < limit);
}

__global__ void give_up() { __trap(); }

__global__ void diverge() {
  if (threadIdx.x % 2)
    __syncthreads();
  else
    __syncwarp();
}

static void expect_fault(cudaError_t error) {
  CHECK(cudaDeviceSynchronize() == error);
  insist<<<1, 1>>>(1);
  CHECK(cudaStreamSynchronize(0) == error);
  OK(cudaDeviceReset());
  insist<<<2, 64>>>(64);
  OK(cudaDeviceSynchronize());
}

int main() {
  insist<<<2, 64>>>(40);
  expect_fault(cudaErrorAssert);
  give_up<<<1, 1>>>();
  expect_fault(cudaErrorLaunchFailure);
  diverge<<<1, 64>>>();
  expect_fault(cudaErrorLaunchFailure);
  puts("ok");
}
