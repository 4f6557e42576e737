// Copies and fills of a box of bytes, and CUDA's rules for which of them make the caller wait.
#ifndef EMU_TRANSFER_H
#define EMU_TRANSFER_H

#include "api.h"

// Where a box starts, and how many bytes lie between its rows and between its slices.
struct layout {
  const void *start;
  size_t row, slice;
};

// Which form of the call the program used. Either may end up waiting, or not.
enum transfer_form { TRANSFER_SYNC, TRANSFER_ASYNC };

cudaError_t transfer_copy(struct layout to, struct layout from, struct cudaExtent extent,
                          enum cudaMemcpyKind kind, cudaStream_t stream, enum transfer_form form);
cudaError_t transfer_fill(struct layout to, int value, struct cudaExtent extent, cudaStream_t stream,
                          enum transfer_form form);

cudaError_t transfer_copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                                cudaStream_t stream, enum transfer_form form);
cudaError_t transfer_fill_bytes(void *to, int value, size_t size, cudaStream_t stream,
                                enum transfer_form form);

#endif
