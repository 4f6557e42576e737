// Runs a kernel on the calling thread: one block after another, or all in rotation if it is cooperative.
#ifndef EMU_GRID_H
#define EMU_GRID_H

#include "api.h"

struct grid {
  const struct emu_kernel *kernel;
  void *const *arguments;
  struct emu_index size, block_size;
  uint32_t dynamic_shared_bytes;
  int device;
  bool cooperative;
  void (*spinning)(void); // called now and then while a thread seems to wait for something outside the kernel
};

cudaError_t grid_run(const struct grid *grid);
// Ends the kernel from inside one of its threads.
_Noreturn void grid_fail(struct emu_thread *self, cudaError_t error);

#endif
