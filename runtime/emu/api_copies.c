// The runtime API's many forms of cudaMemcpy and cudaMemset, each brought to the one form of transfer.h.
#include "modules.h"
#include "transfer.h"

#define SYNC DEFAULT_STREAM, TRANSFER_SYNC
#define ASYNC(stream) ON(stream), TRANSFER_ASYNC

typedef enum cudaMemcpyKind direction;

API_TWINS(cudaMemcpy, _ptds, (void *to, const void *from, size_t size, direction kind),
          transfer_copy_bytes(to, from, size, kind, SYNC));
API_TWINS(cudaMemcpyAsync, _ptsz,
          (void *to, const void *from, size_t size, direction kind, cudaStream_t stream),
          transfer_copy_bytes(to, from, size, kind, ASYNC(stream)));

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
  if (to_device || from_device) return error_record(cudaErrorInvalidDevice);
  return error_record(transfer_copy_bytes(to, from, size, cudaMemcpyDeviceToDevice, NULL, TRANSFER_SYNC));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                cudaStream_t stream) {
  if (to_device || from_device) return error_record(cudaErrorInvalidDevice);
  return error_record(transfer_copy_bytes(to, from, size, cudaMemcpyDeviceToDevice, stream, TRANSFER_ASYNC));
}

static cudaError_t copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                           size_t height, direction kind, cudaStream_t stream, enum transfer_form form) {
  return transfer_copy((struct layout){to, to_pitch, 0}, (struct layout){from, from_pitch, 0},
                       (struct cudaExtent){width, height, 1}, kind, stream, form);
}

API_TWINS(cudaMemcpy2D, _ptds,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
           direction kind),
          copy_2d(to, to_pitch, from, from_pitch, width, height, kind, SYNC));
API_TWINS(cudaMemcpy2DAsync, _ptsz,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
           direction kind, cudaStream_t stream),
          copy_2d(to, to_pitch, from, from_pitch, width, height, kind, ASYNC(stream)));

static struct layout layout_at(struct cudaPitchedPtr base, struct cudaPos position) {
  const size_t slice = base.pitch * base.ysize;
  const uintptr_t start = (uintptr_t)base.ptr + position.z * slice + position.y * base.pitch + position.x;
  return (struct layout){(void *)start, base.pitch, slice};
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *copy, cudaStream_t stream,
                           enum transfer_form form) {
  if (!copy) return cudaErrorInvalidValue;
  if (copy->srcArray || copy->dstArray) return cudaErrorNotSupported;
  return transfer_copy(layout_at(copy->dstPtr, copy->dstPos), layout_at(copy->srcPtr, copy->srcPos),
                       copy->extent, copy->kind, stream, form);
}

