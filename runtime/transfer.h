// Moves bytes between the two memories. CUDA takes an arena address for the device's copy whichever
// way it is asked to copy, so everything passes through pinned bounce buffers, on streams of the
// runtime's own. Pieces are gathered with transfer_add, and then moved together.
#ifndef ADSM_TRANSFER_H
#define ADSM_TRANSFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum direction { TO_DEVICE, TO_HOST, DIRECTION_COUNT };

// `host` is usually the same address as `device`.
void transfer_add(uintptr_t device, void *host, size_t size);

// For pieces of one object, none larger than a block. Those that are evenly spaced go as one 2-D copy.
void transfer_add_row(uintptr_t device, void *host, size_t size);

// Moves the gathered pieces, and returns once they have arrived. The second fetches them, and is not counted.
void transfer_run(enum direction direction);
void transfer_inspect(void);

// Begins to move them to the host on other threads. transfer_finish must come before any other call.
// It only waits, since a stream's callback may be the one to call it, and must not call CUDA.
void transfer_start_to_host(void);
void transfer_finish(void);

// Clears device memory.
bool transfer_zero(uintptr_t device, size_t size);

// Gives back the streams and buffers, ahead of a device reset.
void transfer_close(void);

#endif
