// As much CUDA as the two-buffer programs use, for a host compiler alone. The device's buffers are blocks of
// their own, and all work is done at once, which is one of the schedules that a GPU may choose.
#include <stdlib.h>
#include <string.h>

#define __global__
#define __device__

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum { cudaHostAllocDefault };
typedef int cudaStream_t, cudaEvent_t;

inline struct Index {
  unsigned x;
} threadIdx, blockIdx, blockDim, gridDim;

// A launch becomes `for (Grid grid(blocks, threads); grid.next();) kernel(arguments);`.
struct Grid {
  unsigned started = 0;
  Grid(unsigned blocks, unsigned threads, int = 0, cudaStream_t = 0) {
    gridDim.x = blocks, blockDim.x = threads;
  }
  bool next() {
    blockIdx.x = started / blockDim.x, threadIdx.x = started % blockDim.x;
    return started++ < gridDim.x * blockDim.x;
  }
};

template <class T> static cudaError_t cudaMalloc(T **pointer, size_t size, int = 0) {
  *pointer = static_cast<T *>(malloc(size));
  return cudaSuccess;
}

static cudaError_t cudaFree(void *pointer) { return free(pointer), cudaSuccess; }

static cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind, cudaStream_t = 0) {
  return memcpy(to, from, size), cudaSuccess;
}

static cudaError_t cudaMemset(void *to, int byte, size_t size, cudaStream_t = 0) {
  return memset(to, byte, size), cudaSuccess;
}

static const char *cudaGetErrorString(cudaError_t) { return "no error"; }
static cudaError_t nothing_to_do(...) { return cudaSuccess; }

#define cudaMallocHost cudaMalloc
#define cudaHostAlloc cudaMalloc
#define cudaFreeHost cudaFree
#define cudaMemcpyAsync cudaMemcpy
#define cudaMemsetAsync cudaMemset
#define cudaGetLastError nothing_to_do
#define cudaDeviceSynchronize nothing_to_do
#define cudaStreamCreate nothing_to_do
#define cudaStreamSynchronize nothing_to_do
#define cudaStreamDestroy nothing_to_do
#define cudaEventCreate(event) (*(event) = 0)
#define cudaEventRecord nothing_to_do
#define cudaEventSynchronize nothing_to_do
#define cudaEventDestroy nothing_to_do