static cudaError_t copy_3d_peer(const struct cudaMemcpy3DPeerParms *peer, cudaStream_t stream,
                                enum transfer_form form) {
  if (!peer) return cudaErrorInvalidValue;
  if (peer->srcDevice || peer->dstDevice) return cudaErrorInvalidDevice;
  const struct cudaMemcpy3DParms copy = {
      peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
      peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
  return copy_3d(&copy, stream, form);
}

API_TWINS(cudaMemcpy3D, _ptds, (const struct cudaMemcpy3DParms *copy), copy_3d(copy, SYNC));
API_TWINS(cudaMemcpy3DAsync, _ptsz, (const struct cudaMemcpy3DParms *copy, cudaStream_t stream),
          copy_3d(copy, ASYNC(stream)));
API_TWINS(cudaMemcpy3DPeer, _ptds, (const struct cudaMemcpy3DPeerParms *copy), copy_3d_peer(copy, SYNC));
API_TWINS(cudaMemcpy3DPeerAsync, _ptsz, (const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream),
          copy_3d_peer(copy, ASYNC(stream)));

// Attribute `a` covers the copies from firsts[a] up to the next attribute's first.
static cudaError_t copy_batch(void *const *to, const void *const *from, const size_t *sizes, size_t count,
                              const struct cudaMemcpyAttributes *attributes, const size_t *firsts,
                              size_t attribute_count, cudaStream_t stream) {
  if (!to || !from || !sizes || !count || !attributes || !firsts || !attribute_count ||
      stream == cudaStreamLegacy)
    return cudaErrorInvalidValue;
  cudaError_t error = cudaSuccess;
  for (size_t i = 0, a = 0; i < count && !error; i++) {
    while (a + 1 < attribute_count && firsts[a + 1] <= i) a++;
    const bool reads_now = attributes[a].srcAccessOrder == cudaMemcpySrcAccessOrderDuringApiCall;
    error = transfer_copy_bytes(to[i], from[i], sizes[i], cudaMemcpyDefault, stream,
                                reads_now ? TRANSFER_SYNC : TRANSFER_ASYNC);
  }
  return error;
}

API_TWINS(cudaMemcpyBatchAsync, _ptsz,
          (void *const *to, const void *const *from, const size_t *sizes, size_t count,
           struct cudaMemcpyAttributes *attributes, size_t *firsts, size_t attribute_count,
           cudaStream_t stream),
          copy_batch(to, from, sizes, count, attributes, firsts, attribute_count, ON(stream)));

// `host_kind` is the one kind that names the host and still suits the side that the symbol is on.
static cudaError_t locate_in_symbol(void **at, const void *symbol, size_t size, size_t offset, direction kind,
                                    direction host_kind) {
  const struct emu_variable *variable = modules_find_variable(symbol);
  if (!variable) return cudaErrorInvalidSymbol;
  if (offset > variable->size || size > variable->size - offset) return cudaErrorInvalidValue;
  *at = (void *)(variable->address + offset);
  const bool suits = kind == host_kind || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
  return suits ? cudaSuccess : cudaErrorInvalidMemcpyDirection;
}

static cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                                  direction kind, cudaStream_t stream, enum transfer_form form) {
  void *to = NULL;
  const cudaError_t error = locate_in_symbol(&to, symbol, size, offset, kind, cudaMemcpyHostToDevice);
  return error ? error : transfer_copy_bytes(to, from, size, kind, stream, form);
}

static cudaError_t copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset, direction kind,
                                    cudaStream_t stream, enum transfer_form form) {
  void *from = NULL;
  const cudaError_t error = locate_in_symbol(&from, symbol, size, offset, kind, cudaMemcpyDeviceToHost);
  return error ? error : transfer_copy_bytes(to, from, size, kind, stream, form);
}

API_TWINS(cudaMemcpyToSymbol, _ptds,
          (const void *symbol, const void *from, size_t size, size_t offset, direction kind),
          copy_to_symbol(symbol, from, size, offset, kind, SYNC));
API_TWINS(cudaMemcpyToSymbolAsync, _ptsz,
          (const void *symbol, const void *from, size_t size, size_t offset, direction kind,
           cudaStream_t stream),
          copy_to_symbol(symbol, from, size, offset, kind, ASYNC(stream)));
API_TWINS(cudaMemcpyFromSymbol, _ptds,
          (void *to, const void *symbol, size_t size, size_t offset, direction kind),
          copy_from_symbol(to, symbol, size, offset, kind, SYNC));
API_TWINS(cudaMemcpyFromSymbolAsync, _ptsz,
          (void *to, const void *symbol, size_t size, size_t offset, direction kind, cudaStream_t stream),
          copy_from_symbol(to, symbol, size, offset, kind, ASYNC(stream)));

API_TWINS(cudaMemset, _ptds, (void *to, int value, size_t size), transfer_fill_bytes(to, value, size, SYNC));
API_TWINS(cudaMemsetAsync, _ptsz, (void *to, int value, size_t size, cudaStream_t stream),
          transfer_fill_bytes(to, value, size, ASYNC(stream)));
API_TWINS(cudaMemset2D, _ptds, (void *to, size_t pitch, int value, size_t width, size_t height),
          transfer_fill((struct layout){to, pitch, 0}, value, (struct cudaExtent){width, height, 1}, SYNC));
API_TWINS(cudaMemset2DAsync, _ptsz,
          (void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream),
          transfer_fill((struct layout){to, pitch, 0}, value, (struct cudaExtent){width, height, 1},
                        ASYNC(stream)));
API_TWINS(cudaMemset3D, _ptds, (struct cudaPitchedPtr to, int value, struct cudaExtent extent),
          transfer_fill(layout_at(to, (struct cudaPos){0}), value, extent, SYNC));
API_TWINS(cudaMemset3DAsync, _ptsz,
          (struct cudaPitchedPtr to, int value, struct cudaExtent extent, cudaStream_t stream),
          transfer_fill(layout_at(to, (struct cudaPos){0}), value, extent, ASYNC(stream)));
