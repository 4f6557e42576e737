#include "transfer.h"

#include "memory.h"
#include "queue.h"

#include <stdlib.h>

struct transfer {
  struct work work;
  struct layout to, from; // a fill has no source
  struct cudaExtent extent;
  int value;
  char staged[]; // a pageable source, as it was at the call
};

static char *row_at(struct layout layout, size_t y, size_t z) {
  return (char *)layout.start + y * layout.row + z * layout.slice;
}

static void copy_box(struct layout to, struct layout from, struct cudaExtent extent) {
  const struct emu_window window = memory_window();
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++)
      memmove(emu_locate(window, (uintptr_t)row_at(to, y, z)),
              emu_locate(window, (uintptr_t)row_at(from, y, z)), extent.width);
}

static cudaError_t run_copy(struct work *work, cudaError_t fault) {
  const struct transfer *copy = (struct transfer *)work;
  if (!fault) copy_box(copy->to, copy->from, copy->extent);
  return fault;
}

static cudaError_t run_fill(struct work *work, cudaError_t fault) {
  const struct transfer *fill = (struct transfer *)work;
  for (size_t z = 0; !fault && z < fill->extent.depth; z++)
    for (size_t y = 0; y < fill->extent.height; y++)
      memory_fill(row_at(fill->to, y, z), fill->value, fill->extent.width);
  return fault;
}

static bool is_empty(struct cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

static enum memory_kind classify(struct layout layout, struct cudaExtent extent) {
  return memory_classify(layout.start,
                         (extent.depth - 1) * layout.slice + (extent.height - 1) * layout.row + extent.width);
}

static bool is_host(enum memory_kind kind) { return !memory_on_device(kind) && kind != MEMORY_MANAGED; }

// The addresses decide where the bytes are. The kind can only be wrong, by calling pageable memory the
// device's.
static bool is_possible(enum memory_kind to, enum memory_kind from, enum cudaMemcpyKind kind) {
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  return to != MEMORY_INVALID && from != MEMORY_INVALID && !(to_device && to == MEMORY_PAGEABLE) &&
         !(from_device && from == MEMORY_PAGEABLE);
}

static bool copy_waits(enum memory_kind to, enum memory_kind from, enum transfer_form form) {
  if (form == TRANSFER_SYNC) return !memory_on_device(to) || !memory_on_device(from);
  const bool is_mapping = to == MEMORY_MAPPED_HOST || from == MEMORY_MAPPED_HOST;
  return to == MEMORY_PAGEABLE || (is_host(to) && is_host(from) && !is_mapping);
}

cudaError_t transfer_copy(struct layout to, struct layout from, struct cudaExtent extent,
                          enum cudaMemcpyKind kind, cudaStream_t stream, enum transfer_form form) {
  if ((unsigned)kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (is_empty(extent)) return cudaSuccess;
  if (extent.width > to.row || extent.width > from.row) return cudaErrorInvalidPitchValue;
  const enum memory_kind to_kind = classify(to, extent), from_kind = classify(from, extent);
  if (!is_possible(to_kind, from_kind, kind)) return cudaErrorInvalidValue;
  const bool waits = copy_waits(to_kind, from_kind, form), stages = !waits && from_kind == MEMORY_PAGEABLE;

  struct transfer *copy = malloc(sizeof *copy + (stages ? extent.width * extent.height * extent.depth : 0));
  if (!copy) return cudaErrorMemoryAllocation;
  *copy = (struct transfer){{.run = run_copy}, to, from, extent, 0};
  if (stages) {
    copy->from = (struct layout){copy->staged, extent.width, extent.width * extent.height};
    copy_box(copy->from, from, extent);
  }
  return (waits ? queue_submit_and_wait : queue_submit)(stream, &copy->work);
}

cudaError_t transfer_fill(struct layout to, int value, struct cudaExtent extent, cudaStream_t stream,
                          enum transfer_form form) {
  if (is_empty(extent)) return cudaSuccess;
  const enum memory_kind kind = classify(to, extent);
  if (extent.width > to.row || kind == MEMORY_INVALID || kind == MEMORY_PAGEABLE)
    return cudaErrorInvalidValue;
  struct transfer *fill = malloc(sizeof *fill);
  if (!fill) return cudaErrorMemoryAllocation;
  *fill = (struct transfer){.work.run = run_fill, .to = to, .extent = extent, .value = value};
  const bool waits = form == TRANSFER_SYNC && !memory_on_device(kind);
  return (waits ? queue_submit_and_wait : queue_submit)(stream, &fill->work);
}

cudaError_t transfer_copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                                cudaStream_t stream, enum transfer_form form) {
  return transfer_copy((struct layout){to, size, size}, (struct layout){from, size, size},
                       (struct cudaExtent){size, 1, 1}, kind, stream, form);
}

cudaError_t transfer_fill_bytes(void *to, int value, size_t size, cudaStream_t stream,
                                enum transfer_form form) {
  return transfer_fill((struct layout){to, size, size}, value, (struct cudaExtent){size, 1, 1}, stream, form);
}
