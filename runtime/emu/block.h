// The block being run, which grid.c schedules and barriers.c synchronises.
//
// Threads start in order, and each runs until it ends or has to wait. A fiber whose thread ends takes the
// next one, so a kernel that never waits is a plain loop on one fiber. Waiting threads resume in rotation.
#ifndef EMU_BLOCK_H
#define EMU_BLOCK_H

#include "device.h"
#include "fiber.h"
#include "grid.h"

enum { BLOCK_BARRIERS = 16, BLOCK_WARPS = DEVICE_THREADS_PER_BLOCK / EMU_WARP_SIZE };

enum thread_state { THREAD_READY, THREAD_AT_BARRIER, THREAD_AT_EXCHANGE, THREAD_ABANDONED };

// A fiber, and the GPU thread that it carries at present.
struct thread {
  struct emu_thread visible; // first, so that a kernel's `self` is the thread
  struct block *block;
  struct fiber fiber;
  enum thread_state state;
  uint32_t awaited; // the barrier's id, or the lanes of the exchange
  uint32_t yields;
  uint32_t partners; // the lanes that took part
  uint64_t offered;
  struct emu_tally tally;
  const void *site; // where it has asked for the active lanes
  struct thread *next_idle;
};

struct barrier {
  struct emu_tally tally;
  uint32_t expected; // or 0 for every live thread
  uint32_t waiting;  // those that arrived and stayed
};

struct warp {
  uint32_t live, waiting; // lanes; one that has yet to start is live
};

struct block {
  struct emu_block visible;
  const struct grid *grid;
  uint32_t size, started, live;
  struct emu_index next_index;
  struct thread *threads[DEVICE_THREADS_PER_BLOCK]; // by rank, while they run
  struct warp warps[BLOCK_WARPS];
  struct barrier barriers[BLOCK_BARRIERS];
  uint32_t barriers_in_use; // a bit for each
  cudaError_t error;
  struct crew *crew;
  struct block *next;
};

// What one kernel needs to run. It outlasts the kernel, for the sake of its fibers and shared memory.
struct crew {
  struct fiber scheduler;
  struct thread *idle;
  struct block *blocks;
  uint32_t workspace[2]; // as cooperative_groups.h lays it out: a size, and the grid's barrier
  struct crew *next_spare;
};

// Gives way to the other threads, until this one is ready and its turn has come.
void thread_suspend(struct thread *thread, enum thread_state state);
// Releases those who were waiting only for a thread that has now exited.
void barriers_note_exit(struct block *block, uint32_t warp);

#endif
