// CUDA and adsm, or under ORACLE what stands in for them on one memory. There the launch configurations
// are cut out of the text, and a kernel is a function whose loop one thread runs from end to end.
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdlib.h>
#include <string.h>

#ifdef ORACLE
#define __global__
#define __device__
#define THREAD 0
#define THREADS 1
#define cudaMemcpy(to, from, size, kind) memcpy(to, from, size)
#define cudaMemset memset
#define cudaMallocManaged adsmMalloc
#define cudaFree free
#define adsmFree free
#define cudaDeviceSynchronize adsmSync

static inline int adsmSync(void) { return 0; }
static inline int adsmMalloc(void **pointer, size_t size) { return !(*pointer = calloc(1, size)); }

#ifdef __cplusplus
#include <memory>
namespace adsm {
using std::allocator;
}
#endif

#else
#include <adsm.h>
#ifdef FOR_GPU
// Should a hook ever be missed, CUDA's own managed memory would hide it.
#define cudaMallocManaged adsmMalloc
#endif
#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define THREADS ((int)(gridDim.x * blockDim.x))
#endif

#ifdef __CUDACC__
#define BOTH __host__ __device__
// Random code leaves things unused: a variable, the value of an expression, a value that was stored.
#pragma nv_diag_suppress 177, 174, 550
#else
#define BOTH
#endif

#endif
