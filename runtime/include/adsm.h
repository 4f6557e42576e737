/* One pointer for the CPU and the GPU. adsm(3) is the manual. */
#ifndef ADSM_H
#define ADSM_H

#include <cuda_runtime_api.h>
#include <stddef.h>

#include "adsm/access.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Allocates zeroed memory that host code and kernels both use through *pointer. */
ADSM_API cudaError_t adsmMalloc(void **pointer, size_t size);

/* Waits for the device and frees shared memory. Any other pointer but NULL is an error. */
ADSM_API cudaError_t adsmFree(void *pointer);

/* Waits for the device and returns its error, if any. No data moves. */
ADSM_API cudaError_t adsmSync(void);

#ifdef __cplusplus
}

extern "C++" {
template <class T> inline cudaError_t adsmMalloc(T **pointer, size_t size) {
  return adsmMalloc(static_cast<void **>(static_cast<void *>(pointer)), size);
}

#if __cplusplus >= 201103L
#include "adsm/inserted.h"

#include "adsm/allocator.h"
#endif
}
#endif

#endif
