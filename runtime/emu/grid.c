#include "block.h"

#include "memory.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// Blocks are kept between kernels, for the sake of their fibers and shared memory.
static struct block *spares;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;

// Steps x fastest, and tells whether there was another index.
static bool advance(struct emu_index *index, struct emu_index size) {
  if (++index->x < size.x) return true;
  index->x = 0;
  if (++index->y < size.y) return true;
  index->y = 0;
  return ++index->z < size.z;
}

static void begin_thread(struct thread *thread) {
  struct block *block = thread->block;
  const uint32_t rank = block->started++;
  block->threads[rank] = thread;
  thread->visible.index = block->next_index;
  thread->visible.lane = rank % EMU_WARP_SIZE;
  thread->visible.warp = rank / EMU_WARP_SIZE;
  thread->visible.polls = 0;
  advance(&block->next_index, block->visible.size);
}

static void end_thread(struct thread *thread) {
  struct block *block = thread->block;
  const uint32_t warp = thread->visible.warp, lane = thread->visible.lane;
  block->threads[warp * EMU_WARP_SIZE + lane] = NULL;
  block->live--;
  block->warps[warp].live &= ~(1U << lane);
  if (block->barriers_in_use || block->warps[warp].waiting) barriers_note_exit(block, warp);
}

// What a fiber does for ever.
static _Noreturn void carry_threads(void *argument) {
  struct thread *thread = argument;
  struct block *block = thread->block;
  for (;;) {
    while (block->started < block->size) {
      begin_thread(thread);
      block->grid->kernel->run(&thread->visible, NULL, block->grid->arguments);
      end_thread(thread);
    }
    thread->next_idle = block->idle;
    block->idle = thread;
    thread_suspend(thread, THREAD_READY);
  }
}

void thread_suspend(struct thread *thread, enum thread_state state) {
  thread->state = state;
  fiber_switch(&thread->fiber, &thread->block->scheduler);
}

void grid_fail(struct emu_thread *self, cudaError_t error) {
  struct thread *thread = (struct thread *)self;
  thread->block->error = error;
  for (;;) thread_suspend(thread, THREAD_READY);
}

void adsm_emu_trap(struct emu_thread *self) { grid_fail(self, cudaErrorLaunchFailure); }

// The thread is deep in its calls, so its fiber is of no further use.
void adsm_emu_exit(struct emu_thread *self) {
  struct thread *thread = (struct thread *)self;
  end_thread(thread);
  for (;;) thread_suspend(thread, THREAD_ABANDONED);
}

static void destroy_thread(struct thread *thread) {
  if (thread) fiber_destroy(&thread->fiber);
  free(thread);
}

static struct thread *take_idle_thread(struct block *block) {
  struct thread *thread = block->idle;
  if (thread) {
    block->idle = thread->next_idle;
    return thread;
  }
  thread = calloc(1, sizeof *thread);
  if (!thread || !fiber_create(&thread->fiber, carry_threads, thread)) {
    free(thread);
    return NULL;
  }
  thread->block = block;
  thread->visible.block = &block->visible;
  thread->visible.stack = (uintptr_t)thread->fiber.stack;
  return thread;
}

static void resume(struct block *block, struct thread *thread) {
  fiber_switch(&block->scheduler, &thread->fiber);
  if (thread->state == THREAD_ABANDONED) destroy_thread(thread);
}

static void start_threads(struct block *block) {
  while (block->started < block->size && !block->error) {
    struct thread *thread = take_idle_thread(block);
    if (thread)
      resume(block, thread);
    else
      block->error = cudaErrorLaunchOutOfResources;
  }
}

// Gives each thread that is ready one turn, and tells whether there was any.
static bool rotate(struct block *block) {
  bool moved = false;
  for (uint32_t rank = 0; rank < block->size && !block->error; rank++) {
    struct thread *thread = block->threads[rank];
    if (!thread || thread->state != THREAD_READY) continue;
    resume(block, thread);
    moved = true;
  }
  return moved;
}

static void report_deadlock(struct block *block) {
  const struct emu_index index = block->visible.index;
  fprintf(
      stderr,
      "adsm emulator: divergent barrier in kernel %s, block [%u,%u,%u]: %u threads wait for others that never arrive\n",
      block->grid->kernel->name, index.x, index.y, index.z, block->live);
  block->error = cudaErrorLaunchFailure;
}

static void run_block(struct block *block) {
  block->started = block->barriers_in_use = 0;
  block->live = block->size;
  block->next_index = (struct emu_index){0};
  for (uint32_t first = 0; first < block->size; first += EMU_WARP_SIZE) {
    const uint32_t lanes = block->size - first;
    block->warps[first / EMU_WARP_SIZE] =
        (struct warp){.live = lanes < EMU_WARP_SIZE ? (1U << lanes) - 1 : ~0U};
  }
  start_threads(block);
  while (block->live && !block->error)
    if (!rotate(block)) report_deadlock(block);
}

static struct block *create_block(void) {
  struct block *block = calloc(1, sizeof *block);
  if (!block) return NULL;
  block->visible.window = memory_window();
  block->visible.shared = mmap(NULL, EMU_SHARED_BYTES, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block->visible.shared != MAP_FAILED) return block;
  free(block);
  return NULL;
}

static struct block *take_block(void) {
  pthread_mutex_lock(&spares_lock);
  struct block *block = spares;
  if (block) spares = block->next_spare;
  pthread_mutex_unlock(&spares_lock);
  return block ? block : create_block();
}

// A failed kernel leaves threads in mid-call.
static void put_back(struct block *block) {
  for (uint32_t rank = 0; block->error && rank < block->size; rank++) {
    destroy_thread(block->threads[rank]);
    block->threads[rank] = NULL;
  }
  pthread_mutex_lock(&spares_lock);
  block->next_spare = spares;
  spares = block;
  pthread_mutex_unlock(&spares_lock);
}

static cudaError_t run_blocks(const struct grid *grid) {
  struct block *block = take_block();
  if (!block) return cudaErrorLaunchOutOfResources;
  block->grid = grid;
  block->error = cudaSuccess;
  block->size = grid->block_size.x * grid->block_size.y * grid->block_size.z;
  block->visible.index = (struct emu_index){0};
  block->visible.size = grid->block_size;
  block->visible.grid_size = grid->size;
  block->visible.dynamic_shared_bytes = grid->dynamic_shared_bytes;
  do run_block(block);
  while (!block->error && advance(&block->visible.index, grid->size));
  const cudaError_t error = block->error;
  put_back(block);
  return error;
}

// The thread is the program's. The kernel neither sees its floating-point settings nor changes its errno.
cudaError_t grid_run(const struct grid *grid) {
  const int host_errno = errno;
  fenv_t host_environment;
  fegetenv(&host_environment);
  fesetenv(FE_DFL_ENV);
  const cudaError_t error = run_blocks(grid);
  fesetenv(&host_environment);
  errno = host_errno;
  return error;
}
