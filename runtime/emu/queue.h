// Streams and events, run as late as CUDA allows.
//
// Work waits in its stream until something waits for it; the waiting thread then runs that work, what it
// depends on, and nothing else. Work that is asked after twice, or left for half a second, gets a helper
// thread instead. A null stream handle means the legacy stream here. Nothing here records a last error.
#ifndef EMU_QUEUE_H
#define EMU_QUEUE_H

#include "api.h"

// The point in a stream at which `count` pieces of work are complete.
struct mark {
  struct CUstream_st *stream;
  uint64_t count;
};

// The first member of a block from malloc, which the queue frees. `fault` is the error of a kernel that
// failed earlier; an error that `run` returns becomes the fault, until the device is reset.
struct work {
  cudaError_t (*run)(struct work *work, cudaError_t fault);
  struct mark after;
  struct work *next;
};

// NULL stands for work that could not be allocated.
cudaError_t queue_submit(cudaStream_t handle, struct work *work);
cudaError_t queue_submit_and_wait(cudaStream_t handle, struct work *work);
cudaError_t queue_wait_for_all(void);
// Finishes all work, destroys streams and events, and forgets the fault.
void queue_reset(void);

struct stream_traits {
  unsigned flags;
  int priority;
  unsigned long long id;
};

cudaError_t stream_create(cudaStream_t *handle, unsigned flags, int priority);
cudaError_t stream_destroy(cudaStream_t handle);
cudaError_t stream_describe(cudaStream_t handle, struct stream_traits *traits);
cudaError_t stream_wait(cudaStream_t handle);
cudaError_t stream_query(cudaStream_t handle);
cudaError_t stream_follow(cudaStream_t handle, cudaEvent_t event);

cudaError_t event_create(cudaEvent_t *event, unsigned flags);
cudaError_t event_destroy(cudaEvent_t event);
cudaError_t event_record(cudaEvent_t event, cudaStream_t handle);
cudaError_t event_wait(cudaEvent_t event);
cudaError_t event_query(cudaEvent_t event);
cudaError_t event_elapsed(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

#endif
