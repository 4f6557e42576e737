// Runs a kernel on the calling thread, one block after another.
#ifndef EMU_GRID_H
#define EMU_GRID_H

#include "api.h"

struct grid {
  const struct emu_kernel *kernel;
  void *const *arguments;
  struct emu_index size, block_size;
  uint32_t dynamic_shared_bytes;
};

cudaError_t grid_run(const struct grid *grid);
// Ends the kernel from inside one of its threads.
_Noreturn void grid_fail(struct emu_thread *self, cudaError_t error);

#endif
