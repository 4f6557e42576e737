// The runtime API for allocating memory and asking about it.
#include "memory.h"
#include "modules.h"
#include "queue.h"

#include <stdlib.h>

enum { FREED_BY_CUDA_FREE = 1 << MEMORY_DEVICE | 1 << MEMORY_MANAGED };

cudaError_t cudaMalloc(void **pointer, size_t size) {
  return error_record(memory_allocate(pointer, size, MEMORY_DEVICE, 0));
}

API_TWINS(cudaMallocAsync, _ptsz, (void **pointer, size_t size, cudaStream_t stream),
          ((void)stream, memory_allocate(pointer, size, MEMORY_DEVICE, 0)));

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
  if (!size || (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost))
    return error_record(cudaErrorInvalidValue);
  return error_record(memory_allocate(pointer, size, MEMORY_MANAGED, 0));
}

static cudaError_t allocate_rows(void **pointer, size_t *pitch, struct cudaExtent extent) {
  size_t size = 0;
  if (!pitch) return cudaErrorInvalidValue;
  *pitch = round_up(extent.width, MEMORY_ALIGNMENT);
  if (*pitch < extent.width || __builtin_mul_overflow(*pitch, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size))
    return cudaErrorMemoryAllocation;
  return memory_allocate(pointer, size, MEMORY_DEVICE, 0);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return error_record(allocate_rows(pointer, pitch, (struct cudaExtent){width, height, 1}));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitched, struct cudaExtent extent) {
  if (!pitched) return error_record(cudaErrorInvalidValue);
  *pitched = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
  return error_record(allocate_rows(&pitched->ptr, &pitched->pitch, extent));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
  if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
    return error_record(cudaErrorInvalidValue);
  return error_record(memory_allocate(pointer, size, MEMORY_PINNED, flags));
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
  return error_record(memory_allocate(pointer, size, MEMORY_PINNED, 0));
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags) {
  return error_record(flags >= MEMORY_PERMANENT ? cudaErrorInvalidValue
                                                : memory_register(pointer, size, flags));
}

// Queued work may still use the memory, so it runs first.
static cudaError_t release_when_idle(void *pointer, unsigned kinds) {
  if (!pointer) return cudaSuccess;
  if (!(kinds >> memory_classify(pointer, 1) & 1)) return cudaErrorInvalidValue;
  const cudaError_t error = queue_wait_for_all();
  return error ? error : memory_release(pointer, kinds);
}

cudaError_t cudaFree(void *pointer) { return error_record(release_when_idle(pointer, FREED_BY_CUDA_FREE)); }
cudaError_t cudaFreeHost(void *pointer) {
  return error_record(release_when_idle(pointer, 1 << MEMORY_PINNED));
}

cudaError_t cudaHostUnregister(void *pointer) {
  if (memory_classify(pointer, 1) == MEMORY_PAGEABLE) return error_record(cudaErrorHostMemoryNotRegistered);
  return error_record(pointer ? release_when_idle(pointer, 1 << MEMORY_REGISTERED) : cudaErrorInvalidValue);
}

struct late_free {
  struct work work;
  void *pointer;
};

static cudaError_t run_free(struct work *work, cudaError_t fault) {
  memory_release(((struct late_free *)work)->pointer, FREED_BY_CUDA_FREE);
  return fault;
}

static cudaError_t free_in_order(void *pointer, cudaStream_t stream) {
  if (!pointer) return cudaSuccess;
  if (memory_classify(pointer, 1) != MEMORY_DEVICE) return cudaErrorInvalidValue;
  struct late_free *late = malloc(sizeof *late);
  if (late) *late = (struct late_free){{.run = run_free}, pointer};
  return queue_submit(stream, (struct work *)late);
}

API_TWINS(cudaFreeAsync, _ptsz, (void *pointer, cudaStream_t stream), free_in_order(pointer, ON(stream)));

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  if (available) *available = memory_available();
  if (total) *total = MEMORY_CAPACITY;
  return cudaSuccess;
}

static enum cudaMemoryType type_of(const void *pointer) {
  static const enum cudaMemoryType types[MEMORY_INVALID + 1] = {
      [MEMORY_DEVICE] = cudaMemoryTypeDevice,    [MEMORY_MAPPED_DEVICE] = cudaMemoryTypeDevice,
      [MEMORY_PINNED] = cudaMemoryTypeHost,      [MEMORY_REGISTERED] = cudaMemoryTypeHost,
      [MEMORY_MAPPED_HOST] = cudaMemoryTypeHost, [MEMORY_MANAGED] = cudaMemoryTypeManaged,
  };
  return types[memory_classify(pointer, 1)];
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer) {
  if (!attributes) return error_record(cudaErrorInvalidValue);
  const enum cudaMemoryType type = type_of(pointer);
  const bool known = type != cudaMemoryTypeUnregistered;
  *attributes = (struct cudaPointerAttributes){
      .type = type,
      .device = known ? 0 : cudaInvalidDeviceId,
      .devicePointer = known ? (void *)pointer : NULL,
      .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer,
  };
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
  const enum cudaMemoryType type = type_of(host);
  const bool reachable = type == cudaMemoryTypeHost || type == cudaMemoryTypeManaged;
  return error_record(reachable && !flags ? ANSWER(device, host) : cudaErrorInvalidValue);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *host) {
  if (type_of(host) != cudaMemoryTypeHost) return error_record(cudaErrorInvalidValue);
  return error_record(ANSWER(flags, memory_flags(host) | cudaHostAllocMapped));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  const struct emu_variable *variable = modules_find_variable(symbol);
  return error_record(variable ? ANSWER(pointer, (void *)variable->address) : cudaErrorInvalidSymbol);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  const struct emu_variable *variable = modules_find_variable(symbol);
  return error_record(variable ? ANSWER(size, variable->size) : cudaErrorInvalidSymbol);
}

// Managed memory is plain host memory here, so a hint about it has only to be valid.
static cudaError_t accept_hint(const void *pointer, size_t size, struct cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice && location.id != 0) return cudaErrorInvalidDevice;
  return memory_classify(pointer, size) == MEMORY_MANAGED ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
  (void)advice;
  return error_record(accept_hint(pointer, size, location));
}

API_TWINS(cudaMemPrefetchAsync, _ptsz,
          (const void *pointer, size_t size, struct cudaMemLocation location, unsigned flags,
           cudaStream_t stream),
          ((void)stream, flags ? cudaErrorInvalidValue : accept_hint(pointer, size, location)));
API_TWINS(cudaStreamAttachMemAsync, _ptsz, (cudaStream_t stream, void *pointer, size_t size, unsigned flags),
          ((void)stream, (void)flags, accept_hint(pointer, size, (struct cudaMemLocation){0})));
