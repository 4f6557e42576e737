// Shared objects of both kinds, in the arena and born mapped, as the hooks see them. Call these
// without the lock.
#ifndef ADSM_MEMORY_H
#define ADSM_MEMORY_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

// Whether the address is the runtime's to answer for, even if its object has been freed.
bool memory_is_shared(const void *address);

// Makes cudaErrorInvalidValue the thread's last error, as a failed CUDA call would, and returns it.
cudaError_t memory_invalid_value(void);

// Frees every object and everything that the runtime has of CUDA's.
void memory_reset(void);

#endif
