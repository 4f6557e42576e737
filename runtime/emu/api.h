// The toolkit's declarations, which are all that the library exports, and the habits of CUDA's entry points.
//
// Locks: the one in modules.c may be held while the one in memory.c is taken, and the one in queue.c while
// the one in services.c is. No others nest, and none is held while a kernel or a callback runs.
#ifndef EMU_API_H
#define EMU_API_H

#pragma GCC visibility push(default)
#include <cuda.h>
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include "include/adsm/emu_abi.h"

#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))

// Makes a failure this thread's last error, and returns it.
cudaError_t error_record(cudaError_t error);

// Defines an entry point and its twin for programs built with per-thread default streams. `call` is the
// body of both; in it, DEFAULT_STREAM is the stream that a null handle means, and ON resolves a handle.
#define API_TWINS(name, suffix, parameters, call)                                                            \
  EXPORT __typeof__(name) name##suffix;                                                                      \
  cudaError_t name parameters {                                                                              \
    enum { PER_THREAD = false };                                                                             \
    return error_record(call);                                                                               \
  }                                                                                                          \
  cudaError_t name##suffix parameters {                                                                      \
    enum { PER_THREAD = true };                                                                              \
    return error_record(call);                                                                               \
  }                                                                                                          \
  _Static_assert(true, "takes the semicolon")
#define DEFAULT_STREAM (PER_THREAD ? cudaStreamPerThread : cudaStreamLegacy)
#define ON(stream) ((stream) ? (stream) : DEFAULT_STREAM)

static inline cudaError_t answer_copy(void *to, const void *value, size_t size) {
  if (!to) return cudaErrorInvalidValue;
  memcpy(to, value, size);
  return cudaSuccess;
}

// Stores the answer to a query, unless the caller gave no place for it.
#define ANSWER(to, value) answer_copy(to, &(__typeof__(*(to))){value}, sizeof(__typeof__(*(to))))

static inline size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

#endif
